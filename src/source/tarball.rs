//! Sdists and npm packages. A tar file has no index, so it is read once, front to back.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use flate2::bufread::GzDecoder;

use super::layout::{self, Layout, Scope};
use super::limits::Budget;
use super::{Contents, Reader, damaged, duplicated, tidy_path};
use crate::error::Problem;

/// How many unpacked files may wait for a reader.
const QUEUE: usize = 16;
const BUFFER: usize = 1 << 17;
const TAR_BLOCK: u64 = 512;

fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b])
}

pub(super) fn is_tarball(head: &[u8]) -> bool {
    is_gzip(head) || head.get(257..262) == Some(b"ustar")
}

pub(super) fn read<T: Send>(
    reader: &Reader<T>,
    file: impl Read + Send,
    head: &[u8],
) -> Result<Contents<T>, Problem> {
    let mut manifests = BTreeMap::new();
    let (code, waiting) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let read = |path: String, bytes: &[u8]| {
        let read = reader.code.read(&path, bytes, None);
        code.lock().unwrap_or_else(PoisonError::into_inner).push((path, read));
    };
    let paths = rayon::scope(|scope| {
        let (read, waiting) = (&read, &waiting);
        unpack(reader.progress.track(file), head, Scope::Api, |path, bytes| {
            if layout::is_manifest(&path) {
                manifests.insert(path.clone(), bytes.clone());
            }
            match layout::code_language(&path) {
                None => {}
                // Every other thread is busy, so this one reads what it unpacks.
                Some(_) if waiting.load(Ordering::Relaxed) >= QUEUE => read(path, &bytes),
                Some(_) => {
                    waiting.fetch_add(1, Ordering::Relaxed);
                    scope.spawn(move |_| {
                        waiting.fetch_sub(1, Ordering::Relaxed);
                        read(path, &bytes);
                    });
                }
            }
        })
    })?;
    let code = code.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(pair) = paths.windows(2).find(|pair| pair[0] == pair[1] && manifests.contains_key(&pair[0])) {
        return Err(duplicated(&pair[0]));
    }

    let top = layout::top_folder(paths.iter().map(String::as_str)).len();
    let layout = Layout::find(paths.iter().map(|path| &path[top..]), reader.language)?;
    let code = code.into_iter().map(|(path, read)| (path[top..].to_owned(), read));
    let manifests = manifests.into_iter().map(|(path, bytes)| (path[top..].to_owned(), bytes));
    layout.assemble(
        code.filter(|(path, _)| layout.holds(path)).collect(),
        manifests.filter(|(path, _)| layout.may_describe(path)).collect(),
    )
}

/// Hands each file in scope to `take`, and returns the paths of all files, sorted. `head` is how `file` starts.
pub(super) fn unpack(
    file: impl Read,
    head: &[u8],
    scope: Scope,
    mut take: impl FnMut(String, Vec<u8>),
) -> Result<Vec<String>, Problem> {
    let stored = BufReader::with_capacity(BUFFER, file);
    let stream: Box<dyn Read> =
        if is_gzip(head) { Box::new(Members(Some(GzDecoder::new(stored)))) } else { Box::new(stored) };
    let budget = Budget::default();
    let mut paths: Vec<String> = Vec::new();
    let mut archive =
        tar::Archive::new(Forward { stream: BufReader::with_capacity(BUFFER, stream), position: 0 });
    for entry in archive.entries_with_seek().map_err(damaged)? {
        let entry = entry.map_err(|error| match paths.last() {
            Some(last) => damaged(format!("after {last}: {error}")),
            None => damaged("it does not start as a tar file"),
        })?;
        let path = tidy_path(&String::from_utf8_lossy(&entry.path_bytes()));
        if !entry.header().entry_type().is_file() || scope.is_clutter(&path) {
            continue;
        }
        paths.push(path.clone());
        if scope.reads(&path) {
            let size = entry.size();
            let bytes =
                budget.read(&path, entry, size)?.map_err(|error| damaged(format!("{path}: {error}")))?;
            if bytes.len() as u64 != size {
                return Err(damaged(format!("it ends inside {path}")));
            }
            take(path, bytes);
        }
    }
    // The tar crate stops at the first of two closing blocks, or at a cut between entries. Reading on
    // tells those apart, and makes gzip verify its checksum.
    if io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)? < TAR_BLOCK {
        return Err(damaged("its end marker is missing"));
    }
    paths.sort();
    Ok(paths)
}

/// Lets the tar crate skip ahead in a stream. Without `Seek` it clears a large buffer for every entry.
struct Forward<R> {
    stream: R,
    position: u64,
}

impl<R: Read> Read for Forward<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&count| self.position += count as u64)
    }
}

impl<R: BufRead> Seek for Forward<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(distance @ 0..) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        let distance = distance.unsigned_abs();
        if io::copy(&mut (&mut self.stream).take(distance), &mut io::sink())? < distance {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.position += distance;
        Ok(self.position)
    }
}

/// Reads every member of a gzip file and allows zeros after the last, as `gzip` itself does.
/// flate2 offers one or the other.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let another = member.get_mut().fill_buf()?.first().is_some_and(|&byte| byte != 0);
            self.0 = self.0.take().filter(|_| another).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}
