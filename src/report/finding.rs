//! A change together with the rule that judged it.

use std::cmp::Reverse;

use sha2::{Digest, Sha256};

use super::gate::Objection;
use super::wording;
use crate::compare::Change;
use crate::rules::{self, Rule, Severity};
use crate::words::hex;

/// One change to one declared name.
#[derive(Debug)]
pub struct Finding {
    pub(crate) change: Change,
    pub(crate) rule: &'static Rule,
    /// The rule's, unless the config says otherwise.
    pub(crate) severity: Severity,
    /// The config's reason.
    pub(crate) accepted: Option<String>,
    pub(crate) objection: Option<Objection>,
}

impl Finding {
    pub(super) fn new(change: Change) -> Self {
        let rule = rules::judge(&change);
        Self { change, rule, severity: rule.severity, accepted: None, objection: None }
    }

    /// The id of the rule, as `sdkdrift explain` takes it.
    pub fn rule_id(&self) -> &str {
        self.rule.id
    }

    /// What the change does to existing programs.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What a program writes after the package's name. `None` for a change to the package itself.
    pub fn symbol(&self) -> Option<&str> {
        self.change.symbol.as_deref()
    }

    /// The property, parameter, enum value or dependency. `None` for a whole symbol.
    pub fn member(&self) -> Option<&str> {
        self.change.member.as_deref()
    }

    /// The change in one sentence.
    pub fn message(&self) -> String {
        wording::message(&self.change)
    }

    /// Stays the same from release to release while the rule, symbol, member and side do.
    pub(crate) fn fingerprint(&self) -> String {
        let parts = [
            self.rule.id,
            self.symbol().unwrap_or_default(),
            self.member().unwrap_or_default(),
            self.change.side.word(),
        ];
        fingerprint(&parts)
    }

    pub(super) fn order(&self) -> impl Ord {
        (Reverse(self.severity), self.symbol(), self.member(), self.rule.id, self.change.side)
    }
}

pub(crate) fn fingerprint(parts: &[&str]) -> String {
    hex(&Sha256::digest(parts.join("\0"))[..8])
}
