//! Unpacks gzip files, zip archives and workbooks while they are read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Header, Result, quoted, workbook};

/// About five million rows of a Google report.
pub const MAX_EXPANDED_BYTES: u64 = 1 << 30;
const OTHER_SPREADSHEET: &str = "it is in a format that cannot be read; save it as CSV, or as .xlsx without a password";

/// Calls `read` with the text of the file at `path`; for a zip archive, with each member's name and text; and for a
/// workbook, with those of each sheet in which a row satisfies `is_header`.
pub fn each_file(
    path: &Path,
    is_header: impl Fn(&Header) -> bool,
    read: impl FnMut(Option<&str>, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    each_within(path, MAX_EXPANDED_BYTES, &is_header, read)
}

fn each_within(
    path: &Path,
    limit: u64,
    is_header: &dyn Fn(&Header) -> bool,
    mut read: impl FnMut(Option<&str>, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    let mut read = |name: Option<&str>, bytes: &mut dyn Read| {
        read(name, &mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
    };
    let (mut file, mut left) = (BufReader::new(File::open(path)?), limit);
    match file.fill_buf()? {
        [0x1f, 0x8b, ..] => read(None, &mut Limited(flate2::bufread::MultiGzDecoder::new(file), &mut left)),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let (mut archive, mut found) = (zip::ZipArchive::new(file)?, false);
            if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
                return Err(too_large().into());
            }
            if archive.index_for_name("xl/workbook.xml").is_some() {
                for index in 0..archive.len() {
                    io::copy(&mut Limited(archive.by_index(index)?, &mut left), &mut io::sink())?;
                }
                let sheets = workbook::sheets(BufReader::new(File::open(path)?), is_header, limit)?;
                if sheets.is_empty() {
                    return Err(Error("the workbook has no sheet".into()));
                }
                return sheets.into_iter().try_for_each(|mut sheet| {
                    read(Some(&sheet.name), &mut sheet.text).map_err(|cause| within(&sheet.name, cause))
                });
            }
            if archive.index_for_name("[Content_Types].xml").or(archive.index_for_name("content.xml")).is_some() {
                return Err(Error(OTHER_SPREADSHEET.into()));
            }
            for index in 0..archive.len() {
                let member = archive.by_index(index)?;
                let name = String::from_utf8_lossy(member.name_raw()).into_owned();
                // macOS adds hidden files to the archives it makes.
                if member.is_dir() || name.rsplit('/').next().is_some_and(|name| name.starts_with('.')) {
                    continue;
                }
                found = true;
                read(Some(&name), &mut Limited(member, &mut left)).map_err(|cause| within(&name, cause))?;
            }
            if found { Ok(()) } else { Err(Error("the archive is empty".into())) }
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(Error(OTHER_SPREADSHEET.into())),
        _ => read(None, &mut file),
    }
}

fn within(name: &str, cause: Error) -> Error {
    Error(format!("{}: {cause}", quoted(name)))
}

pub fn too_large() -> io::Error {
    io::Error::other(format!("the archive expands past the limit of {} GiB", MAX_EXPANDED_BYTES >> 30))
}

/// Counts what comes out, since an archive can lie about its size.
struct Limited<'a, R>(R, &'a mut u64);

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        *self.1 = self.1.checked_sub(count as u64).ok_or_else(too_large)?;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn gzip_is_refused_once_it_expands_past_the_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        flate2::write::GzEncoder::new(&file, Default::default()).write_all(&[b'\n'; 5000]).unwrap();
        let read = |limit| {
            each_within(file.path(), limit, &|_| true, |_, text| Ok(io::copy(text, &mut io::sink()).map(drop)?))
        };
        assert!(read(5000).is_ok());
        assert!(read(4999).unwrap_err().0.contains("expands past"));
    }
}
