//! Takes the findings of a diff, and looks up those about a symbol or a member.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::compare::{Category, Change, ChangeKind};
use crate::model::{Name, SymbolId, last_segment, parent_path};
use crate::report::Finding;
use crate::rules::Severity;

/// A finding's position in the report, and its change.
pub(super) type Row<'a> = (usize, &'a Change);

pub(super) struct Changes<'a> {
    findings: &'a [Finding],
    /// The findings about each symbol, and under "" those about the package.
    about: FxHashMap<&'a str, Vec<usize>>,
    /// For each old class, the findings that some other no longer extends it.
    lost_heirs: FxHashMap<SymbolId, Vec<usize>>,
}

impl<'a> Changes<'a> {
    pub fn new(findings: &'a [Finding]) -> Self {
        let mut all = Self { findings, about: FxHashMap::default(), lost_heirs: FxHashMap::default() };
        for (index, finding) in findings.iter().enumerate() {
            all.about.entry(finding.symbol().unwrap_or_default()).or_default().push(index);
            if let ChangeKind::BaseRemoved(base) = &finding.change.kind
                && let Some(id) = base.as_reference().and_then(|(base, _)| base.id)
            {
                all.lost_heirs.entry(id).or_default().push(index);
            }
        }
        all
    }

    pub fn is_breaking(&self, finding: usize) -> bool {
        self.findings[finding].severity() == Severity::Breaking
    }

    /// Whether anything at all breaks or is risky.
    pub fn may_harm(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity() >= Severity::Risky)
    }

    /// What breaks, is risky or is deprecated in these symbols and their members. An earlier name speaks for a later one.
    pub fn rows(&self, names: &[Name]) -> Vec<Row<'a>> {
        let (mut told, mut rows) = (BTreeSet::new(), Vec::new());
        let key = |change: &'a Change| (&change.subject.member, change.kind.category());
        for own in names.iter().filter_map(|name| self.about.get(name.as_str())) {
            let own = own.iter().map(|&index| (index, &self.findings[index].change));
            let own: Vec<_> = own.filter(|(_, change)| !told.contains(&key(change))).collect();
            told.extend(own.iter().map(|(_, change)| key(change)));
            rows.extend(own.into_iter().filter(|(index, change)| {
                self.findings[*index].severity() >= Severity::Risky || change.is(Category::Deprecated)
            }));
        }
        rows
    }

    /// Those about one member, or with `None` about the symbols themselves.
    pub fn rows_of(&self, names: &[Name], member: Option<&str>) -> Vec<Row<'a>> {
        let mut rows = self.rows(names);
        rows.retain(|(_, change)| change.subject.member.as_deref() == member);
        rows
    }

    /// Those about functions themselves. A method is a member of its class.
    pub fn rows_of_function(&self, names: &[Name]) -> Vec<Row<'a>> {
        let classes = names.iter().map(|name| Name::from(parent_path(name)));
        let classes: Vec<_> = classes.filter(|class| !class.is_empty()).collect();
        let mut rows = self.rows_of(&classes, Some(names.first().map_or("", |name| last_segment(name))));
        rows.extend(self.rows_of(names, None));
        rows
    }

    pub fn lost_heirs(&self, base: SymbolId) -> &[usize] {
        self.lost_heirs.get(&base).map_or(&[], Vec::as_slice)
    }
}
