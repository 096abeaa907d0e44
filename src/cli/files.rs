//! The `files` command: takes two sources, and writes the files and lines that differ.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, ValueEnum};
use globset::{Glob, GlobMatcher};

use super::console::with_progress;
use super::flags::{Fetching, OneOrTwo};
use super::output::Destination;
use crate::error::Error;
use crate::files::{self, Settings};
use crate::render::files::{json, patch, table};

#[derive(Args)]
pub(super) struct Files {
    #[command(flatten)]
    sources: OneOrTwo,
    /// Write unified diffs that `git apply` takes; in JSON, add each file's `hunks`
    #[arg(long)]
    patch: bool,
    /// List only this file, this folder, or what this glob matches; repeatable
    #[arg(long, value_name = "PATTERN", value_parser = |text: &str| Glob::new(text.trim_end_matches('/')).map(|glob| glob.compile_matcher()))]
    path: Vec<GlobMatcher>,
    /// Leave out changes to docstrings, comments and prose
    #[arg(long)]
    hide_docs: bool,
    /// How long to look for the shortest diff of one file
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    time_limit: u32,
    /// How to write the list
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    fetching: Fetching,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
}

pub(super) fn run(arguments: &Files) -> Result<(), Error> {
    let (old, new) = arguments.sources.old_and_new();
    let old = old.map(PathBuf::as_path);
    let destination = Destination::new(arguments.output.as_deref(), &[old.unwrap_or(new), new])?;
    let is_wanted = |path: &str| {
        let mut enclosing = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
        arguments.path.is_empty()
            || enclosing.any(|outer| arguments.path.iter().any(|glob| glob.is_match(outer)))
    };
    let options = arguments.fetching.options();
    let settings = Settings {
        limits: options.limits,
        wants: &is_wanted,
        hides_docs: arguments.hide_docs,
        makes_patch: arguments.patch,
        time_limit: Duration::from_secs(arguments.time_limit.into()),
    };
    let report = with_progress(&options, |loader| files::run(loader, old, new, &settings))?;
    destination.write(|out| match arguments.format {
        Format::Json => json(&report, out),
        Format::Table if arguments.patch => patch(&report, destination.is_terminal(), out),
        Format::Table => table(&report, destination.terminal(ColorChoice::Auto), out),
    })
}
