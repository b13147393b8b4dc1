//! Lists that come in pages.

use base64_simd::URL_SAFE_NO_PAD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Code, Result};

const DEFAULT_LIMIT: i64 = 100;
const MAX_LIMIT: i64 = 1000;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i64>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub data: Vec<T>,
    /// Null on the last page.
    #[schema(required)]
    pub next_cursor: Option<String>,
}

pub(crate) fn cursor(place: &impl Serialize) -> String {
    URL_SAFE_NO_PAD.encode_to_string(serde_json::to_vec(place).expect("a place is plain data"))
}

impl Paging {
    /// How many items to fetch: one more than the page holds, to learn whether another follows.
    pub(crate) fn fetch(&self) -> Result<i64> {
        match self.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=MAX_LIMIT => Ok(limit + 1),
            _ => Err(Code::InvalidField.in_field("limit", format!("must be from 1 to {MAX_LIMIT}"))),
        }
    }

    pub(crate) fn place<P: DeserializeOwned>(&self) -> Result<Option<P>> {
        let read = |cursor: &String| {
            let json = URL_SAFE_NO_PAD.decode_to_vec(cursor).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let place = json.filter(|json| !json.contains("\\u0000")).and_then(|json| serde_json::from_str(&json).ok());
            place.ok_or_else(|| Code::InvalidField.in_field("cursor", "is not one that this list gave"))
        };
        self.cursor.as_ref().filter(|cursor| !cursor.is_empty()).map(read).transpose()
    }

    /// Makes a page of what was fetched. `place` says where an item is in the list.
    pub(crate) fn page<F, T, P: Serialize>(
        &self,
        mut fetched: Vec<F>,
        place: impl Fn(&F) -> P,
        view: impl FnMut(F) -> T,
    ) -> Page<T> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let next_cursor = (fetched.len() > limit).then(|| cursor(&place(&fetched[limit - 1])));
        fetched.truncate(limit);
        Page { data: fetched.into_iter().map(view).collect(), next_cursor }
    }

    /// Pages a list that is already whole in memory.
    pub fn slice<T>(&self, all: Vec<T>) -> Result<Page<T>> {
        let fetched = all.into_iter().enumerate().skip(self.place()?.unwrap_or(0)).take(self.fetch()? as usize);
        Ok(self.page(fetched.collect(), |(index, _)| index + 1, |(_, item)| item))
    }
}
