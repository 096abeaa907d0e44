//! Takes a diff, an audit or an impact, and gives a [`CiReport`], so that each CI format is written once for all three.

use std::path::Path;

use crate::audit::{Audit, Audits};
use crate::impact::{Impact, Verdict};
use crate::model::Version;
use crate::report::{Entry, Outcome, Style, View, Whole, fingerprint};
use crate::rules::{Rule, Severity};
use crate::source::{Spec, from_top, top};
use crate::update::Update;

/// How loudly CI should report something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    Information,
}

pub(super) struct Place {
    /// From the repository's top, where the file is on disk.
    pub file: String,
    pub line: u32,
    /// False for a file of the old version.
    pub is_current: bool,
}

impl Place {
    /// `file` starts at the current folder, or names a file of a downloaded package.
    fn in_program(file: &str, line: u32) -> Self {
        if let Ok(Spec::Git { path, .. }) = Spec::parse(Path::new(file)) {
            let file = if path.starts_with("./") { from_top(Path::new(&path)) } else { path };
            return Self { file, line, is_current: false };
        }
        let is_current = Path::new(file).is_file();
        Self { file: if is_current { from_top(Path::new(file)) } else { file.to_owned() }, line, is_current }
    }
}

pub(super) struct Item {
    pub level: Level,
    pub rule: &'static Rule,
    /// The severity, in the command's own words.
    pub severity: String,
    /// Whether it deserves one of the few annotations that CI shows.
    pub is_notable: bool,
    pub subject: String,
    pub message: String,
    pub place: Option<Place>,
    /// Stands for its package, where a format must have a place.
    pub main_file: String,
    pub accepted: Option<String>,
    pub fingerprint: String,
}

pub(super) struct Unread {
    pub place: Place,
    pub message: String,
}

pub(crate) struct CiReport {
    pub(super) title: String,
    pub(super) conclusions: Vec<String>,
    /// `None` for a command that never fails.
    pub(super) outcome: Option<Outcome>,
    pub(super) warnings: Vec<String>,
    pub(super) unread: Vec<Unread>,
    pub(super) items: Vec<Item>,
    /// Whether the items that are not notable were asked for.
    pub(super) raises_all: bool,
}

impl CiReport {
    pub(super) fn has_failed(&self) -> bool {
        self.outcome.is_some_and(|outcome| outcome != Outcome::Passed)
    }

    pub(super) fn level_of_unread(&self) -> Level {
        if self.outcome == Some(Outcome::Incomplete) { Level::Error } else { Level::Warning }
    }
}

/// Under `check`, an error is what stops the release, so a break in a major release only warns.
fn level(entry: &Entry, whole: Whole) -> Level {
    match entry.severity {
        _ if entry.is_objected() => Level::Error,
        _ if entry.accepted().is_some() => Level::Information,
        Severity::Breaking if whole.gate().is_none() => Level::Error,
        Severity::Breaking | Severity::Risky => Level::Warning,
        Severity::Compatible | Severity::Note => Level::Information,
    }
}

impl From<&View<'_>> for CiReport {
    fn from(view: &View) -> Self {
        let whole = view.whole;
        let top = top();
        let place = |version, file: &str, line| {
            // The old version may be a download, and what it had is then shown in the new one's file of that name.
            let [own, kept] = [version, Version::New].map(|version| whole.path_on_disk(version, file));
            let is_here = |file: &str| Path::new(file).is_relative() && top.join(file).is_file();
            let is_moved = !is_here(&own) && is_here(&kept);
            Place { file: if is_moved { kept } else { own }, line, is_current: version == Version::New }
        };
        let unread = whole.gaps().into_iter().map(|(version, gap)| Unread {
            place: place(version, &gap.file, 1),
            message: format!("{} of the {} version was not read: {}", gap.file, version.word(), gap.reason),
        });
        let main_file = whole.main_file();
        let items = view.entries.iter().map(|entry| Item {
            level: level(entry, whole),
            rule: entry.lead().rule,
            severity: entry.severity.to_string(),
            is_notable: entry.severity >= Severity::Risky || entry.is_objected(),
            subject: entry.subject(),
            message: entry.message(),
            place: entry
                .lead()
                .location()
                .map(|at| place(at.version, &format!("{}{}", entry.folder, at.file), at.line)),
            main_file: main_file.clone(),
            accepted: entry.accepted().map(str::to_owned),
            fingerprint: entry.fingerprint(),
        });
        let gate = whole.gate();
        let of_gate =
            gate.into_iter().flat_map(|gate| [gate.headline()].into_iter().chain(gate.advice.clone()));
        Self {
            title: whole.title(),
            conclusions: [view.verdict()].into_iter().chain(of_gate).collect(),
            outcome: gate.map(|gate| gate.outcome),
            warnings: gate.map(|gate| gate.warnings.clone()).unwrap_or_default(),
            unread: unread.collect(),
            items: items.collect(),
            raises_all: view.filter.raises_all,
        }
    }
}

impl From<&Audit> for CiReport {
    fn from(audit: &Audit) -> Self {
        let unread = audit.gaps().map(|(column, gap)| Unread {
            place: Place { file: column.release.path_on_disk(&gap.file), line: 1, is_current: true },
            message: format!("{} was not read: {}", gap.file, gap.reason),
        });
        let items = audit.observations.iter().map(|observation| Item {
            level: match observation.severity {
                _ if observation.accepted.is_some() => Level::Information,
                Severity::Breaking => Level::Error,
                Severity::Risky => Level::Warning,
                Severity::Compatible | Severity::Note => Level::Information,
            },
            rule: observation.rule,
            severity: observation.severity.audit_word().to_owned(),
            is_notable: observation.severity >= Severity::Risky,
            subject: observation.subject().into(),
            message: observation.message.clone(),
            place: observation.location.as_ref().map(|(source, at)| Place {
                file: audit.columns[*source].release.path_on_disk(&at.file),
                line: at.line,
                is_current: true,
            }),
            main_file: audit.columns.first().map(|column| column.release.main_file()).unwrap_or_default(),
            accepted: observation.accepted.clone(),
            fingerprint: observation.fingerprint(),
        });
        Self {
            title: audit.title(),
            conclusions: [vec![audit.verdict()], audit.scope_lines()].concat(),
            outcome: Some(audit.outcome()),
            warnings: audit.warnings.clone(),
            unread: unread.collect(),
            items: items.collect(),
            raises_all: false,
        }
    }
}

impl From<&Audits> for CiReport {
    fn from(audits: &Audits) -> Self {
        let mut all = Self {
            title: audits.title(),
            conclusions: vec![audits.verdict()],
            outcome: Some(audits.outcome()),
            warnings: Vec::new(),
            unread: Vec::new(),
            items: Vec::new(),
            raises_all: false,
        };
        for (path, audit) in &audits.packages {
            let Self { warnings, unread, items, .. } = audit.into();
            let placed = |item: Item| Item {
                subject: format!("{path}: {}", item.subject),
                fingerprint: fingerprint(&[&item.fingerprint, path]),
                ..item
            };
            all.warnings.extend(warnings);
            all.unread.extend(unread);
            all.items.extend(items.into_iter().map(placed));
        }
        all
    }
}

impl From<&Impact> for CiReport {
    fn from(impact: &Impact) -> Self {
        let unread = impact.all_gaps().map(|(holder, gap)| Unread {
            place: Place::in_program(&gap.file, 1),
            message: format!("{} ({holder}) was not read: {}", gap.file, gap.reason),
        });
        let items = impact.uses.iter().map(|at| {
            let told = super::impact::Explanation::new(impact, at, Style::PLAIN);
            Item {
                level: if at.verdict == Verdict::Breaks { Level::Error } else { Level::Warning },
                rule: told.rule,
                severity: at.verdict.words().to_owned(),
                is_notable: true,
                subject: format!("{}:{} {}", at.file, at.line, told.subject),
                message: told.message(),
                place: Some(Place { is_current: at.is_on_disk, ..Place::in_program(&at.file, at.line) }),
                main_file: at.file.clone(),
                accepted: None,
                fingerprint: fingerprint(&[&told.fingerprint, &at.file, at.text.trim()]),
            }
        });
        Self {
            title: impact.report.title(),
            conclusions: vec![impact.verdict()],
            outcome: Some(impact.outcome()),
            warnings: Vec::new(),
            unread: unread.collect(),
            items: items.collect(),
            raises_all: false,
        }
    }
}

impl From<&Update> for CiReport {
    fn from(update: &Update) -> Self {
        let unread = update.all_gaps().into_iter().map(|gap| Unread {
            message: format!("{} was not read: {}", gap.file, gap.reason),
            place: Place::in_program(&gap.file, 1),
        });
        let items = update.judged().flat_map(|(bump, impact)| {
            let named = |item: Item| Item {
                message: format!("{}: {}", bump.title(), item.message),
                fingerprint: fingerprint(&[&item.fingerprint, &bump.name]),
                ..item
            };
            Self::from(impact).items.into_iter().map(named)
        });
        Self {
            title: update.title(),
            conclusions: vec![update.verdict()],
            outcome: Some(update.outcome()),
            warnings: Vec::new(),
            unread: unread.collect(),
            items: items.collect(),
            raises_all: false,
        }
    }
}
