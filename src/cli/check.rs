//! The `check` command: takes a release, writes what changed, and fails if its version does not allow that.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{tell, warn, with_progress};
use super::exit::conclude;
use super::flags::{Basing, Comparing, Selection};
use super::formats::{Document, Outputs, Reporting};
use super::output::{Destination, inputs, unwritable};
use crate::config::{Config, FILE_NAME, FailOn, with_accepted};
use crate::error::{Error, Problem};
use crate::gate;
use crate::load::Options;
use crate::report::Gate;
use crate::repository::Compared;
use crate::source::Checkout;
use crate::words::counted;

#[derive(Args)]
pub(super) struct Check {
    /// OLD and NEW, or NEW alone [default: the packages of this repository]
    #[arg(num_args = 0..=2, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Let the failing changes pass, by adding them to sdkdrift.toml with this reason
    #[arg(long, value_name = "REASON", value_parser = reason, conflicts_with = "no_config")]
    accept: Option<String>,
    /// The lowest severity that counts as a break [default: breaking]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<Level>,
    /// Give a verdict even if some files could not be read
    #[arg(long)]
    allow_gaps: bool,
    #[command(flatten)]
    basing: Basing,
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

fn reason(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("say why the changes may be released")
}

impl Check {
    fn with_flags(&self, mut config: Config) -> Config {
        config.fail_on = match self.fail_on {
            Some(Level::Breaking) => FailOn::Breaking,
            Some(Level::Risky) => FailOn::Risky,
            Some(Level::Any) => FailOn::Any,
            None => config.fail_on,
        };
        config.allow_gaps |= self.allow_gaps;
        config
    }

    fn judge(&self, compared: &mut Compared, config: &Config) -> Result<Gate, Error> {
        match compared {
            Compared::Package(report) => {
                let new = self.sources.last().map(|new| new.display().to_string()).unwrap_or_default();
                gate::run(report, config).cloned().map_err(|problem| problem.about(new))
            }
            Compared::Repository(review) => gate::review(review, config),
        }
    }
}

pub(super) fn run(check: &Check) -> Result<u8, Error> {
    let Check { sources, accept, basing, reporting, selection, comparing, .. } = check;
    let config = check.with_flags(comparing.configuring.config()?);
    let outputs = Outputs::plan(reporting, &inputs(sources, &config))?;
    let options = Options { quotes_declarations: outputs.has_html(), ..comparing.options(&config) };
    let mut compared = with_progress(&options, |loader| basing.compare(loader, sources, &config))?;
    let mut gate = check.judge(&mut compared, &config)?;
    if let Some(reason) = accept.as_ref().filter(|_| !gate.accept.is_empty()) {
        let config = check.with_flags(write_accepted(&config, &gate.accept, reason)?);
        gate = check.judge(&mut compared, &config)?;
    }
    gate.warnings.iter().for_each(|warning| warn(warning));
    let whole = compared.whole();
    outputs.write(Document::Diff(&whole.view(&selection.filter())))?;
    conclude(gate.outcome, &gate.headline(), whole.gaps().first().map(|(_, gap)| gap), &outputs)
}

/// Gives the config as it then is. A new file goes at the top of the repository.
fn write_accepted(config: &Config, entries: &[String], reason: &str) -> Result<Config, Error> {
    let usual = || Checkout::find().map(|checkout| checkout.top).unwrap_or_default().join(FILE_NAME);
    let file = config.file.clone().unwrap_or_else(usual);
    let about = |problem: Problem| problem.about(file.display());
    let before =
        config.file.as_ref().map(std::fs::read).transpose().map_err(|error| about(unwritable(&error)))?;
    let text = with_accepted(&before.unwrap_or_default(), entries, reason).map_err(about)?;
    Destination::new(Some(&file), &[])?.write(|out| out.write_all(text.as_bytes()))?;
    tell(&format!("Accepted {} in {}.", counted(entries.len(), "change"), file.display()));
    Config::read(&file)
}
