//! The `snapshot` command: takes a source, and writes its API as one JSON file.

use std::path::PathBuf;

use clap::Args;

use super::console::{warn, with_progress};
use super::flags::Reading;
use super::output::Destination;
use crate::error::Error;
use crate::{snapshot, threads};

#[derive(Args)]
pub(super) struct Snapshot {
    /// The version to record
    source: PathBuf,
    /// Write the snapshot to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A snapshot is always JSON; this is accepted so that scripts can pass it to every command
    #[arg(long, hide = true, value_parser = ["json"])]
    format: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(Snapshot { source, output, reading, .. }: &Snapshot) -> Result<(), Error> {
    let destination = Destination::new(output.as_deref(), &[source])?;
    let surface = with_progress(&reading.options(), |loader| loader.surface(source))?;
    surface.gaps.iter().for_each(|gap| {
        warn(&format!("{} was not read, and is recorded as a gap: {}", gap.file, gap.reason))
    });
    let threads = threads::pool(reading.options().limits)?;
    // The process is about to end, and freeing a large surface takes a second.
    let surface = std::mem::ManuallyDrop::new(surface);
    destination.write(|out| snapshot::write(&surface, &threads, out))
}
