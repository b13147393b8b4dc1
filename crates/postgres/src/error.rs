use std::error::Error as _;

use tokio_postgres::error::SqlState;
use uuid::Uuid;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// It can be cloned because one failed transaction answers every request in its batch.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("the database URL is not valid: {0}")]
    BadUrl(String),
    #[error("the database refused a statement: {0}")]
    Statement(String),
    #[error("the database could not be migrated: {0}")]
    Migration(String),
    /// Another transaction won a race. Doing the work again settles it.
    #[error("the transaction conflicted with another")]
    Conflict,
    /// The work must be done again under the exclusive gate, which needs no other locks.
    #[error("the transaction needs too many locks")]
    TooManyLocks,
    #[error("stream {0} cannot be folded and has been set aside; try it again or dismiss it in /v1/attention")]
    SetAside(Uuid),
    #[error("the database follows rules version {0}, and this release has version {ours}; the newer release upgrades it with `serve` or `rebuild`", ours = tillbook_ledger::fold::RULES)]
    OtherRules(i32),
    #[error("the projections have been emptied; `tillbook rebuild` makes them again from the log")]
    Emptied,
    #[error("stored data cannot be read: {0}")]
    Damaged(String),
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else {
            return Self::Unavailable(
                error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}")),
            );
        };
        // The detail is left out: it can quote a row, and rows hold purchase tokens.
        let (code, message) = (refusal.code(), refusal.message().to_owned());
        match &code.code()[..2] {
            _ if *code == SqlState::UNIQUE_VIOLATION => Self::Conflict,
            "40" => Self::Conflict,
            // Connections, a read-only standby, sign-in, a missing database, resources, shutdown, and I/O.
            "08" | "25" | "28" | "3D" | "53" | "57" | "58" => Self::Unavailable(message),
            _ => Self::Statement(message),
        }
    }
}

impl From<deadpool_postgres::PoolError> for Error {
    fn from(error: deadpool_postgres::PoolError) -> Self {
        match error {
            deadpool_postgres::PoolError::Backend(error) => error.into(),
            other => Self::Unavailable(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
