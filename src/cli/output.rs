//! Where a report goes: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use crate::error::{Error, Problem};
use crate::render::table::Terminal;

const USUAL_WIDTH: usize = 80;
const WIDTHS: std::ops::RangeInclusive<usize> = 50..=140;

pub(super) struct Destination<'a> {
    file: Option<&'a Path>,
}

impl<'a> Destination<'a> {
    pub fn new(file: Option<&'a Path>, inputs: &[&Path]) -> Result<Self, Error> {
        let file = file.filter(|file| *file != Path::new("-"));
        if let Some(file) = file
            && let Ok(existing) = file.canonicalize()
            && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing))
        {
            return Err(
                Problem::new("it is one of the inputs", "give --output another file").about(file.display())
            );
        }
        Ok(Self { file })
    }

    pub fn width(&self) -> usize {
        let is_terminal = self.file.is_none() && io::stdout().is_terminal();
        let measured =
            terminal_size::terminal_size().filter(|_| is_terminal).map(|(width, _)| usize::from(width.0));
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
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let problem = Problem::new(
                    format!("it cannot be written: {error}"),
                    "check the folder and its free space",
                );
                Err(problem.about(self.file.unwrap_or(Path::new("standard output")).display()))
            }
            _ => Ok(()),
        }
    }
}

fn buffered(out: impl Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    render(&mut out)?;
    out.flush()
}

fn replace(file: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(file).ok();
    // A device or a pipe cannot be replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return buffered(File::create(file)?, render);
    }
    let target = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    // Unlike a usual temporary file, this one gets the permissions of any new file.
    let draft = tempfile::Builder::new()
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    buffered(draft.as_file(), render)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
