//! Finds and parses the config file, and gives a [`Config`].
//!
//! Every mistake is an error with its line, as a misspelt key would weaken the gate.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;

use super::settings::{Acceptance, Config, FILE_NAME, FailOn, Listed, TAG_VERSION};
use crate::error::{Error, Problem, nearest};
use crate::line_index::LineIndex;
use crate::model::{Language, VersionNumber, VersionScheme};
use crate::report::Pattern;
use crate::rules::{self, Severity};
use crate::source;

impl Config {
    /// The nearest file in the current folder or above it, or else the defaults.
    ///
    /// # Errors
    ///
    /// Those of [`Config::read`].
    pub fn find() -> Result<Self, Error> {
        let here = std::env::current_dir().unwrap_or_default();
        let levels = here.ancestors().position(|folder| folder.join(FILE_NAME).exists());
        levels.map_or(Ok(Self::default()), |levels| Self::read("../".repeat(levels) + FILE_NAME))
    }

    /// Reads one config file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or has a mistake. The message gives the line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |cause: String| {
            Problem::new(cause, "check the file, or leave out --config").about(path.display())
        };
        let bytes = std::fs::read(path).map_err(|error| unreadable(format!("it cannot be read: {error}")))?;
        let text = source::decode(&bytes).map_err(unreadable)?;
        let config =
            parse(&text).map_err(|(line, problem)| problem.about(format!("{}:{line}", path.display())))?;
        Ok(Self { file: Some(path.to_owned()), ..config })
    }
}

/// Parses the text of a config file.
impl FromStr for Config {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text).map_err(|(line, problem)| problem.about(format!("line {line} of the config")))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    fail_on: FailOn,
    zero_may_break: bool,
    require_deprecation: bool,
    allow_gaps: bool,
    ignore_modules: Vec<Spanned<String>>,
    unstable: Vec<Spanned<String>>,
    severity: BTreeMap<Spanned<String>, Severity>,
    accept: Vec<Spanned<Accept>>,
    tag: Option<Spanned<String>>,
    package: Vec<Spanned<Package>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    path: Spanned<OneOrMore>,
    language: Option<Language>,
    tag: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accept {
    rule: Spanned<OneOrMore>,
    symbol: Spanned<OneOrMore>,
    package: Option<Spanned<OneOrMore>>,
    reason: Spanned<String>,
    until: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

/// A problem and its place in the text.
type Mistake = (Range<usize>, Problem);

fn each<T>(values: &Spanned<OneOrMore>, parse: fn(&str) -> Result<T, Problem>) -> Result<Vec<T>, Mistake> {
    let texts = match values.get_ref() {
        OneOrMore::One(one) => std::slice::from_ref(one),
        OneOrMore::More(more) => more,
    };
    texts.iter().map(|text| parse(text).map_err(|problem| (values.span(), problem))).collect()
}

fn one<T>(value: &Spanned<String>, parse: fn(&str) -> Result<T, Problem>) -> Result<T, Mistake> {
    parse(value.get_ref()).map_err(|problem| (value.span(), problem))
}

fn pattern(text: &str) -> Result<Pattern, Problem> {
    text.parse().map_err(|cause| {
        Problem::new(format!("{text} is not a pattern: {cause}"), "write a dotted name, with * for any text")
    })
}

fn reason(text: &str) -> Result<String, Problem> {
    let problem = || Problem::new("the reason is empty", "say why this change may be released");
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or_else(problem)
}

fn version(text: &str) -> Result<String, Problem> {
    let problem = || Problem::new(format!("{text} is not a version"), "write one such as \"1.4.0\"");
    VersionNumber::parse(text, VersionScheme::Pep440).map(|_| text.to_owned()).ok_or_else(problem)
}

fn text_of(text: &str) -> Result<String, Problem> {
    Ok(text.trim().to_owned())
}

fn tag_pattern(text: &str) -> Result<String, Problem> {
    let problem =
        || Problem::new(format!("{text} has no {TAG_VERSION}"), "write one such as \"release-{version}\"");
    text.contains(TAG_VERSION).then(|| text.to_owned()).ok_or_else(problem)
}

pub(crate) fn parse(text: &str) -> Result<Config, (usize, Problem)> {
    let lines = LineIndex::new(text, 1);
    let line_of = |span: Range<usize>| lines.line(span.start) as usize;
    let config = || -> Result<Config, Mistake> {
        let file: File =
            toml::from_str(text).map_err(|error| (error.span().unwrap_or(0..0), explain(error.message())))?;
        let acceptance = |entry: &Spanned<Accept>| {
            let Accept { rule, symbol, package, reason: why, until } = entry.get_ref();
            Ok(Acceptance {
                line: line_of(entry.span()),
                rules: each(rule, rules::find)?,
                symbols: each(symbol, pattern)?,
                packages: package.as_ref().map_or(Ok(Vec::new()), |names| each(names, text_of))?,
                reason: one(why, reason)?,
                until: until.as_ref().map(|until| one(until, version)).transpose()?,
            })
        };
        let tag_of =
            |tag: &Option<Spanned<String>>| tag.as_ref().map(|tag| one(tag, tag_pattern)).transpose();
        let listed = |entry: &Spanned<Package>| {
            let Package { path, language, tag } = entry.get_ref();
            Ok(Listed {
                line: line_of(entry.span()),
                paths: each(path, text_of)?,
                language: *language,
                tag: tag_of(tag)?,
            })
        };
        Ok(Config {
            tag: tag_of(&file.tag)?,
            packages: file.package.iter().map(listed).collect::<Result<_, _>>()?,
            file: None,
            fail_on: file.fail_on,
            zero_may_break: file.zero_may_break,
            require_deprecation: file.require_deprecation,
            allow_gaps: file.allow_gaps,
            ignored: file
                .ignore_modules
                .iter()
                .map(|module| one(module, pattern))
                .collect::<Result<_, _>>()?,
            unstable: file.unstable.iter().map(|name| one(name, pattern)).collect::<Result<_, _>>()?,
            severities: file
                .severity
                .iter()
                .map(|(id, level)| Ok((one(id, rules::find)?.id, *level)))
                .collect::<Result<_, _>>()?,
            accepted: file.accept.iter().map(acceptance).collect::<Result<_, _>>()?,
        })
    };
    config().map_err(|(span, problem)| (line_of(span), problem))
}

/// serde writes "unknown field `x`, expected one of `a`, `b`", which has all that a suggestion needs.
fn explain(message: &str) -> Problem {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split('`').next(), quoted.next()) {
        (Some(lead @ ("unknown field " | "unknown variant ")), Some(wrong)) => {
            let what = if lead.contains("field") { "key" } else { "value" };
            Problem::new(
                format!("unknown {what} {wrong}"),
                format!("did you mean {}?", nearest(wrong, quoted)),
            )
        }
        (Some("missing field "), Some(key)) => Problem::new(
            format!("this entry has no {key}"),
            "each [[accept]] needs a rule, a symbol and a reason, and each [[package]] a path",
        ),
        _ => Problem::new(message.trim(), "correct the TOML on that line"),
    }
}
