//! Follows each way from a test or out of a loop, and joins what they leave of each name.

use super::facts::{Block, End, Outcomes, Remark, Subject, Values, Way};
use super::narrowing::called_name;
use super::tracer::Tracer;
use super::value::Value;
use crate::lang::program::{Exit, Expr, Stmt};
use crate::model::{Name, Type, last_segment};

/// How functions of unread packages are named that never return.
const FINAL_NAMES: [&str; 7] = ["_exit", "abort", "exit", "fail", "fatal", "skip", "skiptest"];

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

    /// A test whose outcome is a value, and leads nowhere for now.
    pub fn test_as_value(&mut self, expr: &'a Expr) -> (Value, Outcomes) {
        let (start, (value, outcomes)) = (self.frame.way, self.test(expr));
        self.frame.way = self.facts.join(start, &[outcomes.holds, outcomes.fails], self.facts.next());
        (value, outcomes)
    }

    fn either_way<T>(
        &mut self,
        start: Way,
        outcomes: Outcomes,
        mut side: impl FnMut(&mut Self, bool) -> T,
    ) -> [T; 2] {
        let (parted, had_left, mut ends) = (self.facts.next(), self.frame.has_left, Vec::new());
        let done = [(outcomes.holds, true), (outcomes.fails, false)]
            .map(|(way, holds)| self.apart(way, &mut ends, |tracer| side(tracer, holds)));
        self.meet_again(start, ends, parted, had_left);
        done
    }

    pub fn block(&mut self, exit: Exit, body: &'a [Stmt]) {
        let (start, parted, had_left, mut ends) =
            (self.frame.way, self.facts.next(), self.frame.has_left, Vec::new());
        self.frame.blocks.push(Block { exit, start: self.frame.overwritten.len(), ends: Vec::new() });
        self.apart(start, &mut ends, |tracer| tracer.run(body));
        ends.extend(self.frame.blocks.pop().into_iter().flat_map(|block| block.ends));
        self.meet_again(start, ends, parted, had_left);
    }

    /// Goes on after the nearest block that is left in this way.
    pub fn exit(&mut self, exit: Exit) {
        if let Some(block) = self.frame.blocks.iter().rposition(|it| it.exit == exit) {
            let end = self.end_since(self.frame.blocks[block].start);
            self.frame.blocks[block].ends.extend(end);
        }
        self.frame.has_left = true;
    }

    /// `None` for a way that does not come this far.
    fn end_since(&self, start: usize) -> Option<End> {
        let Self { frame, facts, scopes, .. } = self;
        let is_taken =
            [Remark::Impossible, Remark::OtherVersion].iter().all(|it| !facts.has_remark(frame.way, *it));
        let assigned = frame.overwritten.iter().skip(start).filter_map(|(scope, name, _)| {
            Some(((*scope, name.clone()), scopes[*scope].names.get(name)?.clone()))
        });
        (!frame.has_left).then(|| End { way: frame.way, assigned: assigned.collect(), is_taken })
    }

    /// Follows one way, adds its end to the others, and takes back what it assigns.
    fn apart<T>(&mut self, way: Way, ends: &mut Vec<End>, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.frame.overwritten.len();
        (self.frame.way, self.frame.has_left) = (way, false);
        self.frame.branches += 1;
        let done = work(self);
        self.frame.branches -= 1;
        ends.extend(self.end_since(start));
        for (scope, name, earlier) in self.frame.overwritten.split_off(start).into_iter().rev() {
            // What a function gives a name outside it stays, though the function has returned.
            let stays = self.frame.has_left && scope < self.frame.base;
            let later = self.scopes[scope].names.get(&name).filter(|_| stays).cloned();
            self.scopes[scope].names.insert(name, Value::either([earlier].into_iter().chain(later)));
        }
        done
    }

    fn meet_again(&mut self, start: Way, mut ends: Vec<End>, parted: usize, had_left: bool) {
        let is_any_taken = ends.iter().any(|end| end.is_taken);
        ends.retain(|end| end.is_taken == is_any_taken);
        self.frame.has_left = had_left || ends.is_empty();
        let way = self.facts.join(start, &ends.iter().map(|end| end.way).collect::<Vec<_>>(), parted);
        let joined = ends.iter().flat_map(|end| end.assigned.keys()).map(|key @ (scope, name)| {
            let subject = Subject { scope: Some(*scope), name: name.clone(), path: Name::default() };
            let at_end = |end: &End| {
                self.facts
                    .get(end.way, &subject)
                    .or(end.assigned.get(key))
                    .or(self.scopes[*scope].names.get(name))
                    .cloned()
            };
            (key.clone(), Value::either(ends.iter().filter_map(at_end)))
        });
        let joined: Values = joined.collect();
        for ((scope, name), value) in joined {
            self.overwrite(scope, &name, value);
        }
        self.frame.way = way;
    }

    /// A call that stands alone may be one that never returns.
    pub fn note_final_call(&mut self, call: &Expr, result: &Value) {
        let path = called_name(call);
        let is_named_so = FINAL_NAMES.contains(&last_segment(&path))
            || path.ends_with("parser.error")
            || *result == Value::Foreign("argparse.ArgumentParser.().error.()".into());
        self.frame.has_left |=
            result.stated_type() == Some(&Type::NEVER) || (result.is_unknown() && is_named_so);
    }
}
