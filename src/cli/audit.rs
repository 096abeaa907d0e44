//! The `audit` command: takes the sources of one release, and fails if they disagree, or if a lone one would not load.

use std::path::PathBuf;

use clap::Args;

use super::console::{warn, with_progress};
use super::exit::conclude;
use super::flags::{Configuring, Reading};
use super::formats::{Document, Outputs, Reporting};
use super::output::inputs;
use crate::audit;
use crate::error::Error;

#[derive(Args)]
pub(super) struct Audit {
    /// One source, or two or three in different languages
    #[arg(required = true, num_args = 1..=3, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Judge what was read, even if some file could not be
    #[arg(long)]
    allow_gaps: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    configuring: Configuring,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(
    Audit { sources, allow_gaps, reporting, configuring, reading }: &Audit,
) -> Result<u8, Error> {
    let mut config = configuring.config()?;
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(sources, &config))?;
    let options = audit::run::options_for(sources, reading.options());
    let mut audit = with_progress(&options, |loader| audit::run::run(loader, sources))?;
    config.apply_to_audit(&mut audit);
    audit.warnings.iter().for_each(|warning| warn(warning));
    outputs.write(Document::Audit(&audit))?;
    conclude(audit.outcome(), &audit.verdict(), audit.gaps().next().map(|(_, gap)| gap), &outputs)
}
