//! The command line: arguments in, a report and an exit code out. Nothing else prints or exits.

mod args;
mod bar;
mod formats;
mod output;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::analysis::{Analysis, Options};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::progress::Progress;
use crate::render::changelog::{self, Insertion};
use crate::report::Outcome;
use crate::{gate, render, rules, snapshot};
use args::{Changelog, Check, Cli, Command, Diff, Explain, ExplainFormat, Snapshot};
use formats::Outputs;
use output::Destination;

const SUCCESS: u8 = 0;
const GATE_FAILED: u8 = 1;
/// Wrong usage included.
const COULD_NOT_ANALYSE: u8 = 2;

/// Runs the `sdkdrift` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let outcome = match Cli::try_parse_from(arguments).map(|cli| cli.command) {
        Ok(Command::Diff(arguments)) => diff(&arguments),
        Ok(Command::Check(arguments)) => check(&arguments),
        Ok(Command::Changelog(arguments)) => changelog(&arguments),
        Ok(Command::Snapshot(arguments)) => snapshot(&arguments),
        Ok(Command::Explain(arguments)) => explain(&arguments),
        Err(usage) => {
            // With nowhere left to print, the exit code is all that can be said.
            let _ = usage.print();
            Ok(if usage.use_stderr() { COULD_NOT_ANALYSE } else { SUCCESS })
        }
    };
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
fn inputs<'a>(old: Option<&'a Path>, new: &'a Path, config: &'a Config) -> Vec<&'a Path> {
    [old, Some(new), config.file.as_deref()].into_iter().flatten().collect()
}

fn diff(Diff { old, new, reporting, comparing }: &Diff) -> Result<u8, Error> {
    let config = comparing.config()?;
    let outputs = Outputs::plan(reporting, &inputs(Some(old), new, &config))?;
    let mut report = analyse(&comparing.options(), |analysis| analysis.diff(old, new))?;
    config.apply(&mut report);
    outputs.write(&report)?;
    Ok(SUCCESS)
}

fn check(Check { old, new, fail_on, allow_gaps, reporting, comparing }: &Check) -> Result<u8, Error> {
    let mut config = comparing.config()?;
    config.fail_on = fail_on.unwrap_or(config.fail_on);
    config.allow_gaps |= allow_gaps;
    let outputs = Outputs::plan(reporting, &inputs(old.as_deref(), new, &config))?;
    let mut report = analyse(&comparing.options(), |analysis| match old {
        Some(old) => analysis.diff(old, new),
        None => analysis.diff_with_previous(new),
    })?;
    let warnings = config.apply(&mut report);
    let gate = gate::check(&mut report, &config, warnings).map_err(|problem| problem.about(new.display()))?;
    let (outcome, headline) = (gate.outcome, gate.headline());
    gate.warnings.iter().for_each(|warning| warn(warning));
    report.gate = Some(gate);
    outputs.write(&report)?;
    if outcome == Outcome::Incomplete {
        let (version, gap) = &report.gaps[0];
        let cause = format!("it was not read in the {} version: {}", version.word(), gap.reason);
        return Err(Problem::new(cause, "correct the file, or pass --allow-gaps").about(&gap.file));
    }
    if !outputs.uses_standard_output() {
        tell(&headline);
    }
    Ok(if outcome == Outcome::Passed { SUCCESS } else { GATE_FAILED })
}

fn changelog(Changelog { old, new, prepend, output, date, comparing }: &Changelog) -> Result<u8, Error> {
    let config = comparing.config()?;
    let destination =
        Destination::new(prepend.as_deref().or(output.as_deref()), &inputs(Some(old), new, &config))?;
    let mut report = analyse(&comparing.options(), |analysis| analysis.diff(old, new))?;
    config.apply(&mut report);
    // An accepted break is still a break for those who read the notes.
    report.amend(|finding| finding.accepted = None);
    report.gaps.iter().for_each(|(_, gap)| warn(&format!("{} was not read: {}", gap.file, gap.reason)));
    let section = changelog::section(&report, date.as_deref());
    let release = changelog::release_name(&report);
    let contents = match prepend {
        None => section.into_bytes(),
        Some(file) => match changelog::insert(&read_changelog(file)?, &release, &section) {
            Insertion::Made(contents) => contents,
            Insertion::AlreadyThere => return Ok(SUCCESS),
            Insertion::Conflict => {
                warn(&format!(
                    "{destination} has other notes for {release} and is left as it is; remove them to write new ones"
                ));
                return Ok(SUCCESS);
            }
        },
    };
    destination.write(|out| out.write_all(&contents))?;
    Ok(SUCCESS)
}

/// A file that is absent is empty.
fn read_changelog(file: &Path) -> Result<Vec<u8>, Error> {
    match std::fs::read(file) {
        Ok(bytes) if bytes.contains(&0) => Err(Problem::new("it is UTF-16, or not text", "save it as UTF-8")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Problem::new(format!("it cannot be read: {error}"), "check the file and its permissions"))
        }
        read => Ok(read.unwrap_or_default()),
    }
    .map_err(|problem| problem.about(file.display()))
}

fn snapshot(Snapshot { source, output, reading, .. }: &Snapshot) -> Result<u8, Error> {
    let destination = Destination::new(output.as_deref(), &[source])?;
    let surface = analyse(&reading.options(), |analysis| analysis.surface(source))?;
    surface.gaps.iter().for_each(|gap| {
        warn(&format!("{} was not read, and is recorded as a gap: {}", gap.file, gap.reason))
    });
    destination.write(|out| snapshot::write(surface, out))?;
    Ok(SUCCESS)
}

fn explain(Explain { rule, format, output }: &Explain) -> Result<u8, Error> {
    let one = rule.as_deref().map(rules::find).transpose().map_err(|problem| problem.about("explain"))?;
    let chosen = if one.is_some() { one.as_slice() } else { rules::ALL };
    let destination = Destination::new(output.as_deref(), &[])?;
    let width = destination.width();
    destination.write(|out| match (format, one) {
        (ExplainFormat::Table, Some(rule)) => render::rules::explain(rule, width, out),
        (ExplainFormat::Table, None) => render::rules::list(chosen, width, out),
        (ExplainFormat::Markdown, _) => render::rules::markdown(chosen, out),
        (ExplainFormat::Json, _) => render::json::pretty(&chosen, out),
    })?;
    Ok(SUCCESS)
}
