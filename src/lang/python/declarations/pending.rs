//! Notes what a module says that only other modules can settle, and settles it once all are read: which decorators and
//! bases make records, enums or properties, and the values of the constants that defaults name.
//!
//! These go by the last part of a name. Following imports would need the package to be linked already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::enums;
use super::functions::{NAMED_DEFAULT, literal_text};
use crate::lang::python::branches::flatten;
use crate::lang::python::syntax::{Class, Expr, Simple, Stmt, decorator};
use crate::link::file_api::{Decorated, FileApi, Pending};
use crate::model::{Item, Name, Symbol, Traits, Type, head_and_rest, join, last_segment};

const TRANSFORM: &str = "dataclass_transform";
/// A library, and its base that takes fields by position.
const STRUCT: (&str, &str) = ("msgspec", "Struct");

pub(in crate::lang::python) fn note(statements: &[&Stmt], outer: &str, pending: &mut Pending) {
    let is_set = |marked: &Expr, keyword| {
        marked.as_call().and_then(|call| call.keyword(keyword)) == Some(&Expr::Bool(true))
    };
    for statement in statements {
        let (name, decorators) = match statement {
            Stmt::Class(class) => (&class.name, &class.decorators),
            Stmt::Function(function) => (&function.name, &function.decorators),
            Stmt::Simple { simple, .. } => {
                if let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = &**simple {
                    pending.constants.extend(literal_text(value).map(|text| (join(outer, name), text)));
                } else if let Simple::Import { module, .. } | Simple::From { module, .. } = &**simple {
                    pending.record_makers.extend((module == STRUCT.0).then(|| (STRUCT.1.into(), false)));
                }
                continue;
            }
            Stmt::Docstring(_) | Stmt::Block { .. } => continue,
        };
        let maker = decorator(decorators, TRANSFORM);
        pending.record_makers.extend(maker.map(|marked| (name.clone(), is_set(marked, "kw_only_default"))));
        let (class, member) = match statement {
            Stmt::Class(_) => (join(outer, name), None),
            _ => (outer.into(), Some(name.clone())),
        };
        pending.decorated.extend(decorators.iter().filter(|_| !class.is_empty()).map(|marked| Decorated {
            class: class.clone(),
            member: member.clone(),
            by: marked.last_name().into(),
            is_keyword_only: is_set(marked, "kw_only"),
        }));
        if let Stmt::Class(inner) = statement {
            let bases =
                inner.bases.iter().map(|base| if let Expr::Subscript(head, _) = base { head } else { base });
            pending.derived.extend(bases.chain(inner.keyword("metaclass")).map(|base| Decorated {
                class: class.clone(),
                member: None,
                by: base.last_name().into(),
                is_keyword_only: inner.keyword("kw_only") == Some(&Expr::Bool(true)),
            }));
            let values =
                (!inner.bases.is_empty() && enums::read(inner).is_none()).then(|| enums::values(inner));
            pending.possible_enums.extend(values.map(|values| (class.clone(), values)));
            pending.descriptors.extend(is_descriptor(inner).then(|| name.clone()));
            note(&flatten(&inner.body), &class, pending);
        }
    }
}

/// Whether a method that it decorates is read, and not called.
fn is_descriptor(class: &Class) -> bool {
    let has = |name: &str| class.functions().any(|function| function.name == name);
    class.has_base(|base| base.ends_with("property")) || (has("__get__") && !has("__call__"))
}

pub(in crate::lang::python) fn settle<'f>(
    files: impl Iterator<Item = &'f mut FileApi>,
    with_decorators: bool,
) {
    let mut files: Vec<_> = files.map(|api| (api.pending.take().unwrap_or_default(), api)).collect();
    let all = || files.iter().map(|(pending, _)| pending);
    let makers = with_heirs(all().flat_map(|pending| pending.record_makers.clone()).collect(), all());
    // Only an enum without values can be extended.
    let bases =
        files.iter().flat_map(|(_, api)| api.symbols.iter()).filter_map(|symbol| match &symbol.item {
            Item::Enum(own) if own.values.is_empty() => {
                Some((last_segment(&symbol.name).into(), own.is_nominal))
            }
            _ => None,
        });
    let enum_bases = with_heirs(bases.filter(|_| with_decorators).collect(), all());
    let descriptors: FxHashSet<_> = all().flat_map(|pending| pending.descriptors.clone()).collect();
    // `None` where two modules give one name different values.
    let mut constants: FxHashMap<Name, Option<Name>> = FxHashMap::default();
    for (name, value) in all().flat_map(|pending| &pending.constants) {
        constants.entry(name.clone()).or_insert_with(|| Some(value.clone())).take_if(|known| known != value);
    }
    for (pending, api) in &mut files {
        let mut of_class: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for one in pending.derived.iter().filter(|_| !enum_bases.is_empty()) {
            of_class.entry(&one.class).or_default().push(enum_bases.get(&one.by));
        }
        for (class, values) in std::mem::take(&mut pending.possible_enums) {
            if let Some(bases) = of_class.get(&class).filter(|bases| bases.iter().any(Option::is_some)) {
                enums::convert(
                    api,
                    &class,
                    values,
                    Some(bases.iter().all(|base| *base == Some(&Some(true)))),
                );
            }
        }
        let own: FxHashMap<_, _> =
            pending.constants.iter().map(|(name, value)| (name.as_str(), value)).collect();
        for symbol in api.symbols.iter_mut().filter(|symbol| !symbol.is_generated()) {
            let class = symbol.name.clone();
            let value_of = |path: &str| {
                let near =
                    [&*join(&class, path), path].into_iter().find_map(|name| own.get(name).copied().cloned());
                let mut tails = std::iter::successors(Some(path), |path| {
                    Some(head_and_rest(path).1).filter(|rest| !rest.is_empty())
                });
                near.or_else(|| tails.find_map(|tail| constants.get(tail))?.clone())
            };
            fill_in_defaults(symbol, &value_of);
        }
        let own_makers = pending.record_makers.iter().map(|(name, _)| (name, true));
        let decorated = pending.decorated.iter().filter(|one| one.member.is_none()).chain(&pending.derived);
        let made =
            decorated.filter_map(|one| Some((&one.class, *makers.get(&one.by)? || one.is_keyword_only)));
        for (class, is_keyword_only) in own_makers.chain(made).filter(|_| with_decorators) {
            api.find_mut(class).into_iter().for_each(|class| make_record(class, is_keyword_only));
        }
        for one in pending.decorated.iter().filter(|one| with_decorators && descriptors.contains(&one.by)) {
            api.find_mut(&one.class)
                .zip(one.member.as_ref())
                .into_iter()
                .for_each(|(class, name)| make_property(class, name));
        }
    }
}

/// Adds the classes that derive from these, each with what holds for its base.
fn with_heirs<'p, T: Copy>(
    mut found: Vec<(Name, T)>,
    all: impl Iterator<Item = &'p Box<Pending>>,
) -> FxHashMap<Name, T> {
    let mut derived: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for one in all.flat_map(|pending| &pending.derived).filter(|_| !found.is_empty()) {
        derived.entry(&one.by).or_default().push(last_segment(&one.class));
    }
    let mut known = FxHashMap::default();
    while let Some((base, fact)) = found.pop() {
        found.extend(derived.remove(&base).into_iter().flatten().map(|class| (class.into(), fact)));
        known.entry(base).or_insert(fact);
    }
    known
}

fn fill_in_defaults(symbol: &mut Symbol, value_of: &dyn Fn(&str) -> Option<Name>) {
    let filled =
        |default: &str| default.strip_prefix(NAMED_DEFAULT).map_or_else(|| Some(default.into()), value_of);
    for member in symbol.members_mut() {
        member.default = member.default.as_deref().and_then(filled).map(Into::into);
    }
    symbol.update_types(&|part| matches!(part, Type::Function(_)), |ty| {
        ty.parameters_mut()
            .for_each(|parameter| parameter.default = parameter.default.as_deref().and_then(filled))
    });
}

fn make_record(symbol: &mut Symbol, is_keyword_only: bool) {
    let Item::Class(class) = &mut symbol.item else { return };
    let mut fields: Vec<_> = class
        .members
        .iter()
        .filter(|member| member.traits.contains(Traits::FIELD) && !is_keyword_only)
        .collect();
    fields.sort_by_key(|field| field.line);
    class.record.get_or_insert(fields.into_iter().map(|field| field.name.clone()).collect());
}

fn make_property(class: &mut Symbol, name: &str) {
    if let Some(member) = class.members_mut().iter_mut().find(|member| member.name == name)
        && let Type::Function(overloads) = &*member.ty
        && let [getter] = &overloads[..]
        && getter.parameters.is_empty()
    {
        member.ty = getter.returns.clone().into();
        member.traits = (member.traits - Traits::METHOD - Traits::WRAPPED) | Traits::PROPERTY;
    }
}
