//! Reads a store's JSON one field at a time, so that a surprise in one field spoils no other.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::{Text, Time};

/// Beyond this a float has lost digits.
const LARGEST_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

/// A field as it was written, of whatever type. It is empty if the field is absent or null.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Loose<'a>(#[serde(borrow)] pub Option<&'a RawValue>);

impl<'a> Loose<'a> {
    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    /// None unless it has just this type.
    pub fn get<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    /// A string, or the digits of a whole number.
    pub fn text(self) -> Option<Text> {
        let raw = self.0?.get();
        if raw.starts_with('"') {
            self.get()
        } else if raw.bytes().all(|byte| byte.is_ascii_digit()) {
            Some(raw.into())
        } else {
            Some(self.whole()?.to_string().into())
        }
    }

    /// A whole number, which may be written as `5`, `5.0` or `"5"`.
    pub fn whole(self) -> Option<i64> {
        let exact = || self.float().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        self.unquoted()?.parse().ok().or_else(exact)
    }

    /// Unix milliseconds, perhaps with a fraction, or RFC 3339.
    pub fn time(self) -> Option<Time> {
        let millis = self.float().map(|millis| Time::from_millis(millis as i64));
        millis.or_else(|| self.get())
    }

    pub fn flag(self) -> Option<bool> {
        match self.unquoted()? {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }

    /// The elements of a list that have this type.
    pub fn list<T: Deserialize<'a>>(self) -> Vec<T> {
        self.get::<Vec<Self>>().into_iter().flatten().filter_map(Self::get).collect()
    }

    fn unquoted(self) -> Option<&'a str> {
        Some(self.0?.get().trim_matches('"'))
    }

    fn float(self) -> Option<f64> {
        self.unquoted()?.parse().ok().filter(|number: &f64| number.abs() < LARGEST_EXACT_FLOAT)
    }
}

/// For `deserialize_with`: a field that the books can do without counts as absent if it has another type.
pub fn or_absent<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(field: D) -> Result<T, D::Error> {
    Ok(Loose::deserialize(field)?.get().unwrap_or_default())
}

/// For `deserialize_with`: an id, which may be written as a number.
pub fn id<'de, D: Deserializer<'de>>(field: D) -> Result<Text, D::Error> {
    Loose::deserialize(field)?.text().ok_or_else(|| D::Error::custom("expected an id"))
}

/// For `deserialize_with`: a time, however it is written.
pub fn time<'de, D: Deserializer<'de>>(field: D) -> Result<Time, D::Error> {
    Loose::deserialize(field)?.time().ok_or_else(|| D::Error::custom("expected a time"))
}

/// As `id`, but it may be null.
pub fn optional_id<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Text>, D::Error> {
    let field = Loose::deserialize(field)?;
    match field.text() {
        None if field.is_present() => Err(D::Error::custom("expected an id")),
        id => Ok(id),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(json: &str) -> Loose<'_> {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn a_number_is_read_however_it_is_written() {
        for json in ["12", "12.0", "1.2e1", r#""12""#] {
            assert_eq!((field(json).whole(), field(json).text()), (Some(12), Some("12".into())), "{json}");
        }
        for json in ["12.5", "1e300", r#""NaN""#, "[12]", "true", "null"] {
            assert_eq!(field(json).whole(), None, "{json}");
        }
    }

    #[test]
    fn an_id_that_is_a_number_keeps_every_digit() {
        assert_eq!(field("200000012345678901234").text().unwrap(), "200000012345678901234");
        assert_eq!(field("2.0000001234567891e16").text(), None);
    }
}
