//! Takes a zip file, such as a wheel, checks its directory, and gives its files as a [`Store`].

use std::io::{BufReader, Read, Write};

use positioned_io::{Cursor, ReadAt, Size, SizeCursor};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::budget::Budget;
use super::paths::{Scope, tidy_path};
use super::problems::{damaged, duplicated};
use super::store::Store;
use crate::error::Problem;

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// `R` is a file or its bytes.
pub(super) struct Zip<'a, R: Size> {
    archive: ZipArchive<SizeCursor<&'a R>>,
    files: Vec<(String, u64)>,
    /// The archive's index of each of `files`.
    entries: Vec<usize>,
    links: Vec<String>,
    wrapper: String,
}

impl<'a, R: ReadAt + Size> Zip<'a, R> {
    pub fn open(stored: &'a R, scope: Scope, budget: &Budget) -> Result<Self, Problem> {
        let archive = ZipArchive::new(SizeCursor::new(stored)).map_err(damaged)?;
        let size = stored.size().map_err(damaged)?.unwrap_or_default();
        let (mut files, mut entries, mut links) = (Vec::new(), Vec::new(), Vec::new());
        let mut starts = FxHashMap::default();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            let path = tidy_path(&entry.name().map_err(damaged)?);
            budget.admit(&path)?;
            starts.insert(entry.central_header_start(), entry.header_start());
            if entry.is_dir() || scope.is_clutter(&path) {
                continue;
            }
            if entry.is_symlink() {
                links.push(path);
            } else {
                files.push((path, entry.compressed_size().min(size)));
                entries.push(index);
            }
        }
        check_directory(stored, archive.central_directory_start(), &starts)?;
        let wrapper = scope
            .top_folder(files.iter().map(|(path, _)| path.as_str()).chain(links.iter().map(String::as_str)))
            .to_owned();
        for path in files.iter_mut().map(|(path, _)| path).chain(&mut links) {
            path.drain(..wrapper.len());
        }
        Ok(Self { archive, files, entries, links, wrapper })
    }
}

/// No checksum covers a zip's directory, and a damaged name or count would make a file vanish. So each record must
/// be among the entries, by where it and its file start, and give the name that stands before the file too.
fn check_directory(stored: &impl ReadAt, mut at: u64, starts: &FxHashMap<u64, u64>) -> Result<(), Problem> {
    const RECORD: usize = 46;
    const HEADER: usize = 30;
    let length =
        |bytes: &[u8], offset: usize| usize::from(u16::from_le_bytes([bytes[offset], bytes[offset + 1]]));
    let mut records = BufReader::new(Cursor::new_pos(stored, at));
    let (mut record, mut rest, mut header) = ([0; RECORD], Vec::new(), Vec::new());
    while records.read_exact(&mut record).is_ok() && record.starts_with(b"PK\x01\x02") {
        rest.resize(length(&record, 28) + length(&record, 30) + length(&record, 32), 0);
        records.read_exact(&mut rest).map_err(damaged)?;
        let name = &rest[..length(&record, 28)];
        let shown = || String::from_utf8_lossy(name);
        let Some(&start) = starts.get(&at) else {
            let is_repeated = starts.keys().any(|&later| later > at);
            return Err(if is_repeated {
                duplicated(&shown())
            } else {
                damaged(format!("its directory leaves out {}", shown()))
            });
        };
        header.resize(HEADER + name.len(), 0);
        stored.read_exact_at(start, &mut header).map_err(damaged)?;
        let is_same = |(a, b): (&u8, &u8)| a == b || [a, b].iter().all(|byte| b"/\\".contains(byte));
        if length(&header, 26) != name.len() || !header[HEADER..].iter().zip(name).all(is_same) {
            return Err(damaged(format!("{} has another name where it is stored", shown())));
        }
        at += (RECORD + rest.len()) as u64;
    }
    Ok(())
}

impl<R: ReadAt + Size + Sync> Store for Zip<'_, R> {
    fn links(&self) -> &[String] {
        &self.links
    }

    fn list(&self) -> &[(String, u64)] {
        &self.files
    }

    fn wrapper(&self) -> Option<&str> {
        Some(&self.wrapper)
    }

    fn packed(&self, index: usize) -> Option<Vec<u8>> {
        let mut archive = self.archive.clone();
        let mut entry = archive.by_index_raw(self.entries[index]).ok()?;
        let mut packed = Vec::with_capacity(self.files[index].1 as usize + 64);
        write!(packed, "{:?}", (entry.compression(), entry.encrypted(), entry.crc32(), entry.size())).ok()?;
        entry.read_to_end(&mut packed).ok().map(|_| packed)
    }

    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem> {
        let path = &self.files[index].0;
        // A clone shares the directory and has a read position of its own.
        let mut archive = self.archive.clone();
        let file =
            archive.by_index(self.entries[index]).map_err(|error| damaged(format!("{path}: {error}")))?;
        let size = file.size();
        budget.read(path, file, size)?.map_err(|error| damaged(format!("{path}: {error}")))
    }
}
