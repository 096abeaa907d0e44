//! Takes the files of a package, and gives every path by which a program can reach each declaration.
//!
//! Public is what the roots of a package export, directly or through the modules and namespaces that they export.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::file_api::{ABSOLUTE, DEFAULT, FileApi, Served};
use super::resolve::{Place, Resolver, Trail};
use super::stars::shared_stars;
use crate::model::{
    ANY_NAME, ELSEWHERE, FOREIGN_STAR, Flaw, FlawKind, Item, Location, MOST_PATHS, Name, SharedStars, Side,
    Stability, Symbol, Symbols, Type, VALUE, Visibility, ancestors, copy_name, head_and_rest, join,
    last_segment,
};
use crate::types::standard;

/// A module that is exported under more names than this is known by the shortest ones.
const MOST_NAMES_OF_A_MODULE: usize = 32;
/// The same for names that are no API. Python's modules import each other freely, and each import is such a name.
const MOST_INCIDENTAL_NAMES: usize = 4;
/// Namespaces may export each other in circles.
const MOST_NAMESPACE_HOPS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Paths {
    /// The one to report comes first.
    pub public: SmallVec<[Name; 1]>,
    pub incidental: ThinVec<Name>,
}

pub(super) struct Names {
    /// By file and position.
    pub paths: Vec<Vec<Paths>>,
    /// For what is exported and not declared here.
    pub stand_ins: Symbols,
    pub flaws: Vec<Flaw>,
    /// The paths that are exported for use in types alone.
    pub type_only: Vec<Name>,
    /// The paths whose exports are marked.
    pub marked: FxHashMap<Name, Stability>,
    pub importable: FxHashMap<Name, Option<Name>>,
    pub shared_stars: Vec<SharedStars>,
    /// How many paths were come upon. Past `MOST_PATHS`, some are left out.
    pub count: usize,
}

/// A name that leads somewhere.
#[derive(Clone)]
struct Way {
    name: Name,
    is_incidental: bool,
    /// The modules that it passes through.
    route: Vec<usize>,
}

struct Namer<'a> {
    resolver: &'a Resolver<'a>,
    names: Names,
    /// For each file, the symbols that are inside another declaration, by the outermost.
    nested: Vec<FxHashMap<&'a str, Vec<(&'a str, usize)>>>,
    /// Modules whose exports are still to be named.
    pending: VecDeque<Way>,
    /// How many names lead to each file, the incidental ones apart.
    visits: FxHashMap<(usize, bool), usize>,
    has_type_only: bool,
    /// Whether the API has its paths, and those that are left are being added.
    is_past_api: bool,
    /// Further paths for types alone, which do not bear on a symbol's usual name: mostly the types that namespaces export.
    further_type_only: Vec<Name>,
    /// The Python modules that are public under their own names.
    roots: FxHashMap<usize, &'a Name>,
    /// The files whose stars `shared_stars` stands for.
    sharing: FxHashSet<usize>,
}

pub(super) fn public_names(resolver: &Resolver) -> Names {
    let plan = resolver.plan;
    let roots = || plan.roots.iter().filter_map(|(prefix, module)| Some((resolver.enter(module)?, prefix)));
    let paths = resolver.files.iter().map(|(_, api)| vec![Paths::default(); api.positions.len()]).collect();
    // Programs are followed by every path, and an audit joins a provider's SDKs by theirs.
    let may_share = plan.all_modules.is_empty() && !plan.is_generated;
    let (shared_stars, sharing) = shared_stars(resolver, &roots().filter(|_| may_share).collect::<Vec<_>>());
    let mut namer = Namer {
        sharing,
        is_past_api: false,
        resolver,
        names: Names {
            paths,
            stand_ins: Symbols::default(),
            flaws: Vec::new(),
            type_only: Vec::new(),
            marked: FxHashMap::default(),
            importable: FxHashMap::default(),
            shared_stars,
            count: 0,
        },
        nested: resolver.files.iter().map(|(_, api)| nested_by_head(api)).collect(),
        pending: roots()
            .map(|(file_id, prefix)| Way { name: prefix.clone(), is_incidental: false, route: vec![file_id] })
            .collect(),
        has_type_only: resolver
            .files
            .iter()
            .any(|(_, api)| !api.type_only.exports.is_empty() || !api.type_only.stars.is_empty()),
        further_type_only: Vec::new(),
        visits: FxHashMap::default(),
        roots: roots().filter(|_| resolver.rules.submodules_are_attributes && !plan.is_generated).collect(),
    };
    while let Some(way) = namer.pending.pop_front() {
        namer.module(&way);
    }
    namer.is_past_api = true;
    let all = plan.all_modules.iter().filter_map(|(prefix, module)| Some((resolver.find(module)?, prefix)));
    let prefixes: FxHashMap<_, _> = all.clone().collect();
    all.for_each(|(file_id, prefix)| namer.all_names(file_id, prefix, &prefixes));
    let mut names = namer.names;
    let type_only: FxHashSet<_> = names.type_only.iter().map(Name::as_str).collect();
    for (paths, (_, api)) in names.paths.iter_mut().zip(resolver.files) {
        let declared: FxHashSet<_> =
            api.positions.keys().filter(|_| !plan.is_generated).map(|name| last_segment(name)).collect();
        for Paths { public, incidental } in
            paths.iter_mut().filter(|paths| paths.public.len() + paths.incidental.len() > 1)
        {
            public.sort_by_cached_key(|path| {
                // A generated TypeScript enum is exported from its module too, but `types.enums` is where types name it.
                let is_usual = plan.is_generated && path.starts_with("types.");
                let is_default = path.split('.').any(|part| part == DEFAULT);
                let length = if plan.is_generated { 0 } else { path.len() };
                (
                    !is_usual,
                    !type_only.is_empty() && ancestors(path).any(|outer| type_only.contains(outer)),
                    path.matches('.').count(),
                    is_default,
                    !declared.contains(last_segment(path)),
                    length,
                    path.clone(),
                )
            });
            public.dedup();
            incidental.sort();
            incidental.dedup();
        }
    }
    // A subpath and a namespace may give two declarations one name. The second then goes by another, if it has one.
    let mut taken = FxHashSet::default();
    for Paths { public, .. } in
        names.paths.iter_mut().flatten().filter(|_| !plan.is_generated && !plan.is_early)
    {
        public.drain(..public.iter().position(|name| !taken.contains(name)).unwrap_or(0));
        taken.extend(public.first().cloned());
    }
    names.type_only.extend(namer.further_type_only);
    names
}

impl Namer<'_> {
    fn module(&mut self, way: &Way) {
        let Some(&file_id) = way.route.last().filter(|_| self.names.count <= MOST_PATHS) else { return };
        let (resolver, file) = (self.resolver, &self.resolver.files[file_id].1);
        let is_shared = way.route.len() == 1 && self.sharing.contains(&file_id);
        let exports = resolver.exports_with(file_id, !is_shared);
        for rivals in exports.places.chunk_by(|a, b| a.0 == b.0) {
            let name = join(&way.name, rivals[0].0);
            if let [(_, Place::Declared(shown, _)), (_, Place::Declared(hidden, _)), ..] = rivals
                && resolver.plan.is_generated
            {
                let [shown, hidden] = [shown, hidden].map(|&file_id| &resolver.files[file_id].0);
                let cause = format!("the one in {shown} hides the one in {hidden}");
                self.names.flaws.push(Flaw::new(FlawKind::Shadowed, &name, cause, None));
            }
            // A submodule imports by its own name, whether or not its package binds it.
            let is_submodule = || {
                matches!(&rivals[0].1, Place::Path(module)
                    if resolver.enter(module).is_some_and(|module| self.roots.get(&module) == Some(&&name)))
            };
            if self.has_type_only
                && !resolver.passes_value(file_id, rivals[0].0, &mut Trail::default())
                && !is_submodule()
            {
                self.names.type_only.push(name.clone());
            }
            self.names.marked.extend(exports.marks.get(rivals[0].0).map(|mark| (name.clone(), *mark)));
            self.place(&rivals[0].1, &name, way.is_incidental, way, 0);
        }
        for package in exports.foreign_stars.iter().filter(|package| {
            resolver.rules.has_export_statements || resolver.plan.foreign_stars.contains(**package)
        }) {
            self.stand_in(
                &join(&way.name, &format!("{FOREIGN_STAR}{package}")),
                Item::Constant(Type::Unstated),
                false,
                way,
            );
        }
        if let Some(assigned) = resolver.assigned(file_id, &mut Trail::default()) {
            self.assigned(&assigned, way);
        }
        if resolver.plan.is_generated || way.is_incidental {
            return;
        }
        for (name, target) in file.unlisted.iter().filter(|(name, _)| !name.starts_with('_')) {
            if let place @ Place::Declared(..) = resolver.follow(file_id, target, &mut Trail::default()) {
                let path = join(&way.name, name);
                self.place(&place, &path, true, way, 0);
                self.further_type_only.extend(file.type_only.exports.contains(name).then_some(path));
            }
        }
        if !is_shared && !file.star_imports.is_empty() {
            let exported = exports.places.iter().map(|(name, _)| *name);
            let mut bound: FxHashSet<_> = exported.chain(file.unlisted.keys().map(Name::as_str)).collect();
            for (name, place) in resolver.starred(file_id) {
                if !name.starts_with('_') && bound.insert(name) && matches!(place, Place::Declared(..)) {
                    self.place(&place, &join(&way.name, name), true, way, 0);
                }
            }
        }
        for name in file
            .served
            .iter()
            .flat_map(|served| &served.names)
            .filter(|name| !file.exports.contains_key(*name) && !file.unlisted.contains_key(*name))
        {
            self.stand_in(&join(&way.name, name), Item::Constant(Type::Unstated), true, way);
        }
    }

    /// Gives an incidental path to all that a module binds. `prefixes` has that of each module.
    fn all_names(&mut self, file_id: usize, prefix: &Name, prefixes: &FxHashMap<usize, &Name>) {
        if self.names.count > MOST_PATHS {
            return;
        }
        let (resolver, file) = (self.resolver, &self.resolver.files[file_id].1);
        let way = Way { name: prefix.clone(), is_incidental: true, route: vec![file_id] };
        let starred = file.star_imports.iter().map(|module| resolver.find(module));
        let passed_on: Vec<_> =
            starred.clone().flatten().chain([file_id]).map(|id| resolver.exports(id)).collect();
        let unlisted = file
            .unlisted
            .iter()
            .map(|(name, target)| (name.as_str(), resolver.follow(file_id, target, &mut Trail::default())));
        let is_open = file.fault.is_some()
            || file.served.as_ref().is_some_and(|served| served.names.is_empty())
            || starred.clone().any(|star| star.is_none())
            || passed_on.iter().any(|exports| !exports.foreign_stars.is_empty());
        let bound = file.linkage.names.iter().flatten().chain(file.served.iter().flat_map(|it| &it.names));
        for name in bound.map(Name::as_str).chain(is_open.then_some(ANY_NAME)) {
            self.names.importable.entry(join(prefix, name)).or_default();
        }
        for (name, place) in passed_on.into_iter().flat_map(|exports| exports.places).chain(unlisted) {
            let (path, mut module) = (join(prefix, name), None);
            match &place {
                Place::Declared(..) => self.place(&place, &path, true, &way, MOST_NAMESPACE_HOPS),
                Place::Path(other) => module = resolver.find(other).and_then(|id| prefixes.get(&id)),
                Place::Foreign(_) | Place::Unbound(_) => {}
            }
            let known = self.names.importable.entry(path).or_default();
            *known = module.map(|&module| module.clone()).or(known.take());
        }
        if let Some(assigned @ Place::Declared(..)) = resolver.assigned(file_id, &mut Trail::default()) {
            self.assigned(&assigned, &way);
        }
        self.names.importable.insert(prefix.clone(), Some(prefix.clone()));
    }

    /// With `export =`, what is inside the value is at the top. Each program picks its own name for the value
    /// itself, so the declared one is only for reading.
    fn assigned(&mut self, place: &Place, way: &Way) {
        let Place::Declared(file_id, local) = place else {
            return self.place(place, &way.name, way.is_incidental, way, 0);
        };
        let readable = join(&way.name, last_segment(local));
        let (file, inner) = (&self.resolver.files[*file_id].1, join(local, last_segment(local)));
        let is_exported_too = file.nested_exports.contains_key(&inner) || file.positions.contains_key(&inner);
        for is_incidental in [way.is_incidental, way.is_incidental || !is_exported_too] {
            self.itself(*file_id, local, &readable, is_incidental);
        }
        self.contents(*file_id, local, &way.name, way.is_incidental, way, 0);
        if !self.resolver.has_default(*file_id, local) {
            self.itself(*file_id, local, &join(&way.name, DEFAULT), way.is_incidental);
            self.contents(*file_id, local, &join(&way.name, DEFAULT), true, way, 0);
        }
    }

    fn place(&mut self, place: &Place, name: &Name, is_incidental: bool, way: &Way, hops: usize) {
        self.names.count += 1;
        match place {
            _ if self.names.count > MOST_PATHS => {}
            Place::Declared(file_id, local) => {
                self.itself(*file_id, local, if name.is_empty() { local } else { name }, is_incidental);
                self.contents(*file_id, local, name, is_incidental, way, hops);
            }
            Place::Path(module) => match self.resolver.enter(module) {
                Some(file_id) if self.roots.get(&file_id) == Some(&name) || way.route.contains(&file_id) => {}
                Some(file_id) => {
                    let is_incidental = is_incidental || self.roots.contains_key(&file_id);
                    let most = if is_incidental { MOST_INCIDENTAL_NAMES } else { MOST_NAMES_OF_A_MODULE };
                    let visits = self.visits.entry((file_id, is_incidental)).or_default();
                    *visits += 1;
                    if *visits <= most {
                        let route = [&way.route[..], &[file_id]].concat();
                        self.pending.push_back(Way { name: name.clone(), is_incidental, route });
                    }
                }
                None if way.route.last().is_some_and(|&file_id| {
                    let file = &self.resolver.files[file_id].1;
                    let is_foreign = |star: &Name| {
                        star.strip_prefix(ABSOLUTE)
                            .is_some_and(|package| self.resolver.plan.foreign_stars.contains(package))
                    };
                    // A table that has some of the listed names is taken to have all that are served.
                    let may_serve = |Served { names, .. }: &Served| {
                        names.contains(last_segment(name))
                            || !names.iter().any(|served| file.exports.contains_key(served))
                    };
                    file.served.as_deref().is_some_and(may_serve) || file.star_imports.iter().any(is_foreign)
                }) =>
                {
                    self.stand_in(name, Item::Constant(Type::Unstated), is_incidental, way);
                }
                _ => {}
            },
            Place::Foreign(foreign) => self.stand_in(
                name,
                Item::alias(Type::Named(standard::canonical(foreign.clone()).into())),
                is_incidental,
                way,
            ),
            Place::Unbound(_) => {}
        }
    }

    fn add(&mut self, file_id: usize, position: usize, name: Name, is_incidental: bool) {
        let paths = &mut self.names.paths[file_id][position];
        // The loss of an incidental path is no change, so a public one must not be listed as one too.
        if self.is_past_api && paths.public.contains(&name) {
            return;
        }
        if is_incidental { paths.incidental.push(name) } else { paths.public.push(name) }
    }

    fn itself(&mut self, file_id: usize, local: &str, name: &Name, is_incidental: bool) {
        let positions = &self.resolver.files[file_id].1.positions;
        if let Some(&position) = positions.get(local) {
            self.add(file_id, position, name.clone(), is_incidental);
        }
        if self.nested[file_id].contains_key(head_and_rest(local).0) {
            for tag in [VALUE, ELSEWHERE] {
                if let Some(&position) = positions.get(&copy_name(local, tag)) {
                    self.add(file_id, position, copy_name(name, tag), is_incidental);
                }
            }
        }
    }

    fn contents(
        &mut self,
        file_id: usize,
        local: &str,
        name: &Name,
        is_incidental: bool,
        way: &Way,
        hops: usize,
    ) {
        let (resolver, file) = (self.resolver, &self.resolver.files[file_id].1);
        let below = |inner: &'_ str| Some(join(name, inner.strip_prefix(local)?.strip_prefix('.')?));
        let nested = self.nested[file_id].get(head_and_rest(local).0).map_or(&[][..], Vec::as_slice);
        let start = nested.partition_point(|(inner, _)| *inner < local);
        let inside = nested[start..].iter().take_while(|(inner, _)| inner.starts_with(local));
        for (public, position) in
            inside.filter_map(|(inner, position)| Some((below(inner)?, *position))).collect::<Vec<_>>()
        {
            self.add(file_id, position, public, is_incidental);
        }
        if file.nested_exports.is_empty() || hops == MOST_NAMESPACE_HOPS {
            return;
        }
        for (inner, _) in
            file.nested_exports.range(Name::from(local)..).take_while(|(inner, _)| inner.starts_with(local))
        {
            if let Some(public) = below(inner)
                && let Some(place) = resolver.nested_export(file_id, inner, &mut Trail::default())
            {
                self.further_type_only.extend(file.type_only.exports.contains(inner).then(|| public.clone()));
                let is_hidden = file.hidden.contains(inner) && !file.positions.contains_key(inner);
                self.place(&place, &public, is_incidental || is_hidden, way, hops + 1);
            }
        }
    }

    fn stand_in(&mut self, name: &Name, item: Item, is_incidental: bool, way: &Way) {
        if let Some(&file_id) = way
            .route
            .last()
            .filter(|_| !self.resolver.plan.is_generated && !way.is_incidental && !name.is_empty())
        {
            let location = Location { file: self.resolver.files[file_id].1.file.clone(), line: 1 };
            let mut symbol = Symbol::new(name.clone(), item, Side::Output, location);
            if is_incidental {
                (symbol.visibility, symbol.incidental_names) = (Visibility::Private, [name.clone()].into());
            }
            self.names.stand_ins.push(symbol);
        }
    }
}

fn nested_by_head(api: &FileApi) -> FxHashMap<&str, Vec<(&str, usize)>> {
    // Generators declare them by the alphabet, so in that order little is left to sort.
    let mut in_order = vec![""; api.positions.len()];
    api.positions.iter().for_each(|(name, &position)| in_order[position] = name);
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (position, name) in in_order.into_iter().enumerate() {
        let head = &name[..name.bytes().take_while(|byte| !matches!(byte, b'.' | b'#')).count()];
        if head.len() < name.len() && !api.hidden.contains(name) {
            groups.entry(head).or_default().push((name, position));
        }
    }
    groups.values_mut().for_each(|group| group.sort());
    groups
}
