//! The small programs that show what a rule means to a type checker.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::rule::{Rule, Severity};
use crate::model::Language;

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Package {
    MainFile(String),
    Files(BTreeMap<String, String>),
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Proof {
    pub old: Package,
    pub new: Package,
    pub program: String,
    /// Whether the program fails to type-check against the new version.
    #[serde(default)]
    pub fails: bool,
}

pub(crate) struct Proofs(BTreeMap<String, BTreeMap<Language, Proof>>);

impl Proofs {
    pub fn new() -> Self {
        // The tests would find no proofs if the file did not parse.
        Self(toml::from_str(include_str!("proofs.toml")).unwrap_or_default())
    }

    pub fn take(&mut self, rule: &Rule) -> BTreeMap<Language, Proof> {
        let mut proofs = self.0.remove(rule.id).unwrap_or_default();
        proofs.values_mut().for_each(|proof| proof.fails |= rule.severity == Severity::Breaking);
        proofs
    }
}
