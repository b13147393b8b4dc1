//! A query string or a posted form, which knows what has not been read from it.

use std::collections::BTreeSet;

use percent_encoding::percent_decode;
use serde::de::DeserializeOwned;
use tillbook_service::{Code, Result};

/// No route or form has a tenth as many.
const MAX_FIELDS: usize = 200;

pub struct Fields {
    encoded: Vec<u8>,
    unread: BTreeSet<String>,
}

/// Decoders replace bytes that are not UTF-8, which would make different ids one.
pub fn require_utf8(field: &str, encoded: &[u8]) -> Result<()> {
    match percent_decode(encoded).decode_utf8() {
        Ok(_) => Ok(()),
        Err(_) => Err(Code::InvalidField.in_field(field, "must be UTF-8 once its percent escapes are decoded")),
    }
}

fn pairs(encoded: &[u8]) -> impl Iterator<Item = &[u8]> {
    encoded.split(|byte| *byte == b'&')
}

impl Fields {
    pub fn parse(encoded: &[u8]) -> Result<Self> {
        if pairs(encoded).count() > MAX_FIELDS {
            return Err(Code::TooLarge.because(format!("there are more than {MAX_FIELDS} fields")));
        }
        let mut unread = BTreeSet::new();
        for pair in pairs(encoded) {
            if let Some((name, _)) = form_urlencoded::parse(pair).next() {
                require_utf8(&name, pair)?;
                unread.insert(name.into_owned());
            }
        }
        Ok(Self { encoded: encoded.to_vec(), unread })
    }

    /// For what a browser sends, where a field that was left empty counts as absent.
    pub fn parse_filled(encoded: &[u8]) -> Result<Self> {
        let filled = Vec::from_iter(pairs(encoded).filter(|pair| !pair.ends_with(b"=")));
        Self::parse(&filled.join(&b'&'))
    }

    /// Reads the fields that `T` has, and leaves the others unread.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut ignored = BTreeSet::new();
        let mut note = |name: serde_ignored::Path| _ = ignored.insert(name.to_string());
        let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(&self.encoded));
        let taken = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(fields, &mut note));
        self.unread.retain(|name| ignored.contains(name));
        taken.map_err(|error| Code::InvalidField.in_field(&error.path().to_string(), error.inner()))
    }

    pub fn refuse_unread(&self) -> Result<()> {
        match self.unread.first() {
            Some(name) => Err(not_taken(name)),
            None => Ok(()),
        }
    }
}

pub fn not_taken(name: &str) -> tillbook_service::Error {
    Code::InvalidField.in_field(name, "is not something that this request takes")
}
