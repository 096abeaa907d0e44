//! The command line: arguments in, a report and an exit code out. Nothing else prints or exits.

mod args;
mod bar;
mod output;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::error::{Error, Problem};
use crate::{analysis, render, rules};
use args::{Cli, Command, Diff, Explain, ExplainFormat, Format};
use output::Destination;

const SUCCESS: u8 = 0;
/// Wrong usage included.
const COULD_NOT_ANALYSE: u8 = 2;

/// Runs the `sdkdrift` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => execute(cli.command),
        Err(usage) => {
            // With nowhere left to print, the exit code is all that can be said.
            let _ = usage.print();
            Ok(if usage.use_stderr() { COULD_NOT_ANALYSE } else { SUCCESS })
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        let lines: Vec<_> = error.to_string().lines().map(render::printable).collect();
        let _ = writeln!(std::io::stderr(), "error: {}", lines.join("\n"));
        COULD_NOT_ANALYSE
    }))
}

fn execute(command: Command) -> Result<u8, Error> {
    match command {
        Command::Diff(arguments) => diff(&arguments),
        Command::Explain(arguments) => explain(&arguments),
    }
}

fn diff(arguments: &Diff) -> Result<u8, Error> {
    let Diff { old, new, .. } = arguments;
    let destination = Destination::new(arguments.output.as_deref(), &[old, new])?;
    let report =
        bar::while_working(|progress| analysis::diff(old, new, &arguments.reading.options(), progress))?;
    let view = report.view(&arguments.selection.filter());
    destination.write(|out| match arguments.format {
        Format::Table => render::table::write(&view, destination.terminal(arguments.color), out),
        Format::Json => render::json::write(&view, out),
    })?;
    Ok(SUCCESS)
}

fn explain(arguments: &Explain) -> Result<u8, Error> {
    let one =
        arguments.rule.as_deref().map(|id| rules::find(id).ok_or_else(|| unknown_rule(id))).transpose()?;
    let chosen = if one.is_some() { one.as_slice() } else { rules::ALL };
    let destination = Destination::new(arguments.output.as_deref(), &[])?;
    let width = destination.width();
    destination.write(|out| match (arguments.format, one) {
        (ExplainFormat::Table, Some(rule)) => render::rules::explain(rule, width, out),
        (ExplainFormat::Table, None) => render::rules::list(chosen, width, out),
        (ExplainFormat::Markdown, _) => render::rules::markdown(chosen, out),
        (ExplainFormat::Json, _) => render::json::pretty(&chosen, out),
    })?;
    Ok(SUCCESS)
}

fn unknown_rule(id: &str) -> Error {
    let nearest = rules::ALL.iter().map(|rule| rule.id).min_by_key(|known| strsim::levenshtein(known, id));
    let help = format!("did you mean {}? `sdkdrift explain` lists them all", nearest.unwrap_or_default());
    Problem::new("there is no such rule", help).about(id)
}
