//! The `check` command: takes a release, writes what changed, and fails if its version does not allow that.

use clap::{Args, ValueEnum};

use super::console::{warn, with_progress};
use super::exit::conclude;
use super::flags::{Comparing, OneOrTwo, Selection};
use super::formats::{Document, Outputs, Reporting};
use super::output::inputs;
use crate::config::FailOn;
use crate::error::Error;
use crate::load::Options;
use crate::{diff, gate};

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    sources: OneOrTwo,
    /// The mildest change that counts as a break [default: breaking]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<Level>,
    /// Judge what was read, even if some file could not be
    #[arg(long)]
    allow_gaps: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    comparing: Comparing,
}

/// `ValueEnum` on [`FailOn`] would make clap a part of the library's public API.
#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Breaking,
    Risky,
    /// Any change to the API, additions included
    Any,
}

pub(super) fn run(
    Check { sources, fail_on, allow_gaps, reporting, selection, comparing }: &Check,
) -> Result<u8, Error> {
    let (old, new) = sources.old_and_new();
    let mut config = comparing.configuring.config()?;
    config.fail_on = match fail_on {
        Some(Level::Breaking) => FailOn::Breaking,
        Some(Level::Risky) => FailOn::Risky,
        Some(Level::Any) => FailOn::Any,
        None => config.fail_on,
    };
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(old.into_iter().chain([new]), &config))?;
    let options = Options { quotes_declarations: outputs.has_html(), ..comparing.options() };
    let mut report = with_progress(&options, |loader| match old {
        Some(old) => diff::run(loader, old, new),
        None => diff::run_with_previous(loader, new),
    })?;
    let gate = gate::run(&mut report, &config).map_err(|problem| problem.about(new.display()))?;
    let (outcome, headline) = (gate.outcome, gate.headline());
    gate.warnings.iter().for_each(|warning| warn(warning));
    outputs.write(Document::Diff(&report.view(&selection.filter())))?;
    conclude(outcome, &headline, report.gaps.first().map(|(_, gap)| gap), &outputs)
}
