//! Reads tables as people download and save them: packed, plain or in a workbook, with any separator, a title above the
//! header, and dates and numbers in a spreadsheet's spelling. What could mean two things is refused.

mod archive;
mod date;
mod number;
mod table;
mod workbook;

pub use self::archive::{MAX_EXPANDED_BYTES, each_file};
pub use self::date::{DateOrder, date};
pub use self::table::{Column, Header, Row, Table, normal};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Says what is wrong with a file, in words for whoever gave it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<zip::result::ZipError> for Error {
    fn from(error: zip::result::ZipError) -> Self {
        Self(error.to_string())
    }
}

impl From<calamine::XlsxError> for Error {
    fn from(error: calamine::XlsxError) -> Self {
        Self(format!("the workbook cannot be read: {error}"))
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        Self(error.to_string())
    }
}

/// Text from a file, short and harmless enough for a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(60).collect::<String>().replace(char::is_control, "\u{fffd}"))
}
