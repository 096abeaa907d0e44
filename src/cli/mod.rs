//! Takes the command line's arguments, runs the command, and gives the exit code. Nothing else prints or exits.
//!
//! `args` lists the commands, and each has a module with its own flags and its `run`. `flags` and `formats` hold the
//! flags that several share.

mod args;
mod audit;
mod bar;
mod changelog;
mod check;
mod comment;
mod console;
mod diff;
mod exit;
mod explain;
mod files;
mod flags;
mod formats;
mod history;
mod impact;
mod limits;
mod manual;
mod output;
mod snapshot;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::threads;
use args::{Cli, Command};
use console::tell;
use exit::{COULD_NOT_ANALYSE, SUCCESS};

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
        Command::Diff(arguments) => diff::run(arguments).map(|()| SUCCESS),
        Command::Check(arguments) => check::run(arguments),
        Command::Changelog(arguments) => changelog::run(arguments).map(|()| SUCCESS),
        Command::History(arguments) => history::run(arguments).map(|()| SUCCESS),
        Command::Impact(arguments) => impact::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
        Command::Files(arguments) => files::run(arguments).map(|()| SUCCESS),
        Command::Snapshot(arguments) => snapshot::run(arguments).map(|()| SUCCESS),
        Command::Comment(arguments) => comment::run(arguments).map(|()| SUCCESS),
        Command::Explain(arguments) => explain::run(arguments).map(|()| SUCCESS),
        Command::Completions(arguments) => manual::completions(arguments, Cli::command()).map(|()| SUCCESS),
        Command::Man(arguments) => manual::man(arguments, Cli::command()).map(|()| SUCCESS),
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        COULD_NOT_ANALYSE
    }))
}
