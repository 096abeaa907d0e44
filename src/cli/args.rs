//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::analysis::Options;
use crate::extract::Parsing;
use crate::model::Language;
use crate::report::{Filter, Pattern};
use crate::rules::Severity;

#[derive(Parser)]
#[command(name = "sdkdrift", version, about, max_term_width = 100)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show what changed in the API, and what breaks
    #[command(
        after_help = "Example:\n  sdkdrift diff acme-1.4.0.tar.gz acme-1.5.0-py3-none-any.whl --severity risky"
    )]
    Diff(Diff),
    /// List the rules, or explain one
    #[command(after_help = "Example:\n  sdkdrift explain input-now-required")]
    Explain(Explain),
}

#[derive(Args)]
pub(super) struct Diff {
    /// The earlier version: a wheel, an sdist, an npm tarball, a directory, or a .py, .d.ts or .ts file
    pub old: PathBuf,
    /// The later version, in the same language
    pub new: PathBuf,
    /// How to write the report
    #[arg(long, short, value_enum, default_value_t)]
    pub format: Format,
    /// Write the report to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    pub color: ColorChoice,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(super) struct Selection {
    /// List changes of this severity and graver ones
    #[arg(long, value_enum, default_value_t = Severity::Compatible, value_name = "LEVEL")]
    severity: Severity,
    /// List only changes in this module, resource, type or property; `*` matches any text; repeatable
    #[arg(long, value_name = "PATTERN")]
    symbol: Vec<Pattern>,
}

impl Selection {
    pub fn filter(&self) -> Filter {
        Filter { least_severity: self.severity, symbols: self.symbol.clone() }
    }
}

#[derive(Args)]
pub(super) struct Reading {
    /// Which SDK to take from a directory that holds both
    #[arg(long, value_enum)]
    language: Option<LanguageName>,
    /// Parse every Python statement, not only declarations; much slower, for the same report
    #[arg(long)]
    parse_all: bool,
}

impl Reading {
    pub fn options(&self) -> Options {
        let language = self.language.map(|name| match name {
            LanguageName::Python => Language::Python,
            LanguageName::Typescript => Language::TypeScript,
        });
        Options { language, parsing: if self.parse_all { Parsing::Whole } else { Parsing::Skeleton } }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    Python,
    #[value(alias = "nodejs")]
    Typescript,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Json,
}

#[derive(Args)]
pub(super) struct Explain {
    /// A rule's id, as a report gives it
    pub rule: Option<String>,
    /// How to write the rules
    #[arg(long, short, value_enum, default_value_t)]
    pub format: ExplainFormat,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum ExplainFormat {
    #[default]
    Table,
    Json,
    Markdown,
}
