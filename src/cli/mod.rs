//! The command line: arguments in, a report and an exit code out. Nothing else prints or exits.

mod args;
mod bar;
mod changelog;
mod files;
mod formats;
mod history;
mod impact;
mod limits;
mod manual;
mod output;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::config::Config;
use crate::error::{Error, Problem};
use crate::load::{Analysis, Options};
use crate::model::Gap;
use crate::progress::Progress;
use crate::report::Outcome;
use crate::{gate, render, rules, snapshot, threads};
use args::{Audit, Check, Cli, Command, Diff, Explain, ExplainFormat, Snapshot};
use formats::{Document, Outputs};
use output::Destination;

const SUCCESS: u8 = 0;
const FAILED: u8 = 1;
/// Wrong usage included.
const COULD_NOT_ANALYSE: u8 = 2;

/// Runs the `sdkdrift` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(usage) => {
            // With nowhere left to print, the exit code is all that can be said.
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { COULD_NOT_ANALYSE } else { SUCCESS });
        }
    };
    // A panic becomes a gap or an error, which says all that the usual message would.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let outcome = threads::with_large_stack(|| match &command {
        Command::Diff(arguments) => diff(arguments),
        Command::Check(arguments) => check(arguments),
        Command::Changelog(arguments) => changelog::run(arguments).map(|()| SUCCESS),
        Command::History(arguments) => history::run(arguments).map(|()| SUCCESS),
        Command::Impact(arguments) => impact::run(arguments),
        Command::Audit(arguments) => audit(arguments),
        Command::Files(arguments) => files::run(arguments).map(|()| SUCCESS),
        Command::Snapshot(arguments) => snapshot(arguments),
        Command::Explain(arguments) => explain(arguments),
        Command::Completions(arguments) => manual::completions(arguments).map(|()| SUCCESS),
        Command::Man(arguments) => manual::man(arguments).map(|()| SUCCESS),
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        COULD_NOT_ANALYSE
    }))
}

/// Writes to standard error.
fn tell(text: &str) {
    let _ = text.lines().try_for_each(|line| writeln!(io::stderr(), "{}", render::printable(line)));
}

fn warn(warning: &str) {
    tell(&format!("warning: {warning}"));
}

fn analyse<T>(options: &Options, work: impl FnOnce(&Analysis) -> Result<T, Error>) -> Result<T, Error> {
    let progress = Progress::default();
    let outcome = bar::while_working(&progress, || work(&Analysis::new(options, &progress)));
    progress.into_warnings().iter().for_each(|warning| warn(warning));
    outcome
}

/// The files that no output may replace.
fn inputs<'a>(sources: impl IntoIterator<Item = &'a PathBuf>, config: &'a Config) -> Vec<&'a Path> {
    sources.into_iter().map(PathBuf::as_path).chain(config.file.as_deref()).collect()
}

fn diff(Diff { old, new, reporting, selection, comparing }: &Diff) -> Result<u8, Error> {
    let config = comparing.configuring.config()?;
    let outputs = Outputs::plan(reporting, &inputs([old, new], &config))?;
    let mut report = analyse(&comparing.options(), |analysis| analysis.diff(old, new))?;
    config.apply(&mut report);
    outputs.write(Document::Diff(&report.view(&selection.filter())))?;
    Ok(SUCCESS)
}

fn check(
    Check { sources, fail_on, allow_gaps, reporting, selection, comparing }: &Check,
) -> Result<u8, Error> {
    let (old, new) = sources.old_and_new();
    let mut config = comparing.configuring.config()?;
    config.fail_on = fail_on.unwrap_or(config.fail_on);
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(old.into_iter().chain([new]), &config))?;
    let mut report = analyse(&comparing.options(), |analysis| match old {
        Some(old) => analysis.diff(old, new),
        None => analysis.diff_with_previous(new),
    })?;
    let warnings = config.apply(&mut report);
    let gate = gate::check(&mut report, &config, warnings).map_err(|problem| problem.about(new.display()))?;
    let (outcome, headline) = (gate.outcome, gate.headline());
    gate.warnings.iter().for_each(|warning| warn(warning));
    report.gate = Some(gate);
    outputs.write(Document::Diff(&report.view(&selection.filter())))?;
    conclude(outcome, &headline, report.gaps.first().map(|(_, gap)| gap), &outputs)
}

fn audit(Audit { sources, allow_gaps, reporting, configuring, reading }: &Audit) -> Result<u8, Error> {
    let mut config = configuring.config()?;
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(sources, &config))?;
    let mut audit = analyse(&reading.options(), |analysis| analysis.audit(sources))?;
    config.apply_to_audit(&mut audit);
    audit.warnings.iter().for_each(|warning| warn(warning));
    outputs.write(Document::Audit(&audit))?;
    conclude(audit.outcome(), &audit.verdict(), audit.gaps().next().map(|(_, gap)| gap), &outputs)
}

/// The exit code of a command that can fail, once its report is written.
fn conclude(
    outcome: Outcome,
    verdict: &str,
    first_gap: Option<&Gap>,
    outputs: &Outputs,
) -> Result<u8, Error> {
    if let Some(gap) = first_gap.filter(|_| outcome == Outcome::Incomplete) {
        let problem = Problem::new(
            format!("it was not read: {}", gap.reason),
            "correct the file, or pass --allow-gaps",
        );
        return Err(problem.about(&gap.file));
    }
    if !outputs.uses_standard_output() {
        tell(verdict);
    }
    Ok(if outcome == Outcome::Passed { SUCCESS } else { FAILED })
}

fn snapshot(Snapshot { source, output, reading, .. }: &Snapshot) -> Result<u8, Error> {
    let destination = Destination::new(output.as_deref(), &[source])?;
    let surface = analyse(&reading.options(), |analysis| analysis.surface(source))?;
    surface.gaps.iter().for_each(|gap| {
        warn(&format!("{} was not read, and is recorded as a gap: {}", gap.file, gap.reason))
    });
    let threads = threads::pool(reading.options().limits)?;
    // The process is about to end, and freeing a large surface takes a second.
    let surface = std::mem::ManuallyDrop::new(surface);
    destination.write(|out| snapshot::write(&surface, &threads, out))?;
    Ok(SUCCESS)
}

fn explain(Explain { rule, format, output }: &Explain) -> Result<u8, Error> {
    let one = rule.as_deref().map(rules::find).transpose().map_err(|problem| problem.about("explain"))?;
    let chosen = &one.map_or_else(|| rules::all().collect(), |rule| vec![rule]);
    let destination = Destination::new(output.as_deref(), &[])?;
    let width = destination.width();
    destination.write(|out| match (format, one) {
        (ExplainFormat::Table, Some(rule)) => render::rules::explain(rule, width, out),
        (ExplainFormat::Table, None) => render::rules::list(chosen, width, out),
        (ExplainFormat::Markdown, _) => render::rules::markdown(chosen, out),
        (ExplainFormat::Json, _) => render::rules::json(chosen, out),
    })?;
    Ok(SUCCESS)
}
