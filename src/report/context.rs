//! Takes a change, and looks up in both surfaces what a reader needs to place it: the paths that reach it, and its
//! declaration.

use rustc_hash::FxHashMap;

use super::excerpt;
use super::paths::{Paths, paths_to};
use crate::compare::{Category, Change, Matching};
use crate::model::{Both, Kind, Name, Side, Version, display_name};

#[derive(Debug, Default)]
pub(crate) struct Context {
    /// In the old version, unless nothing reaches it there.
    pub paths: Paths,
    /// The same in the new version, where a rename makes them differ.
    pub new_paths: Vec<String>,
    /// What each version declares.
    pub excerpts: [Option<String>; 2],
}

pub(super) struct ContextFinder<'a> {
    matching: &'a Matching<'a>,
    quotes_declarations: bool,
    /// The changes to one symbol share its paths.
    paths: FxHashMap<(Version, usize), Paths>,
}

impl<'a> ContextFinder<'a> {
    pub fn new(matching: &'a Matching<'a>, quotes_declarations: bool) -> Self {
        Self { matching, quotes_declarations, paths: FxHashMap::default() }
    }

    pub fn context(&mut self, change: &Change) -> Context {
        let (subject, surfaces) = (&change.subject, self.matching.surfaces);
        let positions = Both::from_fn(|version| {
            surfaces.get(version).position_by_id((*subject.declarations.get(version))?)
        });
        let symbols =
            Both::from_fn(|version| Some(&surfaces.get(version).symbols[(*positions.get(version))?]));
        let Some((symbol, name)) = symbols.old.or(symbols.new).zip(subject.symbol.as_deref()) else {
            return Context::default();
        };
        let own_name = display_name(&symbol.name);
        let old_member = subject.member.as_deref();
        let members = Both {
            old: old_member,
            new: old_member.map(|old| change.kind.rename().map_or(old, |(new, _)| new)),
        };
        // A parameter, or a key of an inline type, is shown by the member that holds it.
        let holder = name.strip_prefix(own_name).and_then(|rest| rest.strip_prefix('.')?.split('.').next());
        let excerpts = [Version::Old, Version::New].map(|version| {
            let symbol = symbols.get(version).filter(|_| self.quotes_declarations)?;
            Some(excerpt::write(symbol, holder.or(*members.get(version)), subject.spell))
        });

        let lost_one_name = change.is(Category::Removed) && old_member.is_none() && symbols.new.is_some();
        let is_own_name = name == if lost_one_name { &symbol.name } else { own_name };
        let is_of_provider =
            subject.kind.is_pulumi() || (self.matching.graphs.old.is_generated && subject.kind == Kind::Enum);
        if !is_own_name && !is_of_provider {
            let paths = Paths::of(vec![subject.name().into()], Some(Name::from(own_name)));
            return Context { paths, new_paths: Vec::new(), excerpts };
        }
        let Both { old, new } = Both::from_fn(|version| {
            positions
                .get(version)
                .map(|at| self.paths(version, at, *members.get(version)))
                .unwrap_or_default()
        });
        if old.listed.is_empty() {
            return Context { paths: new, new_paths: Vec::new(), excerpts };
        }
        Context {
            new_paths: new.listed.into_iter().filter(|path| !old.listed.contains(path)).collect(),
            paths: old,
            excerpts,
        }
    }

    fn paths(&mut self, version: Version, at: usize, member: Option<&str>) -> Paths {
        let graph = self.matching.graphs.get(version);
        let mut paths = self
            .paths
            .entry((version, at))
            .or_insert_with(|| paths_to(graph, at, self.quotes_declarations))
            .clone();
        // An enum's value is no step of a path.
        if let Some(member) = member.filter(|_| graph.surface.symbols[at].side != Side::Enum) {
            paths.listed.iter_mut().chain(&mut paths.rest).for_each(|path| path.extend([".", member]));
        }
        paths
    }
}
