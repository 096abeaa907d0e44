//! Takes the place that the user named for a report, and writes to it: standard output, or a file that is replaced
//! whole or not at all.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ColorChoice;
use same_file::Handle;

use crate::atomic::{buffered, replace};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::lang::FILE_KINDS;
use crate::render::table::Terminal;
use crate::source;

const USUAL_WIDTH: usize = 80;
const WIDTHS: std::ops::RangeInclusive<usize> = 50..=140;

#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    file: Option<&'a Path>,
}

/// `None` for what is no regular file, as opening a pipe may wait for ever.
fn handle(file: &Path) -> Option<Handle> {
    file.is_file().then(|| Handle::from_path(file).ok())?
}

fn is_standard_output(file: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&file)
        || handle(file).is_some_and(|own| Handle::stdout().is_ok_and(|out| out == own))
}

/// One spelling for a file that may not be there yet.
fn resolved(file: &Path) -> Option<String> {
    let whole = std::path::absolute(file).ok()?;
    let text = whole.parent()?.canonicalize().ok()?.join(whole.file_name()?).to_string_lossy().into_owned();
    Some(if cfg!(target_os = "linux") { text } else { text.to_lowercase() })
}

/// Two are equal if they name one file, however they spell it.
impl PartialEq for Destination<'_> {
    fn eq(&self, other: &Self) -> bool {
        let Some((own, other)) = self.file.zip(other.file) else { return self.file == other.file };
        own == other
            || resolved(own).is_some_and(|own| Some(own) == resolved(other))
            || handle(own).is_some_and(|own| Some(own) == handle(other))
    }
}

impl fmt::Display for Destination<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.unwrap_or(Path::new("standard output")).display().fmt(out)
    }
}

pub(super) fn unwritable(error: &io::Error) -> Problem {
    Problem::new(format!("it cannot be written: {error}"), "check the folder and its free space")
}

impl<'a> Destination<'a> {
    pub fn new(file: Option<&'a Path>, inputs: &[&Path]) -> Result<Self, Error> {
        let file = file.filter(|file| !is_standard_output(file));
        if let Some(file) = file
            && let Ok(existing) = file.canonicalize()
            && inputs.iter().any(|input| {
                input.canonicalize().is_ok_and(|input| {
                    input == existing
                        || (existing.starts_with(input) && source::is_read(&existing, FILE_KINDS))
                })
            })
        {
            return Err(
                Problem::new("it is one of the inputs", "write to another file").about(file.display())
            );
        }
        Ok(Self { file })
    }

    pub fn is_standard_output(&self) -> bool {
        self.file.is_none()
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_none() && io::stdout().is_terminal()
    }

    pub fn width(&self) -> usize {
        let measured = terminal_size::terminal_size()
            .filter(|_| self.is_terminal())
            .map(|(width, _)| usize::from(width.0));
        measured.unwrap_or(USUAL_WIDTH).clamp(*WIDTHS.start(), *WIDTHS.end())
    }

    pub fn terminal(&self, choice: ColorChoice) -> Terminal {
        let colour = match choice {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                self.file.is_none()
                    && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
        };
        Terminal { width: self.width(), colour }
    }

    pub fn write(&self, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let written = match self.file {
            Some(file) if file == Path::new("/dev/stderr") => buffered(io::stderr(), render),
            Some(file) => replace(file, render),
            None => buffered(io::stdout().lock(), render),
        };
        match written {
            // The reader has seen enough, as with `| head`.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(&error).about(self)),
            _ => Ok(()),
        }
    }
}

/// The files that no output may replace.
pub(super) fn inputs<'a>(
    sources: impl IntoIterator<Item = &'a PathBuf>,
    config: &'a Config,
) -> Vec<&'a Path> {
    sources.into_iter().map(PathBuf::as_path).chain(config.file.as_deref()).collect()
}
