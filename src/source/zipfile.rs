//! Wheels and zipped sdists.

use std::io::{Read, Write};

use positioned_io::{ReadAt, Size, SizeCursor};
use zip::ZipArchive;

use super::limits::Budget;
use super::{Store, damaged, duplicated, layout, tidy_path};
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
}

impl<'a, R: ReadAt + Size> Zip<'a, R> {
    pub fn open(stored: &'a R, scope: layout::Scope) -> Result<Self, Problem> {
        let archive = ZipArchive::new(SizeCursor::new(stored)).map_err(damaged)?;
        let size = stored.size().map_err(damaged)?.unwrap_or_default();
        if archive.has_duplicate_names() {
            return Err(duplicated("a file"));
        }
        let (mut files, mut entries) = (Vec::new(), Vec::new());
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(damaged)?;
            let path = tidy_path(&entry.name().map_err(damaged)?);
            if entry.is_file() && !scope.is_clutter(&path) {
                files.push((path, entry.compressed_size().min(size)));
                entries.push(index);
            }
        }
        let top = layout::top_folder(files.iter().map(|(path, _)| path.as_str())).len();
        for (path, _) in &mut files {
            path.drain(..top);
        }
        Ok(Self { archive, files, entries })
    }
}

impl<R: ReadAt + Size + Sync> Store for Zip<'_, R> {
    fn list(&self) -> &[(String, u64)] {
        &self.files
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
