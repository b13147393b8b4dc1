//! Unpacks gzip and zip files while they are read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result, quoted};

/// About five million rows of a Google report.
pub const MAX_EXPANDED_BYTES: u64 = 1 << 30;

/// Calls `read` with the text of the file at `path` or, for a zip archive, with each member's name and text.
pub fn each_file(path: &Path, read: impl FnMut(Option<&str>, &mut dyn Read) -> Result<()>) -> Result<()> {
    each_within(path, MAX_EXPANDED_BYTES, read)
}

fn each_within(path: &Path, limit: u64, mut read: impl FnMut(Option<&str>, &mut dyn Read) -> Result<()>) -> Result<()> {
    let mut read = |name: Option<&str>, bytes: &mut dyn Read| {
        read(name, &mut DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
    };
    let (mut file, mut left) = (BufReader::new(File::open(path)?), limit);
    match file.fill_buf()? {
        [0x1f, 0x8b, ..] => read(None, &mut Limited(flate2::bufread::MultiGzDecoder::new(file), &mut left)),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let (mut archive, mut found) = (zip::ZipArchive::new(file)?, false);
            if archive.index_for_name("[Content_Types].xml").or(archive.index_for_name("content.xml")).is_some() {
                return Err(Error("it is a spreadsheet's own file; save it as CSV".into()));
            }
            if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
                return Err(too_large().into());
            }
            for index in 0..archive.len() {
                let member = archive.by_index(index)?;
                let name = String::from_utf8_lossy(member.name_raw()).into_owned();
                // macOS adds hidden files to the archives it makes.
                if member.is_dir() || name.rsplit('/').next().is_some_and(|name| name.starts_with('.')) {
                    continue;
                }
                found = true;
                read(Some(&name), &mut Limited(member, &mut left))
                    .map_err(|cause| Error(format!("{}: {cause}", quoted(&name))))?;
            }
            if found { Ok(()) } else { Err(Error("the archive is empty".into())) }
        }
        _ => read(None, &mut file),
    }
}

fn too_large() -> io::Error {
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
        let read = |limit| each_within(file.path(), limit, |_, text| Ok(io::copy(text, &mut io::sink()).map(drop)?));
        assert!(read(5000).is_ok());
        assert!(read(4999).unwrap_err().0.contains("expands past"));
    }
}
