//! Takes what each file says of HTTP, by the names in that file, and puts it on the symbols of the linked surface.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::frontend::FileApis;
use crate::link::file_api::Wiring;
use crate::model::http::{Request, Sent};
use crate::model::{Member, Name, Surface, Symbol, Traits, Type, display_name, last_segment};

/// A declaration's file and line, which linking leaves as they are.
type Place = (Arc<str>, u32);

struct File {
    wiring: Wiring,
    /// Where the names in it are declared: there, or in the declarations beside it.
    places: FxHashMap<Name, Vec<Place>>,
}

pub(crate) struct Unattached(Vec<File>);

/// `a/b` of `a/b.js` and of `a/b.d.ts`.
fn stem(path: &str) -> &str {
    let bare = path.rsplit_once('.').map_or(path, |(bare, _)| bare);
    bare.strip_suffix(".d").unwrap_or(bare)
}

fn own_name(symbol: &Symbol) -> &str {
    last_segment(display_name(&symbol.name))
}

impl Unattached {
    /// Empty for a package in which no route can be read.
    pub fn take(files: &mut FileApis) -> Self {
        let taken: Vec<_> =
            files.iter_mut().filter_map(|(path, api)| Some((path.clone(), *api.wiring.take()?))).collect();
        if taken.iter().flat_map(|(_, wiring)| &wiring.http.requests).all(|request| request.route.is_none()) {
            return Self(Vec::new());
        }
        let mut siblings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        files.iter().for_each(|(path, api)| siblings.entry(stem(path)).or_default().push(api));
        let placed = |(path, wiring): (String, Wiring)| {
            let places = wiring.names().map(|name| {
                let declared = siblings[stem(&path)].iter().filter_map(|api| api.find(name));
                (
                    name.clone(),
                    declared.map(|symbol| (symbol.location.file.clone(), symbol.location.line)).collect(),
                )
            });
            File { places: places.collect(), wiring }
        };
        Self(taken.into_iter().map(placed).collect())
    }

    /// It comes before sides are inferred, as it adds types.
    pub fn attach(self, surface: &mut Surface) {
        if self.0.is_empty() {
            return;
        }
        let index = Index::of(surface);
        let nullable: FxHashSet<_> = self.0.iter().flat_map(|file| &file.wiring.nullable).collect();
        // By the last name of their types, which is all that a request says of its model.
        let mut models = FxHashMap::default();
        for file in &self.0 {
            for (name, table) in &file.wiring.http.wire_names {
                models.insert(last_segment(name), table);
                // A schema may be far from the type that it is named after.
                let is_type = |at: &&usize| !surface.symbols[**at].is_value();
                let mut types: Vec<_> = index.declared(file, name).filter(is_type).collect();
                if types.is_empty() {
                    types.extend(index.by_name.get(name).into_iter().flatten().filter(is_type));
                }
                for &at in types {
                    surface.http.wire_names.insert(surface.symbols[at].name.clone(), table.clone());
                }
            }
            for (name, members) in &file.wiring.tables {
                for &at in index.declared(file, name) {
                    let members: Vec<_> =
                        members.iter().map(|member| index.bound(member, surface, &nullable)).collect();
                    add_members(&mut surface.symbols[at], members);
                }
            }
        }
        for file in &self.0 {
            for request in &file.wiring.http.requests {
                let senders = index.declared(file, &request.symbol).map(|&at| &surface.symbols[at]);
                let senders = senders.filter(|symbol| match &request.member {
                    Some(member) => symbol.member(member).is_some_and(|it| {
                        matches!(*it.ty, Type::Function(_)) || it.traits.contains(Traits::METHOD)
                    }),
                    None => symbol.is_public() && symbol.is_value(),
                });
                let found: Vec<_> = senders.map(|symbol| attached(request, symbol, &models)).collect();
                surface.http.private_routes.extend(request.route.clone().filter(|_| found.is_empty()));
                surface.http.requests.extend(found);
            }
        }
        for route in surface.http.requests.iter().filter_map(|request| request.route.as_ref()) {
            surface.http.private_routes.remove(route);
        }
        surface.http.requests.sort();
        surface.http.requests.dedup();
        surface.meanings = Default::default();
    }
}

fn attached(request: &Request, sender: &Symbol, models: &FxHashMap<&str, &BTreeMap<Name, Name>>) -> Request {
    let mut request = Request { symbol: sender.name.clone(), ..request.clone() };
    for sent in &mut request.sent {
        if let Sent::Field { key, model, .. } = sent
            && let Some(wire) = model.take().and_then(|model| models.get(model.as_str())?.get(key))
        {
            *key = wire.clone();
        }
    }
    request.sent.sort();
    request.sent.dedup();
    request
}

/// A table gives a class further fields, and says what its own code leaves unstated.
fn add_members(class: &mut Symbol, tabled: Vec<Member>) {
    let taken = class.member("__init__").map(|constructor| constructor.ty.clone());
    let taken = taken.iter().flat_map(|ty| if let Type::Function(all) = &**ty { &all[..] } else { &[] });
    let required: Vec<_> =
        taken.flat_map(|signature| signature.positional()).map(|it| it.name.clone()).collect();
    let mut further = Vec::new();
    for mut member in tabled {
        let own = class.members().binary_search_by(|own| own.name.cmp(&member.name));
        match (own.map(|at| &mut class.members_mut()[at]), &*member.ty) {
            (Ok(method), Type::Function(stated)) => method.ty.update(|ty| {
                let Type::Function(overloads) = ty else { return };
                for (own, stated) in overloads.iter_mut().zip(stated) {
                    own.returns = stated.returns.clone();
                    for parameter in &mut own.parameters {
                        stated.keyword(&parameter.name).inspect(|stated| parameter.ty = stated.ty.clone());
                    }
                }
            }),
            (Err(_), Type::Function(_)) => {}
            (own, _) => {
                member.required = member.required.map(|_| required.contains(&member.name));
                member.traits |= Traits::TABLED | own.map_or(Traits::empty(), |own| own.traits);
                further.push(member);
            }
        }
    }
    class.member_list().into_iter().for_each(|members| members.append(&mut further));
    class.sort_members();
}

/// The positions of a surface's symbols.
struct Index {
    by_place: FxHashMap<Place, Vec<usize>>,
    by_name: FxHashMap<Name, Vec<usize>>,
}

impl Index {
    fn of(surface: &Surface) -> Self {
        let mut index = Self { by_place: FxHashMap::default(), by_name: FxHashMap::default() };
        for (at, symbol) in surface.symbols.iter().enumerate() {
            index.by_place.entry((symbol.location.file.clone(), symbol.location.line)).or_default().push(at);
            index.by_name.entry(own_name(symbol).into()).or_default().push(at);
        }
        index
    }

    fn declared<'a>(&'a self, file: &'a File, name: &Name) -> impl Iterator<Item = &'a usize> {
        file.places[name].iter().filter_map(|place| self.by_place.get(place)).flatten()
    }

    /// A table's types are imported within functions, where linking does not look.
    fn bound(&self, member: &Member, surface: &Surface, nullable: &FxHashSet<&Name>) -> Member {
        let mut bind = |part: Type| match &part {
            Type::Named(used) if let Some(&at) = self.by_name.get(&used.name).and_then(|all| all.first()) => {
                let null = nullable.contains(&used.name).then_some(Type::NULL);
                Type::union([Type::Named(surface.symbols[at].reference())].into_iter().chain(null))
            }
            _ => part,
        };
        Member { ty: Type::clone(&member.ty).rewrite(&mut bind).into(), ..member.clone() }
    }
}
