//! Takes an installation, and gives one surface that has the upgraded package and the third packages beside it.
//!
//! The package keeps its names and ids, so findings still speak of them. Each third package is a module of it, under a
//! name that no program can write.

use std::collections::BTreeMap;

use super::installation::{Installation, Needs, after, star};
use crate::link::file_api::DEFAULT;
use crate::model::{
    ANY_NAME, EntryFile, Item, Kind, Name, Reference, Surface, Symbol, SymbolId, Type, deep_path, join,
    last_segment, parent_path,
};

/// Starts the name of each third package, once more for each further copy of it.
pub(super) const MARK: char = '~';

pub(super) struct Grafted {
    pub surface: Surface,
    /// Where each path leads that passes through a third package.
    pub paths: Vec<(Name, SymbolId)>,
    /// The module and the version that the program gets for each of its imports.
    pub imports: BTreeMap<String, (Name, String)>,
}

/// A symbol, after the copy that declares it.
type Placed<'a> = (usize, &'a Symbol);

/// One copy, as a part of the whole.
struct Part<'a> {
    surface: &'a Surface,
    needs: &'a Needs,
    prefix: Name,
    first_id: u32,
    /// By what is written after its name.
    paths: BTreeMap<Name, Placed<'a>>,
    /// The modules that pass on names which are not known.
    open: Vec<&'a Name>,
}

/// What a symbol only passes on from another package.
fn passed_on(symbol: &Symbol) -> Option<&Name> {
    match &symbol.item {
        Item::Alias(alias)
            if let (Type::Named(Reference { name, id: None }), []) =
                (&alias.value, &alias.type_parameters[..]) =>
        {
            Some(name)
        }
        _ => None,
    }
}

/// The paths by which a package may know what follows its name in another's import.
pub(super) fn spellings(rest: &str) -> [Name; 2] {
    let (file, inner) = match rest.rfind('/').and_then(|slash| Some(slash + rest[slash..].find('.')?)) {
        _ if let Some(split) = rest.split_once(".js.") => split,
        Some(dot) => (&rest[..dot], &rest[dot + 1..]),
        None => (rest.strip_suffix(".js").unwrap_or(rest), ""),
    };
    let (module, within) = if file.contains('/') || !inner.is_empty() {
        (file, inner)
    } else {
        file.split_once('.').unwrap_or((file, ""))
    };
    [join(&file.replace('/', "."), inner), join(&deep_path(module), within)]
}

struct Graft<'a> {
    parts: Vec<Part<'a>>,
}

impl<'a> Graft<'a> {
    /// The copies in which one of them may mean a foreign name, each with the path there.
    fn places(&self, user: usize, name: &str) -> impl Iterator<Item = (usize, Name)> {
        self.parts[user].needs.copies.iter().filter_map(|(import, copy)| Some((import, (*copy)?))).flat_map(
            move |(import, copy)| {
                let own = self.parts[copy].surface.package.imported_as();
                let rest = after(name, own.as_deref().unwrap_or(import));
                // A wheel may have further packages, whose symbols go by their whole names.
                let further = after(name, import).filter(|_| rest.is_none()).map(|_| name.into());
                rest.into_iter().flat_map(spellings).chain(further).map(move |path| (copy, path))
            },
        )
    }

    fn declaration(&self, user: usize, name: &str) -> Option<Placed<'a>> {
        self.places(user, name).find_map(|(copy, path)| {
            let paths = &self.parts[copy].paths;
            paths.get(&path).or_else(|| paths.get(&join(&path, DEFAULT))).copied()
        })
    }

    /// What is at or below a foreign name, by the path from there. Also says whether that is all.
    fn contents(&self, user: usize, name: &str) -> Option<(Vec<(Name, Placed<'a>)>, bool)> {
        self.places(user, name).find_map(|(copy, path)| {
            let Part { paths, open, .. } = &self.parts[copy];
            let from = paths.range(path.clone()..).take_while(|(own, _)| own.starts_with(path.as_str()));
            let below = from.filter_map(|(own, symbol)| {
                let rest = if path.is_empty() { Name::from(".") + own } else { own[path.len()..].into() };
                (rest.is_empty() || rest.starts_with(['.', '#']))
                    .then_some((rest, *symbol))
                    .filter(|(rest, _)| !rest.starts_with("./"))
            });
            let is_all = !open.iter().filter_map(|it| star(it)).any(|(module, _)| module == path);
            Some((below.collect::<Vec<_>>(), is_all)).filter(|(found, _)| !found.is_empty())
        })
    }

    /// Gives a copy the paths of what it passes on from others.
    fn pass_on(&mut self, user: usize) {
        for symbol in self.parts[user].surface.symbols.iter() {
            let starred = star(&symbol.name);
            let Some((found, is_all)) = starred
                .map(|it| it.1)
                .or(passed_on(symbol).map(Name::as_str))
                .and_then(|name| self.contents(user, name))
            else {
                continue;
            };
            let part = &mut self.parts[user];
            let path = |start: &str, rest: &str| Name::from([start, rest].concat().trim_start_matches('.'));
            match starred {
                Some((module, _)) => {
                    for (rest, declared) in
                        found.into_iter().filter(|(rest, _)| after(rest, &format!(".{DEFAULT}")).is_none())
                    {
                        part.paths.entry(path(module, &rest)).or_insert(declared);
                    }
                    part.open.retain(|name| !is_all || **name != symbol.name);
                }
                None => {
                    for name in symbol.names().chain(&symbol.incidental_names) {
                        part.paths.remove(name);
                        part.paths.extend(found.iter().map(|(rest, declared)| (path(name, rest), *declared)));
                    }
                }
            }
        }
    }

    fn reference(&self, (copy, symbol): (usize, &Symbol)) -> Reference {
        let Part { prefix, first_id, .. } = &self.parts[copy];
        Reference { name: join(prefix, &symbol.name), id: Some(SymbolId(first_id + symbol.id.0)) }
    }

    fn bound(
        &self,
        user: usize,
        reference: &Reference,
        is_foreign: &dyn Fn(&str) -> bool,
    ) -> Option<Reference> {
        let (surface, name) = (self.parts[user].surface, &reference.name);
        let foreign = |name| is_foreign(name).then(|| self.declaration(user, name)).flatten();
        if let Some(declared) = surface.referent(reference).map(|own| (user, own)).or_else(|| foreign(name)) {
            return Some(self.reference(declared));
        }
        // A value of an enum is known by the name of that.
        let holder = surface.enum_around(name).map(|own| (user, own)).or_else(|| foreign(parent_path(name)));
        Some(
            join(&self.reference(holder.filter(|(_, it)| it.kind() == Kind::Enum)?).name, last_segment(name))
                .into(),
        )
    }

    fn symbols(&self, copy: usize, is_foreign: &dyn Fn(&str) -> bool) -> impl Iterator<Item = Symbol> {
        let part = &self.parts[copy];
        let kept = part
            .surface
            .symbols
            .iter()
            .filter(|it| star(&it.name).is_none() || part.open.contains(&&it.name));
        kept.map(move |symbol| {
            let (Reference { name, id }, mut own) = (self.reference((copy, symbol)), symbol.clone());
            (own.name, own.id) = (name, id.unwrap_or(own.id));
            own.other_names
                .iter_mut()
                .chain(&mut own.incidental_names)
                .for_each(|name| *name = join(&part.prefix, name));
            let bind = |reference: &mut Reference| {
                if let Some(bound) = self.bound(copy, reference, is_foreign) {
                    *reference = bound;
                }
            };
            own.relatives_mut().for_each(bind);
            own.update_types(&|it| matches!(it, Type::Named(it) if copy > 0 || it.id.is_none()), |ty| {
                ty.update_references(bind)
            });
            own
        })
    }

    /// Adds to `whole` what a copy says of its paths and its generic types.
    fn add_facts(&self, copy: usize, whole: &mut Surface) {
        let Part { surface, prefix, first_id, open, .. } = &self.parts[copy];
        let named = |path: &Name| join(prefix, path);
        if copy > 0 {
            whole.type_only.extend(surface.type_only.iter().map(named));
            whole.bindings.extend(surface.bindings.iter().map(|(path, it)| (named(path), it.clone())));
            whole.importable.extend(
                surface.importable.iter().map(|(path, module)| (named(path), module.as_ref().map(named))),
            );
            whole.entry_files.extend(
                surface
                    .entry_files
                    .iter()
                    .map(|(subpath, it)| (named(subpath), EntryFile { path: named(&it.path), ..*it })),
            );
            whole
                .variances
                .extend(surface.variances.iter().map(|(id, it)| (SymbolId(first_id + id.0), it.clone())));
            if let Some((all, own)) = whole.installed.as_mut().zip(surface.installed.as_ref()) {
                all.imports.extend(
                    own.imports
                        .iter()
                        .map(|(subpath, ways)| (named(subpath).replace('.', "/").into(), *ways)),
                );
            }
        }
        for (module, _) in surface.symbols.iter().filter_map(|it| star(&it.name)) {
            if !open.iter().filter_map(|it| star(it)).any(|(other, _)| other == module) {
                whole.importable.remove(&join(&join(prefix, module), ANY_NAME));
            }
        }
    }
}

/// `is_foreign` says which names may be a third package's.
pub(super) fn graft(installation: &Installation, is_foreign: &dyn Fn(&str) -> bool) -> Grafted {
    let (mut graft, mut first_id) = (Graft { parts: Vec::new() }, 0);
    for (at, copy) in installation.copies.iter().enumerate() {
        let surface = installation.surface(at);
        let mut prefix = Name::from(surface.package.imported_as().filter(|_| at > 0).unwrap_or_default());
        while at > 0 && (!prefix.starts_with(MARK) || graft.parts.iter().any(|it| it.prefix == prefix)) {
            prefix.insert(0, MARK);
        }
        let incidental =
            surface.symbols.iter().flat_map(|it| it.incidental_names.iter().map(move |name| (name, it)));
        let public = surface
            .symbols
            .iter()
            .filter(|it| it.is_public())
            .flat_map(|it| it.names().map(move |name| (name, it)));
        let paths = incidental
            .chain(public)
            .filter(|(name, _)| star(name).is_none())
            .map(|(name, it)| (name.clone(), (at, it)))
            .collect();
        let open = surface.symbols.iter().map(|it| &it.name).filter(|name| star(name).is_some()).collect();
        graft.parts.push(Part { surface, needs: &copy.needs, prefix, first_id, paths, open });
        first_id += surface.symbols.iter().map(|it| it.id.0 + 1).max().unwrap_or(0);
    }
    // Most packages were installed after those that need them. The second turn is for the others.
    let copies = 0..graft.parts.len();
    copies.clone().rev().chain(copies.clone().rev()).for_each(|copy| graft.pass_on(copy));

    let mut surface = installation.surface(0).clone();
    surface.edit_symbols(|symbols| {
        *symbols = copies.clone().flat_map(|copy| graft.symbols(copy, is_foreign)).collect();
        symbols.sort();
    });
    copies.for_each(|copy| graft.add_facts(copy, &mut surface));
    let paths = graft.parts.iter().enumerate().flat_map(|(at, part)| {
        let foreign = part.paths.iter().filter(move |(_, (copy, _))| *copy != at);
        foreign
            .filter_map(|(path, declared)| Some((join(&part.prefix, path), graft.reference(*declared).id?)))
    });
    let imports = installation.of_program.copies.iter().filter_map(|(import, copy)| {
        let copy = copy.filter(|copy| *copy > 0)?;
        Some((import.clone(), (graft.parts[copy].prefix.clone(), installation.copies[copy].version.clone())))
    });
    Grafted { paths: paths.collect(), imports: imports.collect(), surface }
}
