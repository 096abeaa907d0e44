//! The habits of some versions of Pulumi's generator. They change the text of an SDK and leave its API alone.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Spelling {
    UnannotatedInputs,
    ArgsClasses,
    QualifiedBuiltins,
    OptionalInsideInput,
    DictTwins,
    OutputTwins,
    OutputTypesAsInputs,
    ReadonlyInputs,
}

/// A set that needs no allocation, as each declaration of a file has one. It has a place for each spelling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spellings([Option<Spelling>; 8]);

impl Spellings {
    pub fn insert(&mut self, spelling: Spelling) {
        self.0[spelling as usize] = Some(spelling);
    }

    pub fn iter(self) -> impl Iterator<Item = Spelling> {
        self.0.into_iter().flatten()
    }
}

impl Extend<Spelling> for Spellings {
    fn extend<I: IntoIterator<Item = Spelling>>(&mut self, spellings: I) {
        spellings.into_iter().for_each(|spelling| self.insert(spelling));
    }
}
