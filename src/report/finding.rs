//! A change together with the rule that judged it, and with all that a report says of it.

use std::cmp::Reverse;

use sha2::{Digest, Sha256};

use super::context::Context;
use super::gate::Objection;
use super::values::values;
use super::wording;
use crate::compare::{Change, Subject};
use crate::model::{
    Both, Kind, Name, Type, Version, join, last_segment, parent_path, without_type_namespace,
};
use crate::rules::{self, Rule, Severity};
use crate::words::{hex, json_word};

/// One change to one declared name. Each method gives the field of its JSON row that has the same name.
#[derive(Debug)]
pub struct Finding {
    pub(crate) change: Change,
    pub(crate) context: Context,
    pub(crate) rule: &'static Rule,
    /// The rule's, unless the config says otherwise.
    pub(crate) severity: Severity,
    /// The config's reason.
    pub(crate) accepted: Option<String>,
    pub(crate) objection: Option<Objection>,
}

/// Where a change is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Location<'a> {
    /// `Old` for what was removed.
    pub version: Version,
    /// From the top of that version's source.
    pub file: &'a str,
    /// Counted from 1.
    pub line: u32,
}

impl Finding {
    pub(super) fn new(change: Change, context: Context) -> Self {
        let rule = rules::judge(&change);
        let mut finding =
            Self { change, context, rule, severity: rule.severity, accepted: None, objection: None };
        finding.set_severity(rule.severity);
        finding
    }

    /// With a caveat it is at most risky.
    pub(crate) fn set_severity(&mut self, severity: Severity) {
        self.severity =
            if self.subject().caveat.is_some() { severity.min(Severity::Risky) } else { severity };
    }

    /// The id of the rule, as `sdkdrift explain` takes it.
    pub fn rule_id(&self) -> &str {
        self.rule.id
    }

    /// What the change does to existing programs.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What happened, such as `removed`, `retyped` or `now-required`.
    pub fn change(&self) -> String {
        json_word(self.change.kind.category())
    }

    /// What the symbol is, such as `resource`, `class` or `module`.
    pub fn kind(&self) -> String {
        json_word(self.subject().kind)
    }

    /// What a program writes after the package's name. `None` for a change to the package itself.
    pub fn symbol(&self) -> Option<&str> {
        self.subject().symbol.as_deref()
    }

    /// The property, parameter, enum value or dependency. `None` for a whole symbol.
    pub fn member(&self) -> Option<&str> {
        self.subject().member.as_deref()
    }

    /// Which way its values flow, such as `input`, `output` or `both`.
    pub fn side(&self) -> String {
        json_word(self.subject().side)
    }

    /// The field `old`: the type that it had, or whatever else changed, such as its default.
    pub fn old_value(&self) -> Option<String> {
        self.values().old
    }

    /// The field `new`: the type that it has, or whatever else changed.
    pub fn new_value(&self) -> Option<String> {
        self.values().new
    }

    /// The new name of what was renamed.
    pub fn renamed_to(&self) -> Option<&str> {
        self.change.kind.rename().map(|(name, _)| name.as_str())
    }

    /// Why the two names of a rename are taken for one thing, such as `token` or `shape`.
    pub fn evidence(&self) -> Option<String> {
        self.change.kind.rename().map(|(_, evidence)| json_word(evidence))
    }

    /// The shortest ways by which programs reach it, such as `Server.disks[].size`.
    pub fn paths(&self) -> &[String] {
        &self.context.paths.listed
    }

    /// How many further ways there are.
    pub fn more_paths(&self) -> usize {
        self.context.paths.more
    }

    /// `None` for a note, and for a package that no file describes.
    pub fn location(&self) -> Option<Location<'_>> {
        let (version, at) = self.subject().location.as_ref()?;
        Some(Location { version: *version, file: &at.file, line: at.line })
    }

    /// The change in one sentence.
    pub fn message(&self) -> String {
        let caveat = self.caveat().map(|caveat| format!(" It is only risky, as {caveat}."));
        wording::message(&self.change) + &caveat.unwrap_or_default()
    }

    /// Where a retype shows only the part that differs, the members and parameters that lead to that.
    pub fn within(&self) -> Option<&str> {
        self.change.kind.part().map(|part| part.way.as_str()).filter(|way| !way.is_empty())
    }

    /// Why it is milder than its rule, in words.
    pub(super) fn caveat(&self) -> Option<&'static str> {
        self.subject()
            .caveat
            .filter(|_| self.rule.severity > self.severity && self.severity == Severity::Risky)
            .map(wording::caveat)
    }

    /// Stays the same from release to release while the rule, symbol, member and side do.
    pub fn fingerprint(&self) -> String {
        let parts = [
            self.rule.id,
            self.symbol().unwrap_or_default(),
            self.member().unwrap_or_default(),
            self.subject().side.word(),
        ];
        fingerprint(&parts)
    }

    /// The reason that a config gives for accepting it.
    pub fn accepted(&self) -> Option<&str> {
        self.accepted.as_deref()
    }

    /// Why it stops the release, if the report has been through the gate and it does.
    pub fn fails_gate(&self) -> Option<Objection> {
        self.objection
    }

    pub(crate) fn subject(&self) -> &Subject {
        &self.change.subject
    }

    /// Its name without what an SDK adds to that of a nested type: `m.Spec.size` of `m.outputs.SpecResult.size`.
    pub(crate) fn neutral_name(&self) -> Name {
        let (Kind::Type | Kind::Enum, Some(symbol)) = (self.subject().kind, self.symbol()) else {
            return self.subject().name();
        };
        let path = without_type_namespace(symbol);
        let (module, own) = (parent_path(path), last_segment(path));
        let module = if last_segment(module) == "outputs" { parent_path(module) } else { module };
        let suffixes = ["ArgsDict", "Args", "Result"].iter().filter(|_| self.subject().kind == Kind::Type);
        let own = suffixes.fold(own, |own, suffix| own.trim_end_matches(suffix));
        join(&join(module, own), self.member().unwrap_or_default())
    }

    pub(crate) fn values(&self) -> Both<Option<String>> {
        values(&self.change.kind, Type::spell)
    }

    /// The resource or function at which its first path starts.
    pub(crate) fn home(&self) -> Option<&str> {
        self.context.paths.home.as_deref()
    }

    /// Its paths in both versions.
    pub(super) fn all_paths(&self) -> impl Iterator<Item = &String> {
        self.paths().iter().chain(&self.context.new_paths)
    }

    pub(super) fn order(&self) -> impl Ord {
        (Reverse(self.severity), self.symbol(), self.member(), self.rule.id, self.subject().side)
    }
}

pub(crate) fn fingerprint(parts: &[&str]) -> String {
    hex(&Sha256::digest(parts.join("\0"))[..8])
}
