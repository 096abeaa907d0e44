//! The state of one walk through a program against one version: its scopes and containers, and what was found so far.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Row;
use super::effects::{Effects, effects};
use super::facts::{Block, Facts, Outcomes, Remark, Way};
use super::fault::{Fault, Faults};
use super::program::Program;
use super::report::Verdict;
use super::sdk::Sdk;
use super::value::{Container, Entry, Hit, Key, Site, Sort, Value};
use crate::lang::program::{Function, Span};
use crate::model::{Name, Version};

/// For one statement at the top of a file. Calls can multiply at each level, and so can containers.
const STEPS_FOR_CALLS: usize = 30_000;
/// In a program that has used this many in all, each further statement gets only a few.
const STEPS_FOR_ALL_CALLS: usize = 3_000_000;
const STEPS_FOR_TYPES: usize = 4 * STEPS_FOR_CALLS;
const FEW_STEPS: usize = 300;
const MOST_STEPS: usize = 1_000_000;
/// Of calls and containers within each other.
const DEEPEST: usize = 128;

#[derive(Default)]
pub(super) struct Trace {
    /// The uses that a finding touches, apart from what the version refuses.
    pub hits: BTreeMap<Hit, Verdict>,
    pub faults: Faults,
    /// The code that runs only with some versions, or only where another package is missing.
    pub versioned: BTreeSet<Site>,
    /// The files in which the steps ran out.
    pub abandoned: BTreeSet<usize>,
}

#[derive(Default)]
pub(super) struct Scope {
    pub outer: Option<usize>,
    pub names: FxHashMap<Name, Value>,
    /// An example of the type of each name that was declared with one.
    pub annotations: FxHashMap<Name, Value>,
    /// For each name that holds the outcome of a test, the way to that test and those from it.
    pub tests: FxHashMap<Name, (Way, Outcomes)>,
    /// The modules of Python's star imports.
    pub stars: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Files {
    /// The scope of each that has started.
    pub scopes: FxHashMap<usize, usize>,
    /// The same from the turn before.
    pub earlier: FxHashMap<usize, usize>,
    pub running: FxHashSet<usize>,
    /// Whether one was imported while it ran.
    pub have_circle: bool,
}

/// One run of a file or a function.
#[derive(Default)]
pub(super) struct Frame {
    pub file: usize,
    pub scope: usize,
    /// The scope that it started with.
    pub base: usize,
    pub branches: usize,
    /// What tests have shown on the way here.
    pub way: Way,
    /// The way on which its function was written, if a checker forgets what that showed of members.
    pub written_on: Way,
    /// Whether this way has ended, as at a `return`.
    pub has_left: bool,
    pub blocks: Vec<Block>,
    /// Why the optional chain that is being followed may stop short, if it may.
    pub cut_short: Option<Vec<usize>>,
    /// What the open branches have overwritten, by scope and name.
    pub overwritten: Vec<(usize, Name, Value)>,
    pub results: Vec<Entry>,
    /// Where the outermost call or literal mentions the value that is being passed to the package.
    pub passed_at: Option<Site>,
}

#[derive(Clone, Copy)]
pub(super) struct Closure<'a> {
    pub function: &'a Function,
    pub at: Site,
    pub scope: usize,
    pub way: Way,
}

pub(super) struct Tracer<'a> {
    pub sdk: &'a Sdk<'a>,
    pub program: &'a Program,
    pub files: Files,
    /// Where each file first imports a module that is not there. Its later uses would only repeat that.
    pub lost_modules: FxHashMap<(usize, Name), Site>,
    pub scopes: Vec<Scope>,
    pub facts: Facts,
    pub containers: Vec<Container>,
    pub closures: Vec<Closure<'a>>,
    /// Those before it are of an earlier turn.
    pub first_closure: usize,
    /// The program's classes whose members are still to be held against those of their bases.
    pub heirs: Vec<usize>,
    /// The functions that are running, and all that have.
    pub running: Vec<Site>,
    pub called: BTreeSet<Site>,
    /// The functions of which some call was not followed.
    pub postponed: BTreeSet<Site>,
    pub frame: Frame,
    /// The containers that are being passed.
    pub open: FxHashSet<usize>,
    /// Within the outermost of those, each that was held against an example, with that and the place to blame. The nodes
    /// of a linked list lead to each other along exponentially many ways.
    pub conformed: BTreeSet<(usize, usize, Site)>,
    /// Those in which a part is being looked for.
    searched: FxHashSet<usize>,
    /// The faults of each open attempt, which may yet be dropped.
    pub held: Vec<Vec<Fault>>,
    /// Whether it only tries if a value fits, and so runs nothing.
    pub is_trying: bool,
    /// Whether the arguments are unknown only because a function runs once more, without a call.
    pub is_repeating: bool,
    /// Whether it only reads the types of a function whose body is left out.
    pub is_within_signature: bool,
    pub steps: usize,
    earlier_steps: usize,
    depth: usize,
    pub trace: Trace,
}

impl<'a> Tracer<'a> {
    pub fn new(sdk: &'a Sdk<'a>, program: &'a Program) -> Self {
        let (files, lost_modules, scopes, containers, closures, heirs, running, called) = Default::default();
        let (postponed, frame, open, held, is_trying, is_repeating, steps, earlier_steps, depth, trace) =
            Default::default();
        Self {
            sdk,
            program,
            files,
            lost_modules,
            scopes,
            facts: Facts::default(),
            containers,
            closures,
            first_closure: 0,
            heirs,
            running,
            called,
            postponed,
            frame,
            open,
            conformed: BTreeSet::new(),
            searched: FxHashSet::default(),
            held,
            is_trying,
            is_repeating,
            is_within_signature: false,
            steps,
            earlier_steps,
            depth,
            trace,
        }
    }

    pub fn trace(mut self, files: &BTreeSet<usize>) -> Trace {
        self.run_files(files);
        self.run_every_function(files);
        let mut trace = std::mem::take(&mut self.trace);
        trace.faults.retain(|fault| {
            fault
                .heir
                .zip(fault.member.as_ref())
                .is_none_or(|(class, name)| self.own_members(class, name).is_empty())
        });
        trace
    }

    pub fn start_again(&mut self) {
        (self.first_closure, self.earlier_steps) = (self.closures.len(), 0);
        self.heirs.clear();
    }

    pub fn site(&self, span: Span) -> Site {
        Site { file: self.frame.file, span }
    }

    /// Whether a checker wants a type for each name of this file.
    pub fn demands_types(&self, at: Site) -> bool {
        self.sdk.frontend.programs().demands_types(&self.program.files[at.file].found.path)
    }

    /// Notes what a finding does to a use. The program is written against the old version, so only that says which it uses.
    pub fn hit(&mut self, (site, finding): Hit, verdict: Verdict) {
        let is_doubt = matches!(verdict, Verdict::Check | Verdict::Unfollowed);
        if self.sdk.version == Version::New || self.is_trying || (is_doubt && !self.lists_doubts()) {
            return;
        }
        for site in [site].into_iter().chain(self.passed_apart(site).filter(|_| verdict == Verdict::Breaks)) {
            let known = self.trace.hits.entry((site, finding)).or_insert(verdict);
            *known = verdict.max(*known);
        }
    }

    pub fn lists_doubts(&self) -> bool {
        self.sdk.version == Version::Old && !self.is_trying && !self.is_repeating
    }

    /// Notes a hit for each finding to which `verdict` gives one.
    pub fn hit_each(&mut self, at: Site, rows: &[Row], verdict: impl Fn(Effects) -> Option<Verdict>) {
        for &(finding, change) in rows {
            verdict(effects(change)).into_iter().for_each(|verdict| self.hit((at, finding), verdict));
        }
    }

    /// For a name that the new version does not declare, and may have all the same: whether the diff knows better.
    /// Where that has its doubts too, the use is left to be checked.
    pub fn is_surely_gone(&mut self, rows: &[Row], at: Site) -> bool {
        let gone =
            rows.iter().filter(|(_, change)| effects(change).is_gone && self.sdk.version == Version::New);
        let (sure, unsure): (Vec<_>, Vec<_>) =
            gone.map(|row| row.0).partition(|&it| self.sdk.changes.is_breaking(it));
        if sure.is_empty() && self.held.is_empty() {
            self.trace.hits.extend(unsure.into_iter().map(|finding| ((at, finding), Verdict::Check)));
        }
        !sure.is_empty()
    }

    /// A value that is written in one place and passed in another breaks both.
    fn passed_apart(&self, site: Site) -> Option<Site> {
        self.frame.passed_at.filter(|outer| !outer.contains(site))
    }

    pub fn refuse(&mut self, mut fault: Fault) {
        if self.sdk.version == Version::New && self.facts.has_remark(self.frame.way, Remark::OtherVersion) {
            return;
        }
        fault.passed_at = fault.passed_at.or(self.passed_apart(fault.at));
        match self.held.last_mut() {
            Some(held) => held.push(fault),
            None => self.trace.faults.add(fault),
        }
    }

    /// Gives the faults that `work` finds, in place of noting them.
    pub fn holding<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Fault>) {
        self.held.push(Vec::new());
        (work(self), self.held.pop().unwrap_or_default())
    }

    /// How many faults passing some values would have.
    pub fn trying(&mut self, work: impl FnOnce(&mut Self)) -> usize {
        let outer = std::mem::replace(&mut self.is_trying, true);
        let faults = self.holding(work).1;
        self.is_trying = outer;
        faults.len()
    }

    pub fn count_steps_anew(&mut self) {
        self.earlier_steps += std::mem::take(&mut self.steps);
    }

    pub fn is_short_of_steps(&self) -> bool {
        self.steps > (if self.earlier_steps < STEPS_FOR_ALL_CALLS { STEPS_FOR_CALLS } else { FEW_STEPS })
            || self.depth > DEEPEST / 2
    }

    /// A generic type is worth more than a call, as nothing else tells what it stands for.
    pub fn has_steps_for_types(&self) -> bool {
        self.steps < STEPS_FOR_TYPES && self.earlier_steps < STEPS_FOR_ALL_CALLS && self.depth < DEEPEST / 2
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

    /// Looks for a part in what a container has taken over from others. That may be the container itself, which adds nothing.
    pub fn search(&mut self, container: usize, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.searched.insert(container) {
            return Value::either([]);
        }
        let found = self.deeper(work);
        self.searched.remove(&container);
        found.unwrap_or(Value::Unknown)
    }

    pub fn is_of_sort(&self, value: &Value, sort: Sort) -> bool {
        value.as_container().is_some_and(|it| self.containers[it].sort == sort)
    }

    pub fn new_scope(&mut self, outer: Option<usize>) -> usize {
        self.scopes.push(Scope { outer, ..Scope::default() });
        self.scopes.len() - 1
    }

    /// The current scope and those around it.
    pub fn visible_scopes(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.frame.scope), |&scope| self.scopes[scope].outer)
    }

    pub fn scope_of(&self, name: &str) -> Option<usize> {
        self.visible_scopes().find(|&scope| self.scopes[scope].names.contains_key(name))
    }

    pub fn bind(&mut self, scope: usize, name: &str, value: Value) {
        self.frame.way = self.facts.forget(self.frame.way, scope, name);
        self.scopes[scope].tests.remove(name);
        self.overwrite(scope, name, value);
    }

    /// The same without a word to the facts.
    pub fn overwrite(&mut self, scope: usize, name: &str, value: Value) {
        if let Some(earlier) =
            self.scopes[scope].names.insert(name.into(), value).filter(|_| self.frame.branches > 0)
        {
            self.frame.overwritten.push((scope, name.into(), earlier));
        }
    }

    pub fn container(&mut self, sort: Sort, entries: Vec<Entry>, at: Site) -> Value {
        self.containers.push(Container::new(sort, entries, at));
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
            return to.append(entry);
        }
        for arm in entry.value.arms().iter().filter(|arm| !matches!(arm, Value::Plain(_))) {
            // An example does not tell how many elements there are.
            let is_listed = |inner: &usize| {
                !(self.containers[*inner].is_example
                    && entry.key == Key::Elements
                    && self.containers[*inner].entries.len() < 2)
            };
            let Some(inner) = arm.as_container().filter(is_listed) else {
                to.append(Entry { value: arm.clone(), ..entry.clone() });
                continue;
            };
            for spread in &self.containers[inner].entries {
                // Objects that are made from each other would else double at each turn.
                if entry.key == Key::Elements || !to.has_recently(spread) {
                    to.append(Entry { through: entry.through, ..spread.clone() });
                }
            }
        }
    }
}
