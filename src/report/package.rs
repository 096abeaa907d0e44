//! The report on one package.

use super::bump::Bump;
use super::context::{Context, ContextFinder};
use super::entry::Entry;
use super::filter::Pattern;
use super::finding::Finding;
use super::folding::{self, Accepted};
use super::gate::Gate;
use super::paths::Paths;
use super::reach::Reach;
use super::release::{Release, plain_name};
use crate::compare::wire::{self, Reached};
use crate::compare::{self, Matching};
use crate::model::{Both, Gap, Surface, Version};
use crate::rules::Severity;
use crate::words::examples;

/// Everything that differs between two versions of an SDK.
#[derive(Debug)]
pub struct Report {
    pub(crate) old: Release,
    pub(crate) new: Release,
    pub(crate) gaps: Vec<(Version, Gap)>,
    /// How many findings were dropped for being in an ignored module.
    pub(crate) ignored: usize,
    pub(crate) gate: Option<Gate>,
    /// True if there is no old version.
    pub(crate) is_first: bool,
    findings: Vec<Finding>,
    reach: Reach,
}

impl Report {
    pub(crate) fn new(old: Release, new: Release, matching: &Matching, quotes_declarations: bool) -> Self {
        let mut finder = ContextFinder::new(matching, quotes_declarations);
        let finding = |change| {
            let context = finder.context(&change);
            Finding::new(change, context)
        };
        let findings = compare::changes(matching).into_iter().map(finding).collect();
        Self::of_findings(old, new, matching.surfaces, findings)
    }

    /// For two HTTP APIs.
    pub(crate) fn of_wire(old: Release, new: Release, surfaces: Both<&Surface>) -> Self {
        let finding = |Reached { change, ways }| {
            let paths = Paths::of(ways, change.subject.symbol.clone());
            Finding::new(change, Context { paths, ..Context::default() })
        };
        Self::of_findings(old, new, surfaces, wire::changes(surfaces).into_iter().map(finding).collect())
    }

    fn of_findings(old: Release, new: Release, surfaces: Both<&Surface>, findings: Vec<Finding>) -> Self {
        let mut report =
            Self { gaps: compare::gaps_that_differ(surfaces), findings, ..Self::empty(old, new) };
        report.amend(|_| {});
        // Two names of an old symbol may both lead to one new declaration.
        report.findings.dedup_by(|a, b| a.order() == b.order() && a.change.kind == b.change.kind);
        report
    }

    pub(crate) fn empty(old: Release, new: Release) -> Self {
        let (gaps, ignored, gate, is_first, findings, reach) = Default::default();
        Self { old, new, gaps, ignored, gate, is_first, findings, reach }
    }

    /// The report on a package that has no earlier version.
    pub(crate) fn first(new: Release) -> Self {
        Self {
            is_first: true,
            ..Self::empty(Release { version: None, roots: Vec::new(), ..new.clone() }, new)
        }
    }

    pub(crate) fn with_reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    /// Lets the config or the gate mark each finding, and puts them in order.
    pub(crate) fn amend(&mut self, mark: impl FnMut(&mut Finding)) {
        self.findings.iter_mut().for_each(mark);
        self.findings.sort_by(|a, b| a.order().cmp(&b.order()));
    }

    /// Drops the findings within these modules, apart from what may break a path outside them.
    pub(crate) fn ignore(&mut self, modules: &[Pattern]) {
        if modules.is_empty() {
            return;
        }
        let outside = self.reach.outside(modules);
        // A pattern may name one member, which is then ignored wherever its symbol shows.
        let is_whole_symbol_inside = |finding: &Finding| {
            let name = finding.subject().declarations.old.and_then(|id| self.reach.name(id));
            name.is_none_or(|name| modules.iter().any(|module| module.holds_declared(name)))
        };
        let is_ignored = |finding: &mut Finding| {
            finding.symbol().is_some()
                && modules.iter().any(|module| module.declares(finding))
                && !(is_whole_symbol_inside(finding) && outside.is_harmed_by(finding))
        };
        self.ignored += self.findings.extract_if(.., is_ignored).count();
    }

    /// One entry for one cause, gravest first.
    pub(crate) fn entries(&self, accepted: Accepted) -> Vec<Entry<'_>> {
        folding::fold(self.findings.iter().collect(), accepted)
    }

    /// One finding for each declared name that changed, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The verdict on the release, if the report came from [`check`](crate::check).
    pub fn gate(&self) -> Option<&Gate> {
        self.gate.as_ref()
    }

    /// Whether a file could not be read, so that the findings may be incomplete.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The least version bump that the findings need.
    pub fn required_bump(&self) -> Bump {
        let weight = |finding: &Finding| match finding.accepted {
            Some(_) => finding.severity.min(Severity::Compatible),
            None => finding.severity,
        };
        match self.findings.iter().map(weight).max() {
            Some(Severity::Breaking) => Bump::Major,
            Some(Severity::Risky | Severity::Compatible) => Bump::Minor,
            Some(Severity::Note) => Bump::Patch,
            None => Bump::None,
        }
    }

    /// `acme 1.2.0 → 1.3.0 (Python)`.
    pub(crate) fn title(&self) -> String {
        let (old, new) = (&self.old, &self.new);
        let span = match (new.name.as_ref().or(old.name.as_ref()), &old.version, &new.version) {
            (Some(name), Some(from), Some(to)) if let Some((other, _)) = self.different_projects() => {
                format!("{other} {from} → {name} {to}")
            }
            (Some(name), Some(from), Some(to)) => format!("{name} {from} → {to}"),
            (Some(name), _, Some(to)) if self.is_first => format!("{name} {to}"),
            _ => format!("{} → {}", old.label, new.label),
        };
        format!("{span} ({})", new.language)
    }

    /// The two names, if they differ in more than letter case and punctuation.
    fn different_projects(&self) -> Option<(&str, &str)> {
        self.old
            .name
            .as_deref()
            .zip(self.new.name.as_deref())
            .filter(|(old, new)| plain_name(old) != plain_name(new))
    }

    /// What was compared, in a sentence or two. `code` styles the names.
    pub(crate) fn scope(&self, code: fn(&str) -> String) -> String {
        let [old, new] = [&self.old, &self.new]
            .map(|release| examples(&release.roots.iter().map(|root| code(root)).collect::<Vec<_>>()));
        let read = if old == new || self.is_first {
            format!("Read from {new}.")
        } else {
            format!("Read from {old} (old) and {new} (new).")
        };
        match self.different_projects() {
            Some((old, new)) => {
                format!("These are different projects, {} and {}. {read}", code(old), code(new))
            }
            None => read,
        }
    }
}
