//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use super::formats::Request;
use super::limits::LimitFlags;
use crate::config::{Config, FailOn};
use crate::error::Error;
use crate::lang::Parsing;
use crate::load::Options;
use crate::model::{Language, VersionNumber, VersionScheme};
use crate::report::{Filter, Pattern};
use crate::rules::Severity;
use crate::source::RegistryOptions;

const SOURCES: &str = "A source is a wheel, an sdist, an npm tarball, a directory, a .py, .d.ts or .ts file, \
    a schema.json, a snapshot, pypi:NAME@VERSION, npm:NAME@VERSION or git:REV:PATH.";

const EXIT_CODES: &str = "The exit code is 0 for success, 1 if check, audit or impact finds a fault, and 2 if a source could not be analysed.";

fn examples(lines: &[&str]) -> String {
    format!("{SOURCES}\n\nExamples:\n  {}", lines.join("\n  "))
}

#[derive(Parser)]
#[command(name = "sdkdrift", version, about, max_term_width = 100, after_help = EXIT_CODES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show what changed in the API, and what breaks
    #[command(after_help = examples(&["sdkdrift diff pypi:pulumi-tls@4.11.1 pypi:pulumi-tls@latest --severity risky"]))]
    Diff(Diff),
    /// Fail if the changes need a higher version number than the release has
    ///
    /// Without OLD, NEW is compared with the newest published release below it.
    #[command(override_usage = "sdkdrift check [OPTIONS] [OLD] <NEW>", after_help = examples(&[
        "sdkdrift check sdk/python --new-version 1.5.0",
        "sdkdrift check git:origin/main:sdk/nodejs sdk/nodejs --format github",
    ]))]
    Check(Check),
    /// Write the release notes
    #[command(after_help = examples(&["sdkdrift changelog pypi:acme@latest dist/acme.whl --prepend CHANGELOG.md"]))]
    Changelog(Changelog),
    /// Check that the SDKs and the schema of one release agree, and that each is sound
    #[command(after_help = examples(&["sdkdrift audit sdk/python sdk/nodejs provider/schema.json", "sdkdrift audit pypi:pulumi-tls@latest"]))]
    Audit(Audit),
    /// List the files and lines that changed
    ///
    /// Without OLD, every file is new.
    #[command(override_usage = "sdkdrift files [OPTIONS] [OLD] <NEW>", after_help = examples(&["sdkdrift files old.whl new.whl --hide-docs --patch --path '*/compute/*'"]))]
    Files(super::files::Files),
    /// Show how the API drifted, release by release
    #[command(after_help = examples(&["sdkdrift history pypi:pulumi-tls@4.0.0..5.0.0 --symbol CertRequest.key_algorithm"]))]
    History(super::history::Arguments),
    /// List the lines of your program that an upgrade breaks
    #[command(after_help = examples(&["sdkdrift impact pypi:pulumi-docker@3.6.1 pypi:pulumi-docker@4.2.4 infra/"]))]
    Impact(super::impact::Arguments),
    /// Write the API as one JSON file, to commit as a baseline
    #[command(after_help = examples(&["sdkdrift snapshot sdk/python --output api.json"]))]
    Snapshot(Snapshot),
    /// List the rules, or explain one
    #[command(after_help = "Example:\n  sdkdrift explain input-now-required")]
    Explain(Explain),
    /// Write the completions for a shell
    #[command(
        after_help = "Example:\n  sdkdrift completions fish > ~/.config/fish/completions/sdkdrift.fish"
    )]
    Completions(super::manual::Completions),
    /// Write the man pages
    #[command(after_help = "Example:\n  sdkdrift man ~/.local/share/man/man1")]
    Man(super::manual::Man),
}

#[derive(Args)]
pub(super) struct Diff {
    /// The earlier version
    pub old: PathBuf,
    /// The later version, in the same language
    pub new: PathBuf,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub comparing: Comparing,
}

// clap can leave out a first positional argument too, but then refuses two after `--`.
#[derive(Args)]
pub(super) struct OneOrTwo {
    /// The earlier version, or NEW if it stands alone
    #[arg(value_name = "OLD")]
    first: PathBuf,
    /// The later version
    #[arg(value_name = "NEW")]
    second: Option<PathBuf>,
}

impl OneOrTwo {
    pub fn old_and_new(&self) -> (Option<&PathBuf>, &PathBuf) {
        self.second.as_ref().map_or((None, &self.first), |new| (Some(&self.first), new))
    }
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub sources: OneOrTwo,
    /// The mildest change that counts as a break [default: breaking]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub fail_on: Option<FailOn>,
    /// Judge what was read, even if some file could not be
    #[arg(long)]
    pub allow_gaps: bool,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub comparing: Comparing,
}

#[derive(Args)]
pub(super) struct Changelog {
    /// OLD and NEW; or more sources, or a range such as pypi:NAME@A..B, for a section on each release
    #[arg(required = true, value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub including: super::history::Including,
    /// Insert the notes into this changelog, above its newest release
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    pub prepend: Option<PathBuf>,
    /// Write the notes to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The release date for the heading: YYYY-MM-DD, or `today`
    #[arg(long, value_parser = date)]
    pub date: Option<String>,
    #[command(flatten)]
    pub comparing: Comparing,
}

#[derive(Args)]
pub(super) struct Audit {
    /// One source, or two or three in different languages
    #[arg(required = true, num_args = 1..=3, value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,
    /// Judge what was read, even if some file could not be
    #[arg(long)]
    pub allow_gaps: bool,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub configuring: Configuring,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub(super) struct Snapshot {
    /// The version to record
    pub source: PathBuf,
    /// Write the snapshot to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// A snapshot is always JSON; this is accepted so that scripts can pass it to every command
    #[arg(long, hide = true, value_parser = ["json"])]
    format: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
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

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub(super) struct Reporting {
    /// table, json, markdown, github, sarif, junit or html; repeat it as FORMAT=FILE to write several
    #[arg(long, short, default_value = "table", value_name = "FORMAT[=FILE]")]
    pub format: Vec<Request>,
    /// Write the report to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    pub color: ColorChoice,
}

#[derive(Args)]
pub(super) struct Selection {
    /// List changes of this severity and graver ones
    #[arg(long, value_parser = severity(), default_value_t = Severity::Compatible, value_name = "LEVEL")]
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
#[command(next_help_heading = "Versions")]
pub(super) struct Comparing {
    /// The version of NEW, in place of the one it states
    #[arg(long, value_name = "VERSION", value_parser = version)]
    new_version: Option<String>,
    /// The version of OLD, in place of the one it states
    #[arg(long, value_name = "VERSION", value_parser = version)]
    old_version: Option<String>,
    #[command(flatten)]
    pub configuring: Configuring,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
#[command(next_help_heading = "Config")]
pub(super) struct Configuring {
    /// The config file [default: the nearest sdkdrift.toml in or above the current folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl Comparing {
    pub fn options(&self) -> Options {
        Options {
            old_version: self.old_version.clone(),
            new_version: self.new_version.clone(),
            ..self.reading.options()
        }
    }
}

impl Configuring {
    pub fn config(&self) -> Result<Config, Error> {
        if self.no_config {
            Ok(Config::default())
        } else {
            self.config.as_deref().map_or_else(Config::find, Config::read)
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Sources")]
pub(super) struct Reading {
    /// Which SDK to take from a directory that holds both
    #[arg(long, value_enum)]
    language: Option<LanguageName>,
    /// Parse every file of both versions whole; much slower, for the same report
    #[arg(long)]
    parse_all: bool,
    #[command(flatten)]
    fetching: Fetching,
}

#[derive(Args)]
#[command(next_help_heading = "Sources")]
pub(super) struct Fetching {
    /// The index for pypi: sources [default: pip's]
    #[arg(long, value_name = "URL")]
    index_url: Option<String>,
    /// The registry for npm: sources [default: npm's]
    #[arg(long, value_name = "URL")]
    registry: Option<String>,
    /// Where downloads are kept [default: sdkdrift in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SDKDRIFT_CACHE_DIR", hide_env_values = true)]
    cache_dir: Option<PathBuf>,
    /// Use only what is in the cache
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Reading {
    pub fn options(&self) -> Options {
        Options {
            language: self.language.map(|name| match name {
                LanguageName::Python => Language::Python,
                LanguageName::Typescript => Language::TypeScript,
            }),
            parsing: if self.parse_all { Parsing::Whole } else { Parsing::Skeleton },
            exits_afterwards: true,
            ..self.fetching.options()
        }
    }
}

impl Fetching {
    pub fn options(&self) -> Options {
        Options {
            registry: RegistryOptions {
                index_url: self.index_url.clone(),
                npm_registry: self.registry.clone(),
                cache_dir: self.cache_dir.as_deref().map(Path::to_owned),
                offline: self.offline,
            },
            limits: self.limits.into(),
            ..Options::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    Python,
    #[value(alias = "nodejs")]
    Typescript,
}

/// `ValueEnum` would make clap a part of the library's public API.
fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::GRAVEST_FIRST.map(Severity::word)).try_map(|word| {
        Severity::GRAVEST_FIRST.into_iter().find(|level| level.word() == word).ok_or("no such level")
    })
}

fn version(text: &str) -> Result<String, &'static str> {
    let number = VersionNumber::parse(text, VersionScheme::Pep440)
        .ok_or("write a PEP 440 or SemVer version, such as 1.4.0");
    number.map(|number| number.to_string())
}

fn date(text: &str) -> Result<String, &'static str> {
    let date = if text == "today" { Ok(chrono::Local::now().date_naive()) } else { text.parse() };
    date.map(|date| date.to_string()).map_err(|_| "write YYYY-MM-DD, or `today`")
}
