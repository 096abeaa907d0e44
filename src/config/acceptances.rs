//! Finds the `[[accept]]` entries that cover a change, and keeps track of those that did nothing.

use rustc_hash::FxHashMap;

use super::settings::{Acceptance, Config};
use crate::model::{VersionNumber, ancestors};
use crate::report::{Pattern, Release};
use crate::rules::{Command, Rule};

/// From the least use to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    OtherCommand,
    OtherPackage,
    Ended,
    Idle,
    Used,
}

/// What became of each entry of a config.
#[derive(Default)]
pub(crate) struct Usage(Vec<Use>);

/// How much a run knows of the entries that it did not use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Certainty {
    /// It held every package against its last release, so nothing else needs them.
    Whole,
    /// Another package, language or baseline may need them.
    Partial,
}

/// The entries that concern one package and one command.
pub(super) struct Acceptances<'a> {
    config: &'a Config,
    /// For each entry, its patterns as they hold in every language of a provider.
    loosened: Vec<Vec<Pattern>>,
    /// The entries that have each name, loosely spelled. Those with wildcards are under the empty one.
    by_name: FxHashMap<String, Vec<usize>>,
    pub usage: Usage,
}

impl<'a> Acceptances<'a> {
    /// `releases` are the package's schema and SDKs, or the one release. The first gives the version.
    pub fn new(config: &'a Config, command: Command, old: Option<&Release>, releases: &[&Release]) -> Self {
        let has_ended = |entry: &Acceptance| {
            let new = releases.first()?;
            let until = VersionNumber::parse(entry.until.as_ref()?, new.scheme)?;
            // Where the new version is not known, it is at least later than the old.
            let is_past = new.number().is_some_and(|new| new.order(&until).is_gt());
            Some(is_past || old.and_then(Release::number).is_some_and(|old| old.order(&until).is_ge()))
        };
        let is_named = |name: &String| releases.iter().any(|release| release.answers_to(name));
        let state = |entry: &Acceptance| match entry {
            _ if entry.rules.iter().all(|rule| rule.command != command) => Use::OtherCommand,
            _ if !entry.packages.is_empty() && !entry.packages.iter().any(is_named) => Use::OtherPackage,
            _ if has_ended(entry) == Some(true) => Use::Ended,
            _ => Use::Idle,
        };
        let loosen = |entry: &Acceptance| entry.symbols.iter().map(Pattern::loosened).collect::<Vec<_>>();
        let loosened: Vec<_> = config.accepted.iter().map(loosen).collect();
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, patterns) in loosened.iter().enumerate() {
            patterns.iter().for_each(|it| {
                by_name.entry(it.as_name().unwrap_or_default().to_owned()).or_default().push(at)
            });
        }
        Self { config, loosened, by_name, usage: Usage(config.accepted.iter().map(state).collect()) }
    }

    /// The reason of the first entry that has this rule and covers the change. `names` are all that the change goes by.
    /// `covers` is given an entry's patterns as they are written, and loosened.
    pub fn reason(
        &mut self,
        rule: &Rule,
        names: impl Iterator<Item = impl AsRef<str>>,
        covers: impl Fn(&[Pattern], &[Pattern]) -> bool,
    ) -> Option<String> {
        let mut candidates = Vec::new();
        for name in
            names.take_while(|_| !self.by_name.is_empty()).map(|name| Pattern::loose_text(name.as_ref()))
        {
            let keys = ancestors(&name).chain([name.as_str(), ""]);
            candidates.extend(keys.filter_map(|key| self.by_name.get(key)).flatten().copied());
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&at| {
            let entry = &self.config.accepted[at];
            self.usage.0[at] >= Use::Idle
                && entry.rules.iter().any(|own| own.id == rule.id)
                && covers(&entry.symbols, &self.loosened[at])
        });
        candidates.iter().for_each(|&at| self.usage.0[at] = Use::Used);
        Some(self.config.accepted[*candidates.first()?].reason.clone())
    }
}

impl Usage {
    /// An entry is of use if it is to either package.
    pub fn join(&mut self, other: Self) {
        self.0.resize(other.0.len(), Use::OtherCommand);
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = other.max(*own));
    }

    pub fn warnings(&self, config: &Config, certainty: Certainty) -> Vec<String> {
        let warning = |(entry, state): (&Acceptance, &Use)| {
            let fault = match (state, certainty) {
                (Use::Used | Use::OtherCommand, _) | (Use::OtherPackage, Certainty::Partial) => return None,
                // It says that it is for a release that is still to come.
                (Use::Idle, Certainty::Partial) if entry.until.is_some() => return None,
                (Use::Idle, Certainty::Partial) => "matches no change in this comparison".to_owned(),
                (Use::Idle, Certainty::Whole) => {
                    "matches no change since the last release; remove it".to_owned()
                }
                (Use::OtherPackage, Certainty::Whole) => "names no package of this repository".to_owned(),
                (Use::Ended, Certainty::Partial) => format!("ended with {}", entry.until.as_deref()?),
                (Use::Ended, Certainty::Whole) => {
                    format!("ended with {}; remove it", entry.until.as_deref()?)
                }
            };
            Some(format!("{}:{}: this [[accept]] entry {fault}", config.name(), entry.line))
        };
        config.accepted.iter().zip(&self.0).filter_map(warning).collect()
    }
}
