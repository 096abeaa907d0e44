//! Runs the stages in order: source, extract, compare, report.

use std::path::Path;

use crate::error::{Error, Problem};
use crate::extract::{self, Parsing};
use crate::model::{Language, Surface};
use crate::progress::Progress;
use crate::report::{Release, Report};
use crate::{compare, source};

/// Both parsers recurse as deep as their input nests. The memory is only reserved, not used.
const STACK_BYTES: usize = 256 << 20;

/// How to read the sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which SDK to take from a source that holds both.
    pub language: Option<Language>,
    pub(crate) parsing: Parsing,
}

/// Runs `work` on a pool with a thread for each core.
pub(crate) fn on_all_cores<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(|error| {
        Problem::new(error, "allow more memory, or set RAYON_NUM_THREADS=1").about("cannot start threads")
    })?;
    pool.install(work)
}

fn read(path: &Path, options: &Options, progress: &Progress) -> Result<Surface, Error> {
    let read_code = |path: &str, bytes: &[u8]| extract::read_file(path, bytes, options.parsing);
    let reader = source::Reader { language: options.language, progress, read_code: &read_code };
    reader.open(path).and_then(extract::surface).map_err(|problem| problem.about(path.display()))
}

pub(crate) fn diff(old: &Path, new: &Path, options: &Options, progress: &Progress) -> Result<Report, Error> {
    on_all_cores(|| {
        let (before, after) = rayon::join(|| read(old, options, progress), || read(new, options, progress));
        let (before, after) = (before?, after?);
        let languages = (before.package.language, after.package.language);
        if languages.0 != languages.1 {
            let cause = format!("it is {}, but {} is {}", languages.1, old.display(), languages.0);
            let help = "give two versions of one SDK; comparing languages is the job of `sdkdrift audit`";
            return Err(Problem::new(cause, help).about(new.display()));
        }
        let release = |surface: &Surface, path: &Path| {
            Release::new(
                &surface.package,
                path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            )
        };
        Ok(Report::new(release(&before, old), release(&after, new), compare::compare(&before, &after)))
    })
}
