//! Follows both ways from a test, and joins what they leave of each name.

use std::collections::BTreeMap;

use super::facts::{Subject, Way};
use super::narrowing::{Outcomes, path_of};
use super::tracer::Tracer;
use super::value::Value;
use crate::lang::program::{Expr, Form, Stmt};
use crate::model::{Name, Type, join, last_segment};

/// How functions of unread packages are named that never return.
const FINAL_WORDS: [&str; 7] = ["abort", "exit", "fail", "fatal", "raise", "skip", "throw"];

/// Where one side has come to.
struct End {
    way: Way,
    has_left: bool,
    /// By scope and name: the value from before, and the one that this side gave it.
    assigned: BTreeMap<(usize, Name), [Value; 2]>,
}

impl<'a> Tracer<'a> {
    /// Statements that may not run.
    pub fn branch(&mut self, body: &'a [Stmt]) {
        let way = self.frame.way;
        self.either_way(way, Outcomes { holds: way, fails: way }, |tracer, holds| {
            tracer.run(if holds { body } else { &[] })
        });
    }

    pub fn choose<T>(&mut self, test: &'a Expr, side: impl FnMut(&mut Self, bool) -> T) -> [T; 2] {
        let (start, outcomes) = (self.frame.way, self.test(test).1);
        self.either_way(start, outcomes, side)
    }

    /// `a && b` and `a || b` as values.
    pub fn short_circuit(&mut self, expr: &'a Expr) -> Value {
        let (start, (value, outcomes)) = (self.frame.way, self.test(expr));
        self.either_way(start, outcomes, |_, _| ());
        value
    }

    fn either_way<T>(
        &mut self,
        start: Way,
        outcomes: Outcomes,
        mut side: impl FnMut(&mut Self, bool) -> T,
    ) -> [T; 2] {
        let (parted, had_left) = (self.facts.next(), self.frame.has_left);
        let [(first, one), (second, other)] = [(outcomes.holds, true), (outcomes.fails, false)]
            .map(|(way, holds)| self.side(way, |tracer| side(tracer, holds)));
        self.frame.has_left = had_left || (one.has_left && other.has_left);
        self.frame.way = match (one.has_left, other.has_left) {
            (true, false) => other.way,
            (false, true) => one.way,
            _ => self.facts.join(start, [one.way, other.way], parted),
        };
        let names: BTreeMap<_, _> =
            one.assigned.iter().chain(&other.assigned).map(|(key, [earlier, _])| (key, earlier)).collect();
        for (key @ (scope, name), earlier) in names {
            let subject = Subject { scope: Some(*scope), name: name.clone(), path: Name::default() };
            // A side that has left may only have left a loop, so what it assigned still counts.
            let values = [&one, &other].into_iter().filter_map(|end| {
                let own =
                    end.assigned.get(key).map(|[_, later]| later).or((!end.has_left).then_some(earlier))?;
                Some(self.facts.get(end.way, &subject).unwrap_or(own).clone())
            });
            let value = Value::either(values.collect::<Vec<_>>());
            self.bind(*scope, name, value);
        }
        [first, second]
    }

    /// Runs one side, and takes back what it assigns.
    fn side<T>(&mut self, way: Way, work: impl FnOnce(&mut Self) -> T) -> (T, End) {
        let start = self.frame.overwritten.len();
        (self.frame.way, self.frame.has_left) = (way, false);
        self.frame.branches += 1;
        let done = work(self);
        self.frame.branches -= 1;
        let mut assigned = BTreeMap::new();
        for (scope, name, earlier) in self.frame.overwritten.split_off(start) {
            let names = &mut self.scopes[scope].names;
            assigned.entry((scope, name.clone())).or_insert_with(|| {
                let later = names.insert(name, earlier.clone());
                [earlier, later.unwrap_or(Value::Unknown)]
            });
        }
        (done, End { way: self.frame.way, has_left: self.frame.has_left, assigned })
    }

    /// A call that stands alone may be one that never returns.
    pub fn note_final_call(&mut self, call: &Expr, result: &Value) {
        let name = if let Form::Call { callee, .. } = &call.form { path_of(callee) } else { None };
        let name =
            name.map(|(name, path)| last_segment(&join(name, &path)).to_lowercase()).unwrap_or_default();
        self.frame.has_left |= result.stated_type() == Some(&Type::NEVER)
            || (result.is_unknown() && FINAL_WORDS.iter().any(|word| name.contains(word)));
    }
}
