//! The report on a whole repository: one for each package, grouped by what is released together.

use serde::Serialize;

use super::entry::Entry;
use super::finding::Finding;
use super::folding::{Accepted, fold};
use super::gate::{Gate, Outcome};
use super::merging::merge;
use super::package::Report;
use crate::words::listed;

pub(crate) struct Review {
    /// From the repository's top to where the paths of its packages start, empty or ending in `/`.
    pub folder: String,
    pub products: Vec<Product>,
    pub skipped: Vec<Skipped>,
    /// Whether every package is held against its last release, so that no other comparison needs more of the config.
    pub is_whole_release: bool,
    pub gate: Option<Gate>,
}

/// What is released under one version: a package, or a provider's schema and SDKs.
pub(crate) struct Product {
    pub name: String,
    /// The tag or revision that it is compared with.
    pub base: Option<String>,
    /// A schema comes first.
    pub parts: Vec<Part>,
    pub gate: Option<Gate>,
}

pub(crate) struct Part {
    /// From the top of the repository, which is itself `.`.
    pub path: String,
    pub state: State,
    pub report: Report,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Compared,
    /// None of its files differs, so it was not read.
    Unchanged,
    New,
    /// It could not be read, which its report has as a gap.
    Unread,
}

#[derive(Serialize)]
pub(crate) struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub(crate) enum SkipReason {
    NoApi,
    Unlisted,
    Gone,
    Private,
}

impl From<SkipReason> for &str {
    fn from(reason: SkipReason) -> Self {
        match reason {
            SkipReason::NoApi => "no API was found in them",
            SkipReason::Unlisted => "no workspace or [[package]] lists them",
            SkipReason::Gone => "they are now gone or private",
            SkipReason::Private => "they are private",
        }
    }
}

impl Skipped {
    /// A line for each reason. `code` styles the paths.
    pub fn lines(all: &[Self], code: fn(&str) -> String) -> Vec<String> {
        const SHOWN: usize = 12;
        let mut sorted: Vec<_> = all.iter().collect();
        sorted.sort_by_key(|skipped| skipped.reason);
        let line = |same: &[&Self]| {
            let mut paths: Vec<_> = same.iter().take(SHOWN).map(|skipped| code(&skipped.path)).collect();
            paths.extend((same.len() > SHOWN).then(|| format!("{} more", same.len() - SHOWN)));
            format!("Skipped, as {}: {}.", <&str>::from(same[0].reason), listed(&paths))
        };
        sorted.chunk_by(|a, b| a.reason == b.reason).map(line).collect()
    }
}

impl Product {
    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.parts.iter().map(|part| &part.report)
    }

    pub fn is_unchanged(&self) -> bool {
        self.parts.iter().all(|part| part.state == State::Unchanged)
    }

    /// One entry for one cause, whichever languages it shows in. Each names those, if there are several.
    pub fn entries(&self, is_wanted: impl Fn(&Finding) -> bool, accepted: Accepted) -> Vec<Entry<'_>> {
        merge(self.reports().map(|report| {
            let mut entries =
                fold(report.findings().iter().filter(|finding| is_wanted(finding)).collect(), accepted);
            for entry in &mut entries {
                entry.packages.extend((self.parts.len() > 1).then(|| report.new.language.to_string()));
                entry.folder = report.new.folder.as_deref().unwrap_or_default();
            }
            entries
        }))
    }

    /// `kiln 1.4.0 → 1.5.0`.
    pub fn title(&self) -> String {
        let Some(Report { old, new, .. }) = self.reports().next() else { return self.name.clone() };
        let next = new.number().filter(|new| old.number().is_none_or(|old| old.order(new).is_ne()));
        match (old.number(), next) {
            (Some(old), Some(next)) => format!("{} {old} → {next}", self.name),
            (Some(old), None) => format!("{} since {old}", self.name),
            (None, Some(next)) => format!("{} {next}", self.name),
            (None, None) => self.name.clone(),
        }
    }

    fn describe(&self, code: fn(&str) -> String, is_alone: bool) -> String {
        let part = |Part { path, state, report }: &Part| {
            let remark = match state {
                State::New => ", new",
                State::Unread => ", not read",
                State::Compared | State::Unchanged => "",
            };
            format!("{} ({}{remark})", code(path), report.new.language)
        };
        let base = match &self.base {
            Some(base) => format!("against {}", code(base)),
            None => "with no earlier release".to_owned(),
        };
        let verdict = self.gate.as_ref().map_or("", |gate| match gate.outcome {
            Outcome::Passed => ": passed",
            Outcome::Failed => ": failed",
            Outcome::Incomplete => ": incomplete",
        });
        let parts: Vec<_> = self.parts.iter().map(part).collect();
        if is_alone {
            return format!("Read from {}, {base}.", listed(&parts));
        }
        format!("{} in {}, {base}{verdict}.", code(&self.title()), listed(&parts))
    }
}

impl Review {
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.products.iter().flat_map(|product| &product.parts)
    }

    pub(super) fn title(&self) -> String {
        match &self.products[..] {
            [only] => only.title(),
            several => format!("{} packages", several.len()),
        }
    }

    pub(super) fn entries(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<Entry<'_>> {
        let mut all = Vec::new();
        for product in &self.products {
            let mut entries = product.entries(&is_wanted, Accepted::Apart);
            for entry in entries.iter_mut().filter(|_| self.products.len() > 1) {
                let languages =
                    (!entry.packages.is_empty()).then(|| format!(" ({})", listed(&entry.packages)));
                entry.packages = vec![product.name.clone() + &languages.unwrap_or_default()];
            }
            all.extend(entries);
        }
        all.sort_by_key(|entry| (entry.accepted().is_some(), std::cmp::Reverse(entry.severity)));
        all
    }

    /// What was found, in a line for each package that changed. `code` styles the names.
    pub(super) fn scope(&self, code: fn(&str) -> String) -> Vec<String> {
        let is_folded = |product: &&Product| product.is_unchanged() && self.products.len() > 1;
        let (unchanged, changed): (Vec<_>, Vec<_>) = self.products.iter().partition(is_folded);
        let mut lines: Vec<_> =
            changed.iter().map(|product| product.describe(code, self.products.len() == 1)).collect();
        let names: Vec<_> = unchanged.iter().map(|product| code(&product.name)).collect();
        lines.extend((!names.is_empty()).then(|| format!("Unchanged: {}.", listed(&names))));
        lines.extend(Skipped::lines(&self.skipped, code));
        lines
    }
}
