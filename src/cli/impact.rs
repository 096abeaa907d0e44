//! The `impact` command.

use std::path::PathBuf;

use clap::Args;

use super::args::{Reading, Reporting};
use super::formats::{Document, Outputs};
use crate::error::Error;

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
    let mut impact =
        super::analyse(&reading.options(), |analysis| analysis.impact(old, new, paths, import_name.clone()))?;
    impact.allows_gaps = *allow_gaps;
    if let Some(name) = &impact.unimported {
        super::warn(&format!("nothing imports {name}; check the paths, or give --import-name"));
    }
    outputs.write(Document::Impact(&impact))?;
    super::conclude(
        impact.outcome(),
        &impact.verdict(),
        impact.all_gaps().next().map(|(_, gap)| gap),
        &outputs,
    )
}
