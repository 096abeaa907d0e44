//! The state of one walk through a program: its scopes and containers, and the hits so far.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Effects, effects};
use super::file::File;
use super::modules;
use super::report::Verdict;
use super::sdk::{Row, Sdk};
use super::value::{Container, Entry, Hit, Key, Site, Sort, Value};
use crate::lang::Frontend;
use crate::lang::program::{Function, Span};
use crate::model::Name;

/// For one statement at the top of a file. Calls can multiply at each level, and so can containers.
const STEPS_FOR_CALLS: usize = 30_000;
/// In a program that has used this many in all, each further statement gets only a few.
const STEPS_FOR_ALL_CALLS: usize = 3_000_000;
const FEW_STEPS: usize = 300;
const MOST_STEPS: usize = 1_000_000;
/// Of calls and containers within each other.
const DEEPEST: usize = 128;

#[derive(Default)]
pub(super) struct Trace {
    pub hits: BTreeMap<Hit, Verdict>,
    pub is_imported: bool,
    /// The files in which the steps ran out.
    pub abandoned: BTreeSet<usize>,
}

#[derive(Default)]
pub(super) struct Scope {
    pub outer: Option<usize>,
    pub names: FxHashMap<Name, Value>,
    /// The modules of Python's star imports.
    pub stars: Vec<Value>,
}

/// One run of a file or a function.
#[derive(Default)]
pub(super) struct Frame {
    pub file: usize,
    pub scope: usize,
    /// The scope that it started with.
    pub base: usize,
    pub branches: usize,
    /// What the open branches have overwritten, by scope and name.
    pub overwritten: Vec<(usize, Name, Value)>,
    pub results: Vec<Value>,
    /// Where the outermost call or literal mentions the value that is being passed to the SDK.
    pub passed_at: Option<Site>,
}

#[derive(Clone, Copy)]
pub(super) struct Closure<'a> {
    pub function: &'a Function,
    pub at: Site,
    pub scope: usize,
}

pub(super) struct Tracer<'a> {
    pub sdk: &'a Sdk<'a>,
    pub files: &'a [File],
    pub modules: modules::Modules<'a>,
    pub scopes: Vec<Scope>,
    pub containers: Vec<Container>,
    pub closures: Vec<Closure<'a>>,
    /// The functions that are running, and all that have.
    pub running: Vec<Site>,
    pub called: BTreeSet<Site>,
    /// The functions of which some call was not followed.
    pub postponed: BTreeSet<Site>,
    pub frame: Frame,
    /// The findings whose outputs the running functions have tested for absence.
    pub tested: Vec<usize>,
    /// Each read of an output whose type changed, and whether all that is done with it could be judged.
    pub reads: BTreeMap<Hit, Option<bool>>,
    /// The containers that are being passed.
    pub open: FxHashSet<usize>,
    pub steps: usize,
    earlier_steps: usize,
    depth: usize,
    pub trace: Trace,
}

impl<'a> Tracer<'a> {
    pub fn new(sdk: &'a Sdk<'a>, files: &'a [File], frontend: &'a dyn Frontend) -> Self {
        let (scopes, containers, closures, running, called, postponed, frame, tested, reads, open, trace) =
            Default::default();
        let modules = modules::Modules::new(files, frontend);
        Self {
            sdk,
            files,
            modules,
            scopes,
            containers,
            closures,
            running,
            called,
            postponed,
            frame,
            tested,
            reads,
            open,
            steps: 0,
            earlier_steps: 0,
            depth: 0,
            trace,
        }
    }

    pub fn trace(mut self) -> Trace {
        (0..self.files.len()).for_each(|file| _ = self.run_file(file));
        self.run_uncalled();
        for (read, is_judged) in std::mem::take(&mut self.reads) {
            if is_judged != Some(true) {
                self.hit(read, Verdict::Check);
            }
        }
        self.trace
    }

    pub fn site(&self, span: Span) -> Site {
        Site { file: self.frame.file, span }
    }

    /// A value that is written in one place and passed in another breaks both.
    pub fn hit(&mut self, (site, finding): Hit, verdict: Verdict) {
        let passed_at =
            self.frame.passed_at.filter(|outer| verdict == Verdict::Breaks && !outer.contains(site));
        for site in [site].into_iter().chain(passed_at) {
            let known = self.trace.hits.entry((site, finding)).or_insert(verdict);
            *known = verdict.max(*known);
        }
    }

    /// Notes a hit for each finding to which `verdict` gives one.
    pub fn hit_each(&mut self, at: Site, rows: &[Row], verdict: impl Fn(Effects) -> Option<Verdict>) {
        for &(finding, change) in rows {
            verdict(effects(change)).into_iter().for_each(|verdict| self.hit((at, finding), verdict));
        }
    }

    pub fn count_steps_anew(&mut self) {
        self.earlier_steps += std::mem::take(&mut self.steps);
    }

    pub fn is_short_of_steps(&self) -> bool {
        self.steps > (if self.earlier_steps < STEPS_FOR_ALL_CALLS { STEPS_FOR_CALLS } else { FEW_STEPS })
            || self.depth > DEEPEST / 2
    }

    /// Takes one step further in. `None` once the steps or the depth have run out.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth == DEEPEST {
            self.trace.abandoned.insert(self.frame.file);
            return None;
        }
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        Some(done)
    }

    pub fn new_scope(&mut self, outer: Option<usize>) -> usize {
        self.scopes.push(Scope { outer, ..Scope::default() });
        self.scopes.len() - 1
    }

    /// The current scope and those around it.
    pub fn visible_scopes(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.frame.scope), |&scope| self.scopes[scope].outer)
    }

    pub fn bind(&mut self, scope: usize, name: &str, value: Value) {
        if let Some(earlier) =
            self.scopes[scope].names.insert(name.into(), value).filter(|_| self.frame.branches > 0)
        {
            self.frame.overwritten.push((scope, name.into(), earlier));
        }
    }

    pub fn container(&mut self, sort: Sort, entries: Vec<Entry>, at: Site) -> Value {
        self.containers.push(Container { sort, entries, at });
        Value::Container(self.containers.len() - 1)
    }

    pub fn list(&mut self, elements: impl IntoIterator<Item = Value>, at: Site) -> Value {
        self.container(
            Sort::List,
            elements.into_iter().map(|value| Entry::new(Key::Position, value, at)).collect(),
            at,
        )
    }

    /// Adds an entry, and in place of a spread what that is known to hold.
    pub fn add(&self, to: &mut Container, entry: Entry) {
        if !matches!(entry.key, Key::Elements | Key::Entries) {
            entry.name().into_iter().for_each(|name| to.remove(name));
            return to.push(entry);
        }
        for arm in entry.value.arms().iter().filter(|arm| !matches!(arm, Value::Plain(_))) {
            let Value::Container(inner) = arm else {
                to.push(Entry { value: arm.clone(), ..entry.clone() });
                continue;
            };
            for spread in &self.containers[*inner].entries {
                to.push(Entry { through: entry.through, ..spread.clone() });
            }
        }
    }
}
