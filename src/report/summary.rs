//! An entry in words of its own, which can be kept after its report is gone.

use std::collections::BTreeSet;

use serde::Serialize;

use super::advice::advice;
use super::entry::Entry;
use super::wording::Style;
use crate::model::{Kind, Name, parent_path, without_type_namespace};
use crate::rules::Severity;

/// An input, an output, state, and one to spare.
const MOST_DECLARATIONS: usize = 4;

#[derive(Serialize)]
pub(crate) struct EntrySummary {
    pub change: String,
    pub rule: &'static str,
    pub severity: Severity,
    pub subject: String,
    pub message: String,
    pub accepted: Option<String>,
    pub fingerprint: String,
    #[serde(skip)]
    pub display: Display,
}

/// What only a page for people shows.
pub(crate) struct Display {
    pub about: String,
    pub place: Option<String>,
    pub module: Name,
    /// The resource or function under which it is listed, if it is not one itself.
    pub holder: Option<Name>,
    /// Every other path and name under which the change shows.
    pub also: BTreeSet<String>,
    /// What users of the package have to do.
    pub advice: String,
    /// The old and the new declaration of each of the first few findings.
    pub declarations: Vec<[Option<String>; 2]>,
}

impl From<&Entry<'_>> for EntrySummary {
    fn from(entry: &Entry) -> Self {
        let (lead, subject) = (entry.lead(), entry.lead().subject());
        let top = lead.home().or(lead.symbol()).map(without_type_namespace).unwrap_or_default();
        let mut also = BTreeSet::new();
        for finding in &entry.findings {
            // An enum's value is no step of a path, and a whole type is known by its name.
            let is_named = finding.paths().is_empty()
                || finding.member().is_none()
                || finding.subject().kind == Kind::Enum;
            also.extend(is_named.then(|| finding.subject().name().into()));
            also.extend(finding.all_paths().chain(&finding.context.paths.rest).cloned());
        }
        also.remove(&entry.subject());
        let declarations = entry
            .findings
            .iter()
            .map(|finding| finding.context.excerpts.clone())
            .filter(|both| *both != [None, None]);
        let display = Display {
            about: entry.about(Style::PLAIN),
            place: entry.place(),
            module: if subject.kind == Kind::Module { top } else { parent_path(top) }.into(),
            holder: lead.member().and(lead.symbol()).map(|_| top.into()),
            also,
            advice: if entry.severity >= Severity::Risky {
                advice(entry, Style::PLAIN).join(" ")
            } else {
                String::new()
            },
            declarations: declarations.take(MOST_DECLARATIONS).collect(),
        };
        Self {
            change: lead.change(),
            rule: lead.rule.id,
            severity: entry.severity,
            subject: entry.subject(),
            message: entry.message(),
            accepted: entry.accepted().map(str::to_owned),
            fingerprint: entry.fingerprint(),
            display,
        }
    }
}
