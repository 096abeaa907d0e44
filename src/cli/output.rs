//! Takes the place that the user named for a report, and writes to it: standard output, or a file that is replaced
//! whole or not at all.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ColorChoice;

use crate::atomic::{buffered, replace};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::lang::FILE_KINDS;
use crate::render::table::Terminal;
use crate::source;

const USUAL_WIDTH: usize = 80;
const WIDTHS: std::ops::RangeInclusive<usize> = 50..=140;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Destination<'a> {
    file: Option<&'a Path>,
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
        let file = file.filter(|file| *file != Path::new("-"));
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
