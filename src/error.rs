//! The one error type: what could not be analysed, why, and what to do.

use std::fmt::Display;

/// The reason why an input could not be analysed. Its text names the input, the cause and a remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{subject}: {cause}\nhelp: {help}")]
pub struct Error {
    subject: String,
    cause: String,
    help: String,
    is_lack_of_api: bool,
}

impl Error {
    /// Whether the source is sound, and only has nothing to compare.
    pub(crate) fn is_lack_of_api(&self) -> bool {
        self.is_lack_of_api
    }

    /// Without the remedy.
    pub(crate) fn summary(&self) -> String {
        format!("{}: {}", self.subject, self.cause)
    }
}

/// An error that does not know its input yet: readers of bytes return this, and their caller names the file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    cause: String,
    help: String,
    is_lack_of_api: bool,
}

impl Problem {
    pub fn new(cause: impl Display, help: impl Display) -> Self {
        Self { cause: cause.to_string(), help: help.to_string(), is_lack_of_api: false }
    }

    pub fn lack_of_api(cause: impl Display, help: impl Display) -> Self {
        Self { is_lack_of_api: true, ..Self::new(cause, help) }
    }

    pub fn into_cause(self) -> String {
        self.cause
    }

    pub fn about(self, subject: impl Display) -> Error {
        let Self { cause, help, is_lack_of_api } = self;
        Error { subject: subject.to_string(), cause, help, is_lack_of_api }
    }
}

/// The known name that a wrong one most likely stands for.
pub(crate) fn nearest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let wrong = wrong.to_lowercase();
    let likeness =
        |name: &str| strsim::jaro_winkler(&wrong, name) + strsim::normalized_levenshtein(&wrong, name);
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

pub(crate) fn panic_message(payload: &(dyn std::any::Any + Send)) -> &str {
    payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| payload.downcast_ref::<&str>().copied())
        .unwrap_or_default()
}
