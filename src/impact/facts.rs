//! What tests and assignments have shown of names and of the members below them, along each way through a function.
//!
//! Each fact points to the one before it, so a way is just its last fact. Branches share their start, and a closure keeps
//! what was known where it was written.

use std::collections::BTreeMap;

use super::value::Value;
use crate::model::{Name, ancestors};

/// How far back a way is searched, so that a long function costs no more than its length.
const MOST_FACTS: usize = 500;

/// The last fact of a way.
pub(super) type Way = Option<usize>;

/// A name with the scope that declares it, and the dotted path below it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subject {
    pub scope: Option<usize>,
    pub name: Name,
    pub path: Name,
}

impl Subject {
    /// A fact about this says that the way is never taken with this version.
    fn of_way() -> Self {
        Self { scope: None, name: Name::default(), path: Name::default() }
    }
}

struct Fact {
    subject: Subject,
    /// `None` takes back what was known.
    value: Option<Value>,
    /// Then nothing holds any longer of what is below it.
    is_assigned: bool,
    before: Way,
}

#[derive(Default)]
pub(super) struct Facts(Vec<Fact>);

impl Facts {
    /// Greater than each fact so far.
    pub fn next(&self) -> usize {
        self.0.len()
    }

    fn along(&self, way: Way) -> impl Iterator<Item = (usize, &Fact)> {
        std::iter::successors(way, |at| self.0[*at].before).take(MOST_FACTS).map(|at| (at, &self.0[at]))
    }

    fn latest(&self, way: Way, Subject { scope, name, path }: &Subject) -> Option<(usize, &Value)> {
        let is_above = |other: &Name| other.is_empty() || ancestors(path).any(|it| it == other.as_str());
        let (at, fact) = self.along(way).find(|(_, Fact { subject, is_assigned, .. })| {
            (&subject.scope, &subject.name) == (scope, name)
                && (subject.path == *path || (*is_assigned && is_above(&subject.path)))
        })?;
        fact.value.as_ref().filter(|_| fact.subject.path == *path).map(|value| (at, value))
    }

    pub fn get(&self, way: Way, subject: &Subject) -> Option<&Value> {
        Some(self.latest(way, subject)?.1)
    }

    pub fn add(&mut self, before: Way, subject: Subject, value: Option<Value>, is_assigned: bool) -> Way {
        self.0.push(Fact { subject, value, is_assigned, before });
        Some(self.0.len() - 1)
    }

    pub fn rule_out(&mut self, way: Way) -> Way {
        self.add(way, Subject::of_way(), Some(Value::Unknown), false)
    }

    pub fn is_ruled_out(&self, way: Way) -> bool {
        self.get(way, &Subject::of_way()).is_some()
    }

    /// The way on which this name has got another value.
    pub fn forget(&mut self, way: Way, scope: usize, name: &str) -> Way {
        let is_known =
            self.along(way).any(|(_, fact)| fact.subject.scope == Some(scope) && fact.subject.name == name);
        if is_known {
            self.add(
                way,
                Subject { scope: Some(scope), name: name.into(), path: Name::default() },
                None,
                true,
            )
        } else {
            way
        }
    }

    /// All that either way has come to know since `start`.
    pub fn gained(&self, start: Way, ways: [Way; 2]) -> BTreeMap<Subject, Vec<Value>> {
        let mut gained: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (_, fact) in ways
            .into_iter()
            .flat_map(|way| self.since(start, way))
            .filter(|(_, fact)| fact.value.is_some() && fact.subject != Subject::of_way())
        {
            gained.entry(fact.subject.clone()).or_default().extend(fact.value.clone());
        }
        gained
    }

    fn since(&self, start: Way, way: Way) -> impl Iterator<Item = (usize, &Fact)> {
        self.along(way).take_while(move |(at, _)| Some(*at) > start)
    }

    /// What holds where two ways from `start` meet. Facts below `parted` are those of the test that parted them, which
    /// together say nothing.
    pub fn join(&mut self, start: Way, ways: [Way; 2], parted: usize) -> Way {
        let added = ways.into_iter().flat_map(|way| self.since(start, way));
        let mut subjects: Vec<_> = added.map(|(_, fact)| (fact.subject.clone(), !fact.is_assigned)).collect();
        subjects.sort();
        subjects.dedup_by(|a, b| a.0 == b.0);
        subjects.into_iter().fold(start, |way, (subject, is_only_tested)| {
            let value = match ways.map(|way| self.latest(way, &subject)) {
                [Some((first, _)), Some((second, _))] if first.max(second) < parted && is_only_tested => {
                    return way;
                }
                [Some((_, first)), Some((_, second))] => Some(Value::either([first.clone(), second.clone()])),
                _ if is_only_tested => return way,
                _ => None,
            };
            self.add(way, subject, value, !is_only_tested)
        })
    }
}
