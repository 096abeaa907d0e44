//! The flags that several commands share, and the options that they give. The doc comments on fields are the text
//! of `--help`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::limits::LimitFlags;
use crate::config::Config;
use crate::error::Error;
use crate::lang::{FRONTENDS, Frontend, Parsing};
use crate::load::{Loader, Options};
use crate::model::{VersionNumber, VersionScheme};
use crate::report::{Filter, Pattern};
use crate::repository::{self, Compared, Request};
use crate::rules::Severity;
use crate::source::{Inclusion, RegistryOptions};

// clap can leave out a first positional argument too, but then refuses two after `--`.
#[derive(Args)]
pub(super) struct OneOrTwo {
    /// The earlier version, or NEW if it is the only one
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
#[command(next_help_heading = "Repository")]
pub(super) struct Choosing {
    /// With no source, take only this package, by its name or its path; repeatable
    #[arg(long = "package", short = 'p', value_name = "NAME", conflicts_with = "sources")]
    pub packages: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Repository")]
pub(super) struct Basing {
    /// With no source, compare with this revision [default: each package's last release tag]
    #[arg(long, value_name = "REV", conflicts_with = "sources")]
    base: Option<String>,
    #[command(flatten)]
    choosing: Choosing,
}

impl Basing {
    /// Takes no source, NEW, or OLD and NEW.
    pub fn compare(&self, loader: &Loader, sources: &[PathBuf], config: &Config) -> Result<Compared, Error> {
        let request = Request { base: self.base.as_deref(), only: &self.choosing.packages };
        match sources.split_last() {
            None => {
                repository::review(loader, config, &request).map(|review| Compared::Repository(review.into()))
            }
            Some((new, old)) => repository::sources(loader, old.first().map(PathBuf::as_path), new),
        }
    }
}

#[derive(Args)]
pub(super) struct Including {
    /// Include the pre-releases of a range
    #[arg(long)]
    pre: bool,
    /// Include the yanked releases of a range
    #[arg(long)]
    yanked: bool,
}

impl Including {
    pub fn inclusion(&self) -> Inclusion {
        Inclusion { prereleases: self.pre, yanked: self.yanked }
    }
}

#[derive(Args)]
pub(super) struct Selection {
    /// List only changes of this severity or worse [default: compatible, and for SARIF risky]
    #[arg(long, value_parser = severity(), value_name = "LEVEL")]
    severity: Option<Severity>,
    /// List only changes in this module, resource, type or property; `*` matches any text; repeatable
    #[arg(long, value_name = "PATTERN")]
    symbol: Vec<Pattern>,
    /// List every compatible change, even if there are many
    #[arg(long)]
    all: bool,
}

impl Selection {
    pub fn filter(&self) -> Filter {
        Filter {
            least_severity: self.severity.unwrap_or(Severity::Compatible),
            symbols: self.symbol.clone(),
            lists_all: self.all,
            raises_all: self.all || self.severity.is_some(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Versions")]
pub(super) struct Comparing {
    /// Use this as the version of NEW
    #[arg(long, value_name = "VERSION", value_parser = version)]
    new_version: Option<String>,
    /// Use this as the version of OLD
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
    pub fn options(&self, config: &Config) -> Options {
        Options {
            ignores_nothing: config.ignores_nothing(),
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
    language: Option<&'static dyn Frontend>,
    /// Parse every file of both versions whole; much slower, for the same report
    #[arg(long)]
    parse_all: bool,
    #[command(flatten)]
    fetching: Fetching,
}

#[derive(Args)]
#[command(next_help_heading = "Sources")]
pub(super) struct Fetching {
    /// The index for pypi: sources [default: pip's or uv's]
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
            language: self.language.map(Frontend::language),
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

impl ValueEnum for &'static dyn Frontend {
    fn value_variants<'a>() -> &'a [Self] {
        FRONTENDS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases(self.aliases()))
    }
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
