//! An entry in words of its own, which can be kept after its report is gone.

use serde::Serialize;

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
    /// The other resources and functions that it stands for, for a search to find.
    pub also: Vec<Name>,
    /// The old and the new declaration of each of the first few findings.
    pub declarations: Vec<[Option<String>; 2]>,
}

impl From<&Entry<'_>> for EntrySummary {
    fn from(entry: &Entry) -> Self {
        let (lead, subject) = (entry.lead(), entry.lead().subject());
        let top = lead.home().or(lead.symbol()).map(without_type_namespace).unwrap_or_default();
        let mut also: Vec<_> = entry
            .findings
            .iter()
            .filter_map(|f| f.home().map(Name::from))
            .filter(|home| home != top)
            .collect();
        also.sort();
        also.dedup();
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
