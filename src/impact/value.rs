//! What is known of a value in the user's program.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::lang::program::Span;
use crate::model::{Name, Primitive, Symbol, Type};

/// Beyond this many, the further things that a value may be count as unknown.
const MOST_ARMS: usize = 32;
const MOST_ENTRIES: usize = 10_000;
const RECENT_ENTRIES: usize = 200;

/// The step of a foreign name that stands for what a call gives.
pub(super) const RESULT: &str = "()";

/// Starts the foreign name of what comes of a name that is gone.
const LOST: &str = "%lost";

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    pub file: usize,
    pub span: Span,
}

impl Site {
    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.span.start <= other.span.start && other.span.end <= self.span.end
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Unknown,
    /// An argument from a caller that is not in the program. Its declared type is all there is to it.
    Outside,
    Plain(Type),
    /// A builtin, or something of another package, by its dotted name.
    Foreign(Name),
    /// A Python module of the program, by its path without an ending.
    Module(PathBuf),
    /// A module, class or function of the SDK, as it is written after the package's name.
    Path(Name),
    Typed(Rc<Typed>),
    /// A Pulumi Output.
    Output(Rc<Value>),
    /// One of the tracer's containers.
    Container(usize),
    /// One of the tracer's closures.
    Function(usize),
    /// Flat. Without arms, it is nothing yet.
    Either(Rc<[Value]>),
}

impl Value {
    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let mut arms = Vec::new();
        for value in values {
            // The arms of one value differ already.
            if arms.is_empty() {
                arms.extend_from_slice(value.arms());
                continue;
            }
            for arm in value.arms() {
                let arm = if arms.len() < MOST_ARMS { arm } else { &Self::Unknown };
                arms.extend((!arms.contains(arm)).then(|| arm.clone()));
            }
        }
        if arms.len() == 1 { arms.remove(0) } else { Self::Either(arms.into()) }
    }

    /// With only those of its arms.
    pub fn only(&self, is_kept: impl Fn(&Self) -> bool) -> Self {
        let mut arms: Vec<_> = self.arms().iter().filter(|arm| is_kept(arm)).cloned().collect();
        if arms.len() == 1 { arms.remove(0) } else { Self::Either(arms.into()) }
    }

    /// As `either`, where the parts of one value that a test had sorted come together again.
    pub fn rejoined(values: impl IntoIterator<Item = Self>) -> Self {
        let mut arms: Vec<Self> = Vec::new();
        for arm in Self::either(values).arms() {
            let is_of_one = |it: &&mut Self| {
                it.as_typed()
                    .zip(arm.as_typed())
                    .is_some_and(|(a, b)| *a == Typed { ty: a.ty.clone(), ..b.clone() })
            };
            match (arms.iter_mut().find(is_of_one), arm) {
                (Some(Self::Typed(earlier)), Self::Typed(later)) => {
                    Rc::make_mut(earlier).ty = Type::either([earlier.ty.clone(), later.ty.clone()])
                }
                _ => arms.push(arm.clone()),
            }
        }
        Self::either(arms)
    }

    pub fn some(primitive: Primitive) -> Self {
        Self::Plain(Type::Primitive(primitive))
    }

    pub fn lost() -> Self {
        Self::Foreign(LOST.into())
    }

    /// Whether it comes of a name that is gone. One such arm is enough, as with `any`.
    pub fn is_lost(&self) -> bool {
        self.arms().iter().any(|arm| matches!(arm, Self::Foreign(name) if name.starts_with(LOST)))
    }

    pub fn arms(&self) -> &[Self] {
        if let Self::Either(arms) = self { arms } else { std::slice::from_ref(self) }
    }

    pub fn lifted(&self) -> Self {
        Self::Output(self.unlifted().into())
    }

    pub fn unlifted(&self) -> Self {
        if !self.arms().iter().any(|arm| matches!(arm, Self::Output(_))) {
            return self.clone();
        }
        Self::either(
            self.arms()
                .iter()
                .map(|arm| if let Self::Output(inner) = arm { (**inner).clone() } else { arm.clone() }),
        )
    }

    /// As it is where no checker knows of it.
    pub fn unseen(&self) -> Self {
        Self::either(self.arms().iter().map(|arm| match arm {
            Self::Typed(typed) => {
                Self::Typed(Typed { is_unseen: true, is_narrowed: true, ..Typed::clone(typed) }.into())
            }
            other => other.clone(),
        }))
    }

    pub fn has_stated_type(&self) -> bool {
        self.arms().iter().any(|arm| arm.stated_type().is_some())
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Plain(ty) if ty.is_absence())
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Outside | Self::Foreign(_))
    }

    pub fn as_string(&self) -> Option<Name> {
        if let Self::Plain(ty) = self { ty.as_string() } else { None }
    }

    pub fn as_typed(&self) -> Option<&Typed> {
        if let Self::Typed(typed) = self { Some(typed) } else { None }
    }

    pub fn as_container(&self) -> Option<usize> {
        if let Self::Container(container) = self { Some(*container) } else { None }
    }

    /// Its type, if that is all there is to it.
    pub fn stated_type(&self) -> Option<&Type> {
        match self {
            Self::Plain(ty) => Some(ty),
            Self::Typed(typed) => Some(&typed.ty),
            _ => None,
        }
    }
}

/// A value, or a place for one, that has a type of the package.
#[derive(Clone, PartialEq)]
pub(super) struct Typed {
    pub ty: Type,
    /// The symbols under which findings tell of its members, if its type has no name.
    pub names: Vec<Name>,
    /// True for `Partial<T>` and the like, which may lack what `T` requires.
    pub is_partial: bool,
    /// Whether the program may have ruled out some of its arms.
    pub is_narrowed: bool,
    /// Whether no checker knows of it, as it came through a parameter without a type or out of one of several lists.
    pub is_unseen: bool,
    /// The findings that made its type what it is.
    pub causes: Vec<usize>,
}

impl Typed {
    pub fn new(ty: Type, names: Vec<Name>) -> Self {
        Self { ty, names, is_partial: false, is_narrowed: false, is_unseen: false, causes: Vec::new() }
    }

    pub fn instance(symbol: &Symbol) -> Self {
        Self::new(Type::Named(symbol.reference()), Vec::new())
    }

    pub fn part(&self, ty: &Type) -> Self {
        Self {
            causes: self.causes.clone(),
            is_unseen: self.is_unseen,
            ..Self::new(ty.clone(), self.names.clone())
        }
    }
}

/// A use, and the finding that it may be touched by.
pub(super) type Hit = (Site, usize);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    List,
    Object,
    /// Stands for its instances too.
    Class,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Position,
    Name(Name),
    Computed,
    /// Its value holds further elements, which could not be listed.
    Elements,
    /// The same for keys.
    Entries,
    /// An example of a type argument. These come last.
    Type,
    /// Marks a call with `new`, and has no value.
    New,
}

/// An element, a property or an argument.
#[derive(Clone)]
pub(super) struct Entry {
    pub key: Key,
    pub value: Value,
    pub key_at: Site,
    pub value_at: Site,
    /// What put it into its container: itself, or a spread.
    pub through: Site,
    pub is_blamed_at_key: bool,
    /// False for what the package or the language passes.
    pub is_written: bool,
}

impl Entry {
    pub fn new(key: Key, value: Value, at: Site) -> Self {
        Self { key, value, key_at: at, value_at: at, through: at, is_blamed_at_key: false, is_written: false }
    }

    /// Where a value that does not fit is reported: at its key, if it starts on a later line.
    pub fn blamed(&self) -> Site {
        if self.is_blamed_at_key { self.key_at } else { self.value_at }
    }

    pub fn name(&self) -> Option<&str> {
        if let Key::Name(name) = &self.key { Some(name) } else { None }
    }
}

/// A list, dict, object or class that the program builds.
#[derive(Clone)]
pub(super) struct Container {
    pub sort: Sort,
    pub entries: Vec<Entry>,
    pub at: Site,
    /// Whether it stands for any value of a type of the program's.
    pub is_example: bool,
    /// The standard type that an example is of, where that is not a plain list or map.
    pub kind: Option<Name>,
    /// Examples of what a class extends.
    pub bases: Vec<Value>,
    /// How many of its entries the body of a class gave it, once that has run.
    pub body: Option<usize>,
    /// The example of the type that it was declared with.
    pub declared_as: Option<usize>,
    /// For an example of a map, one of its keys.
    pub keys: Option<Value>,
    /// For a class, an example of each member that was declared with a type.
    pub annotations: FxHashMap<Name, Value>,
}

impl Container {
    pub fn new(sort: Sort, entries: Vec<Entry>, at: Site) -> Self {
        let (kind, bases, body, declared_as, keys, annotations) = Default::default();
        Self { sort, entries, at, is_example: false, kind, bases, body, declared_as, keys, annotations }
    }

    pub fn declared(&self) -> &[Entry] {
        self.entries.get(..self.body.unwrap_or_default()).unwrap_or_default()
    }

    /// One of its entries, as part of the value that is passed. The parts of an example are not written anywhere.
    pub fn placed(&self, entry: &Entry, whole: &Entry) -> Entry {
        if self.is_example {
            Entry::new(entry.key.clone(), entry.value.clone(), whole.blamed())
        } else {
            entry.clone()
        }
    }

    /// What one place of the program adds time and again, as a function does at each call, is one entry.
    pub fn push(&mut self, entry: Entry) {
        let is_repeated = |earlier: &&mut Entry| earlier.key_at == entry.key_at && earlier.key == entry.key;
        if let Some(earlier) = self.entries.iter_mut().rev().take(RECENT_ENTRIES).find(is_repeated) {
            earlier.value = Value::either([earlier.value.clone(), entry.value]);
            return;
        }
        self.append(entry);
    }

    pub fn has_recently(&self, entry: &Entry) -> bool {
        let mut recent = self.entries.iter().rev().take(RECENT_ENTRIES);
        recent.any(|own| (own.key_at, &own.key, &own.value) == (entry.key_at, &entry.key, &entry.value))
    }

    pub fn append(&mut self, entry: Entry) {
        match self.entries.len() {
            0..MOST_ENTRIES => self.entries.push(entry),
            MOST_ENTRIES => self.entries.push(Entry::new(Key::Entries, Value::Unknown, self.at)),
            _ => {}
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.entries.retain(|entry| entry.name() != Some(name));
    }
}

/// The argument at this position, unless a spread comes before it.
pub(super) fn nth(entries: &[Entry], position: usize) -> Option<&Entry> {
    entries.iter().take_while(|entry| entry.key == Key::Position).nth(position)
}

pub(super) fn named<'e>(entries: &'e [Entry], name: &str) -> Option<&'e Entry> {
    entries.iter().rfind(|entry| entry.name() == Some(name))
}
