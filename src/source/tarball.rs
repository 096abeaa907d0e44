//! Sdists and npm packages. A tar file has no index, so it is read once, front to back.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc;

use flate2::bufread::GzDecoder;
use rayon::prelude::*;

use super::layout::{self, Layout};
use super::limits::Budget;
use super::{Contents, Reader, damaged, duplicated, tidy_path};
use crate::error::Problem;

/// How many unpacked files may wait for a reader.
const QUEUE: usize = 16;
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
    let stored = BufReader::with_capacity(1 << 16, reader.progress.track(file));
    let stream: Box<dyn Read + Send> =
        if is_gzip(head) { Box::new(Members(Some(GzDecoder::new(stored)))) } else { Box::new(stored) };

    let (send, receive) = mpsc::sync_channel(QUEUE);
    let (listing, code) = std::thread::scope(|scope| {
        let unpacker = scope.spawn(move || unpack(stream, &send));
        let code: Vec<_> = receive
            .into_iter()
            .par_bridge()
            .map(|(path, bytes): (String, Vec<u8>)| {
                let read = (reader.read_code)(&path, &bytes);
                (path, read)
            })
            .collect();
        (unpacker.join(), code)
    });
    let Listing { paths, manifests } = listing.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

    let top = layout::top_folder(paths.iter().map(String::as_str)).len();
    let layout = Layout::find(paths.iter().map(|path| &path[top..]), reader.language)?;
    let code = code.into_iter().map(|(path, read)| (path[top..].to_owned(), read));
    let manifests = manifests.into_iter().map(|(path, bytes)| (path[top..].to_owned(), bytes));
    layout.assemble(
        code.filter(|(path, _)| layout.holds(path)).collect(),
        manifests.filter(|(path, _)| layout.may_describe(path)).collect(),
    )
}

#[derive(Default)]
struct Listing {
    paths: Vec<String>,
    manifests: BTreeMap<String, Vec<u8>>,
}

fn unpack(stream: impl Read, code: &mpsc::SyncSender<(String, Vec<u8>)>) -> Result<Listing, Problem> {
    let budget = Budget::default();
    let mut listing = Listing::default();
    let mut archive = tar::Archive::new(stream);
    for entry in archive.entries().map_err(damaged)? {
        let entry = entry.map_err(|error| match listing.paths.last() {
            Some(last) => damaged(format!("after {last}: {error}")),
            None => damaged("it does not start as a tar file"),
        })?;
        let path = tidy_path(&String::from_utf8_lossy(&entry.path_bytes()));
        if !entry.header().entry_type().is_file() || layout::is_clutter(&path) {
            continue;
        }
        listing.paths.push(path.clone());
        let is_manifest = layout::is_manifest(&path);
        if !is_manifest && layout::code_language(&path).is_none() {
            continue;
        }
        let size = entry.size();
        let bytes = budget.read(&path, entry, size)?.map_err(|error| damaged(format!("{path}: {error}")))?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("it ends inside {path}")));
        }
        if is_manifest {
            listing.manifests.insert(path.clone(), bytes.clone());
        }
        if layout::code_language(&path).is_some() && code.send((path, bytes)).is_err() {
            break;
        }
    }
    // The tar crate stops at the first of two closing blocks, or at a cut between entries. Reading on
    // tells those apart, and makes gzip verify its checksum.
    if io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)? < TAR_BLOCK {
        return Err(damaged("its end marker is missing"));
    }
    listing.paths.sort();
    match listing.paths.windows(2).find(|pair| pair[0] == pair[1] && listing.manifests.contains_key(&pair[0]))
    {
        Some(pair) => Err(duplicated(&pair[0])),
        None => Ok(listing),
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
