//! What tests and assignments have shown of names and of the members below them, along each way through a function.
//!
//! Each fact points to the one before it, so a way is just its last fact. Branches share their start, and a closure keeps
//! what was known where it was written.

use std::collections::BTreeMap;

use super::value::Value;
use crate::lang::program::Exit;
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

/// The ways that lead on from a test.
#[derive(Clone, Copy)]
pub(super) struct Outcomes {
    pub holds: Way,
    pub fails: Way,
}

impl Outcomes {
    pub fn swapped(self) -> Self {
        Self { holds: self.fails, fails: self.holds }
    }
}

/// By scope and name.
pub(super) type Values = BTreeMap<(usize, Name), Value>;

/// Where one way has come to.
pub(super) struct End {
    pub way: Way,
    pub assigned: Values,
    /// False if it is taken only with another version, or with no value at all.
    pub is_taken: bool,
}

/// A loop, one turn of it or a switch that is running.
pub(super) struct Block {
    pub exit: Exit,
    /// How much had been overwritten when it started.
    pub start: usize,
    pub ends: Vec<End>,
}

/// A fact about a way itself.
#[derive(Clone, Copy)]
pub(super) enum Remark {
    /// It is taken only with another version of the package.
    OtherVersion,
    /// No value is left for it.
    Impossible,
    /// Whether one is, is not known.
    Doubtful,
}

impl Remark {
    fn subject(self) -> Subject {
        Subject { scope: None, name: Name::default(), path: format!("{}", self as u8).into() }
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

    pub fn get_since(&self, start: Way, way: Way, subject: &Subject) -> Option<&Value> {
        Some(self.latest(way, subject).filter(|(at, _)| Some(*at) > start)?.1)
    }

    pub fn add(&mut self, before: Way, subject: Subject, value: Option<Value>, is_assigned: bool) -> Way {
        self.0.push(Fact { subject, value, is_assigned, before });
        Some(self.0.len() - 1)
    }

    pub fn remark(&mut self, way: Way, remark: Remark) -> Way {
        self.add(way, remark.subject(), Some(Value::Unknown), false)
    }

    pub fn has_remark(&self, way: Way, remark: Remark) -> bool {
        way.is_some() && self.get(way, &remark.subject()).is_some()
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

    /// Adds to each side what an earlier test, which started from `start`, showed there.
    pub fn replay(&mut self, known: Outcomes, start: Way, earlier: Outcomes) -> Outcomes {
        let [holds, fails] = [(known.holds, earlier.holds), (known.fails, earlier.fails)]
            .map(|(way, shown)| self.copy(way, start, shown, |subject| Some(subject.clone())));
        Outcomes { holds, fails }
    }

    /// Lets what is known below one subject hold below a name that stands for it.
    pub fn alias(&mut self, way: Way, of: &Subject, scope: usize, name: &Name) -> Way {
        self.copy(way, None, way, |subject| {
            let path = if of.path.is_empty() {
                Some(subject.path.as_str())
            } else {
                subject.path.strip_prefix(of.path.as_str())?.strip_prefix('.')
            }?;
            let is_below = (&subject.scope, &subject.name) == (&of.scope, &of.name) && !path.is_empty();
            is_below.then(|| Subject { scope: Some(scope), name: name.clone(), path: path.into() })
        })
    }

    fn copy(&mut self, to: Way, start: Way, from: Way, renamed: impl Fn(&Subject) -> Option<Subject>) -> Way {
        let still = self
            .since(start, from)
            .filter_map(|(_, fact)| Some((renamed(&fact.subject)?, self.get(from, &fact.subject)?.clone())));
        still
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .fold(to, |way, (subject, value)| self.add(way, subject, Some(value), false))
    }

    fn since(&self, start: Way, way: Way) -> impl Iterator<Item = (usize, &Fact)> {
        self.along(way).take_while(move |(at, _)| Some(*at) > start)
    }

    /// What holds where ways from `start` meet. Facts below `parted` are those of the test that parted them, which together
    /// say nothing.
    pub fn join(&mut self, start: Way, ways: &[Way], parted: usize) -> Way {
        if let [only] = ways {
            return *only;
        }
        let added = ways.iter().flat_map(|way| self.since(start, *way));
        let mut subjects: Vec<_> = added.map(|(_, fact)| (fact.subject.clone(), !fact.is_assigned)).collect();
        subjects.sort();
        subjects.dedup_by(|a, b| a.0 == b.0);
        subjects.into_iter().fold(start, |way, (subject, is_only_tested)| {
            let value = match ways.iter().map(|way| self.latest(*way, &subject)).collect::<Option<Vec<_>>>() {
                Some(all) if is_only_tested && all.iter().all(|(at, _)| *at < parted) => return way,
                None if is_only_tested => return way,
                all => all.map(|all| Value::rejoined(all.into_iter().map(|(_, value)| value.clone()))),
            };
            self.add(way, subject, value, !is_only_tested)
        })
    }
}
