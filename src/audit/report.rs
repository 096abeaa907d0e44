//! The result of an audit: a matrix with a row for each observation and a column for each source.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::scope::Scope;
use crate::model::{Gap, Language, Location, Name, Side, join};
use crate::report::{Outcome, Release, Skipped, fingerprint};
use crate::rules::{Rule, Severity};
use crate::source::Providers;
use crate::words::{counted, examples, listed};

pub(crate) struct Column {
    pub release: Release,
    /// The files and folders at which reading started.
    pub roots: Vec<String>,
    pub scope: Scope,
    pub(super) providers: Providers,
    pub gaps: Vec<Gap>,
    /// How many of its properties have docs.
    pub documented: usize,
    pub properties: usize,
}

impl Column {
    pub fn new(release: Release, scope: Scope) -> Self {
        Self {
            release,
            roots: Vec::new(),
            scope,
            providers: Providers::default(),
            gaps: Vec::new(),
            documented: 0,
            properties: 0,
        }
    }

    pub fn language(&self) -> Language {
        self.release.language
    }

    /// `Python: acme 1.4.0, read from acme/, docs on 97% of 1200 properties`.
    pub fn describe(&self) -> String {
        let Release { name, version, label, .. } = &self.release;
        let name = name
            .as_ref()
            .zip(version.as_ref())
            .map_or_else(|| label.clone(), |(name, version)| format!("{name} {version}"));
        let share = (self.documented * 100).checked_div(self.properties);
        let docs = share.map(|share| format!(", docs on {share}% of {} properties", self.properties));
        let roots = (!self.roots.is_empty()).then(|| format!(", read from {}", examples(&self.roots)));
        format!("{}: {name}{}{}", self.language(), roots.unwrap_or_default(), docs.unwrap_or_default())
    }
}

/// What an observation counts as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Error,
    Warning,
    Note,
    Accepted,
}

impl Standing {
    pub const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Note, Self::Accepted];

    pub fn word(self) -> &'static str {
        match self {
            Self::Error => Severity::Breaking.audit_word(),
            Self::Warning => Severity::Risky.audit_word(),
            Self::Note => Severity::Note.audit_word(),
            Self::Accepted => "accepted",
        }
    }
}

pub(crate) struct Observation {
    pub rule: &'static Rule,
    /// An error is `Breaking` and a warning `Risky`.
    pub severity: Severity,
    /// The resource, function or enum, as the first source that has it spells it.
    pub symbol: Option<Name>,
    /// The path of wire names below it.
    pub member: Option<Name>,
    pub sides: BTreeSet<Side>,
    /// What each source has to show. Empty where it has no part in this.
    pub cells: Vec<String>,
    pub message: String,
    /// With the index of its source.
    pub location: Option<(usize, Location)>,
    pub accepted: Option<String>,
}

impl Observation {
    pub(super) fn new(rule: &'static Rule, message: String, cells: Vec<String>) -> Self {
        let (symbol, member, sides, location, accepted) = Default::default();
        Self { rule, severity: rule.severity, symbol, member, sides, cells, message, location, accepted }
    }

    pub fn subject(&self) -> Name {
        join(self.symbol.as_deref().unwrap_or("package"), self.member.as_deref().unwrap_or_default())
    }

    pub fn fingerprint(&self) -> String {
        let column = self.location.as_ref().map(|(column, _)| column.to_string()).unwrap_or_default();
        fingerprint(&[self.rule.id, &self.subject(), &column])
    }

    pub fn standing(&self) -> Standing {
        match self.severity {
            _ if self.accepted.is_some() => Standing::Accepted,
            Severity::Breaking => Standing::Error,
            Severity::Risky => Standing::Warning,
            Severity::Compatible | Severity::Note => Standing::Note,
        }
    }
}

/// How many operations the sources of an HTTP API have.
pub(crate) struct Joined {
    pub in_all: usize,
    pub in_each: Vec<usize>,
}

pub(crate) struct Audit {
    pub columns: Vec<Column>,
    pub observations: Vec<Observation>,
    /// The hand-written names of each source, or its methods whose route is not known, with its index.
    pub not_compared: Vec<(usize, Name)>,
    pub joined: Option<Joined>,
    pub allows_gaps: bool,
    pub warnings: Vec<String>,
}

impl Audit {
    /// Lets the config mark each observation, and puts them in order.
    pub fn amend(&mut self, mark: impl FnMut(&mut Observation)) {
        self.observations.iter_mut().for_each(mark);
        self.observations
            .sort_by_cached_key(|o| (o.accepted.is_some(), Reverse(o.severity), o.subject(), o.rule.id));
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.observations.iter().filter(|observation| observation.standing() == standing).count()
    }

    pub fn gaps(&self) -> impl Iterator<Item = (&Column, &Gap)> {
        self.columns.iter().flat_map(|column| column.gaps.iter().map(move |gap| (column, gap)))
    }

    pub fn outcome(&self) -> Outcome {
        match (self.gaps().next().is_some() && !self.allows_gaps, self.count(Standing::Error)) {
            (true, _) => Outcome::Incomplete,
            (false, 0) => Outcome::Passed,
            (false, _) => Outcome::Failed,
        }
    }

    pub fn title(&self) -> String {
        format!(
            "Audit of {}",
            listed(&self.columns.iter().map(|column| column.language().to_string()).collect::<Vec<_>>())
        )
    }

    pub fn verdict(&self) -> String {
        let verdict = match (self.outcome(), self.columns.len()) {
            (Outcome::Incomplete, _) => "Incomplete: some files could not be read.",
            (Outcome::Passed, 1)
                if self.columns[0].scope.is_complete && self.count(Standing::Accepted) == 0 =>
            {
                "Passed: nothing was found that stops it from loading."
            }
            (Outcome::Passed, 1) => "Passed, as far as it could be checked.",
            (Outcome::Passed, _) => "Passed: they agree.",
            (Outcome::Failed, 1) => "Failed: it is not sound.",
            (Outcome::Failed, _) => "Failed: they disagree.",
        };
        let mut counts = vec![
            counted(self.count(Standing::Error), "error"),
            counted(self.count(Standing::Warning), "warning"),
        ];
        counts.extend(
            Some(self.count(Standing::Accepted))
                .filter(|&count| count > 0)
                .map(|count| format!("{count} accepted")),
        );
        format!("{verdict} {}.", listed(&counts))
    }

    /// What the verdict covers: the checks of a lone source, or the operations that were compared.
    pub fn scope_lines(&self) -> Vec<String> {
        match (&self.columns[..], &self.joined) {
            ([alone], _) => alone.scope.lines(),
            (columns, Some(Joined { in_all, in_each })) => {
                let each: Vec<_> = columns
                    .iter()
                    .zip(in_each)
                    .map(|(column, count)| format!("{count} in {}", column.language()))
                    .collect();
                vec![format!(
                    "Joined {} by verb and path, of {}.",
                    counted(*in_all, "operation"),
                    listed(&each)
                )]
            }
            (_, None) => Vec::new(),
        }
    }

    /// For each source that has some, a line on the names that were not compared.
    pub fn not_compared_lines(&self, quote: fn(&str) -> String) -> Vec<String> {
        const EXAMPLES: usize = 8;
        let line = |same: &[(usize, Name)]| {
            let mut names: Vec<_> = same.iter().take(EXAMPLES).map(|(_, name)| quote(name)).collect();
            names.extend((same.len() > EXAMPLES).then(|| format!("{} more", same.len() - EXAMPLES)));
            format!(
                "{} in {}, and not compared: {}.",
                if self.joined.is_some() {
                    "Methods with no route that could be read"
                } else {
                    "Hand-written"
                },
                self.columns[same[0].0].language(),
                listed(&names)
            )
        };
        self.not_compared.chunk_by(|a, b| a.0 == b.0).map(line).collect()
    }
}

/// The audits of a repository: one for each package, or for each provider's schema and SDKs.
pub(crate) struct Audits {
    /// Each with its folder.
    pub packages: Vec<(String, Audit)>,
    pub skipped: Vec<Skipped>,
}

impl Audits {
    pub fn title(&self) -> String {
        "Audit of the repository".to_owned()
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::worst(self.packages.iter().map(|(_, audit)| audit.outcome()))
    }

    pub fn verdict(&self) -> String {
        let failing = self.packages.iter().filter(|(_, audit)| audit.outcome() != Outcome::Passed).count();
        let all = counted(self.packages.len(), "audit");
        match self.outcome() {
            Outcome::Passed => format!("Passed: {all}, and no error."),
            Outcome::Failed => format!("Failed: {failing} of {all} found errors."),
            Outcome::Incomplete => "Incomplete: some files could not be read.".to_owned(),
        }
    }
}
