//! The `impact` command: takes two versions of an SDK and a program, and fails if the upgrade breaks the program.

use std::path::PathBuf;

use clap::Args;

use super::console::{warn, with_progress};
use super::exit::conclude;
use super::flags::Reading;
use super::formats::{Document, Outputs, Reporting};
use crate::error::Error;
use crate::impact;
use crate::load::Options;

#[derive(Args)]
pub(super) struct Arguments {
    /// The version that the program uses
    old: PathBuf,
    /// The version to upgrade to
    new: PathBuf,
    /// The program's files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What the program imports the SDK as [default: the name that OLD states]
    #[arg(long, value_name = "NAME")]
    import_name: Option<String>,
    /// Judge what was read, even if some file could not be
    #[arg(long)]
    allow_gaps: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(
    Arguments { old, new, paths, import_name, allow_gaps, reporting, reading }: &Arguments,
) -> Result<u8, Error> {
    let inputs: Vec<_> = [old, new].into_iter().chain(paths).map(PathBuf::as_path).collect();
    let outputs = Outputs::plan(reporting, &inputs)?.without_html()?;
    let mut impact = with_progress(&Options { ignores_nothing: true, ..reading.options() }, |loader| {
        impact::run::run(loader, old, new, paths, import_name.clone())
    })?;
    impact.allows_gaps = *allow_gaps;
    if let Some(name) = &impact.unimported {
        warn(&format!("nothing imports {name}; check the paths, or give --import-name"));
    }
    outputs.write(Document::Impact(&impact))?;
    conclude(impact.outcome(), &impact.verdict(), impact.all_gaps().next().map(|(_, gap)| gap), &outputs)
}
