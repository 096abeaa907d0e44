//! The `audit` command: takes the sources of one release, and fails if they disagree, or if a lone one would not load.

use std::path::PathBuf;

use clap::Args;

use super::console::{warn, with_progress};
use super::exit::conclude;
use super::flags::{Choosing, Configuring, Reading};
use super::formats::{Document, Outputs, Reporting};
use super::output::inputs;
use crate::audit::run::Extras;
use crate::error::Error;
use crate::load::{Loader, spec};
use crate::repository::{self, Audited};

#[derive(Args)]
pub(super) struct Audit {
    /// One source, or two or three in different languages [default: the packages of this repository]
    #[arg(num_args = 0..=3, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Give a verdict even if some files could not be read
    #[arg(long)]
    allow_gaps: bool,
    /// List the differences that are by design, instead of counting them
    #[arg(long)]
    by_design: bool,
    /// Also check that the lowest allowed version of each dependency has all that the package uses
    #[arg(long)]
    floors: bool,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    configuring: Configuring,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(
    Audit { sources, allow_gaps, by_design, floors, choosing, reporting, configuring, reading }: &Audit,
) -> Result<u8, Error> {
    let mut config = configuring.config()?;
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(sources, &config))?;
    let specs: Vec<_> = sources.iter().map(|source| spec(source)).collect::<Result<_, _>>()?;
    let extras = Extras { by_design: *by_design, floors: *floors };
    let run = |loader: &Loader| repository::audit(loader, &specs, &config, &choosing.packages, extras);
    let audited = with_progress(&reading.options(), run)?;
    let (document, all, outcome, verdict) = match &audited {
        Audited::Sources(one) => (Document::Audit(one), vec![one], one.outcome(), one.verdict()),
        Audited::Repository(all) => (
            Document::Audits(all),
            all.packages.iter().map(|(_, audit)| audit).collect(),
            all.outcome(),
            all.verdict(),
        ),
    };
    all.iter().flat_map(|audit| &audit.warnings).for_each(|warning| warn(warning));
    outputs.write(document)?;
    conclude(
        outcome,
        &verdict,
        all.iter().flat_map(|audit| audit.gaps()).next().map(|(_, gap)| gap),
        &outputs,
    )
}
