use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use tillbook_ledger::{Text, id, named_enum};
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

named_enum! {
    /// The stable name of the rule that a request broke.
    #[derive(VariantArray)]
    pub enum Code {
        MalformedRequest, NotAuthentic, Unauthorized, Forbidden, NotFound, MethodNotAllowed, RequestTimeout,
        TooLarge, InvalidField, IdempotencyKeyRequired, IdempotencyKeyReused, InsufficientBalance, UnknownWallet,
        MissingRate, InvalidPurchase, StoreNotConfigured, ConsentRequired, OwnedByAnotherCustomer, AliasTaken,
        CreatorDiffers, RequestClosed, NothingToRetry, RebuildNeeded, OpeningFixed, MonthNotEnded, NameTaken, Backlog, StreamSetAside, StoreUnavailable,
        Overloaded, Unavailable, Internal,
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    pub code: Code,
    pub detail: String,
    pub field: Option<String>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Database(#[from] tillbook_postgres::Error),
}

impl Code {
    pub fn because(self, detail: impl ToString) -> Error {
        Refusal { code: self, detail: detail.to_string(), field: None }.into()
    }

    pub fn in_field(self, field: &str, cause: impl std::fmt::Display) -> Error {
        Refusal { code: self, detail: format!("{field}: {cause}"), field: Some(field.into()) }.into()
    }
}

impl Error {
    pub fn code(&self) -> Code {
        use tillbook_postgres::Error::*;
        match self {
            Self::Refused(refusal) => refusal.code,
            Self::Database(SetAside(_)) => Code::StreamSetAside,
            Self::Database(Emptied) => Code::RebuildNeeded,
            Self::Database(Unavailable(_) | Conflict | TooManyLocks | OtherRules(_)) => Code::Unavailable,
            Self::Database(BadUrl(_) | Statement(_) | Migration(_) | Damaged(_)) => Code::Internal,
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Database(error.into())
    }
}

/// Checks the id in a field.
pub(crate) fn party(field: &str, text: &str) -> Result<Text> {
    id::party(text).map_err(|cause| Code::InvalidField.in_field(field, cause))
}
