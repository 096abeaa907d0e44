//! The choice between the fast way to read a file and the thorough one, and the error of either.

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
