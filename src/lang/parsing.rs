//! The ways in which a file can be read, and the error of any.

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub parsing: Parsing,
    /// Whether to read as the first release did, because the other version is a snapshot of that.
    pub is_early: bool,
}

/// How much of each file goes through the parser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Parsing {
    /// Declarations, and the few statements of a body that say something of the API.
    #[default]
    Skeleton,
    /// Everything: slower, and the reference that the skeleton is tested against.
    Whole,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct Unparsed {
    pub line: u32,
    pub cause: String,
}

impl From<Unparsed> for String {
    fn from(error: Unparsed) -> Self {
        error.to_string()
    }
}
