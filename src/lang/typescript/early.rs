//! Puts a surface from an early snapshot and one that is read today on an equal footing.
//!
//! The first release kept operations as text, which is parsed here. The other version is read and linked as that
//! release did, and what is left of later facts is taken out here.

use rustc_hash::FxHashMap;

use super::modules::is_of_other_package;
use super::operators::operation;
use super::{parser, pulumi};
use crate::link::file_api::DEFAULT;
use crate::link::{direction, private};
use crate::model::{
    Item, Name, Operator, SLOT, STRING_INDEX, Surface, Symbol, Type, ancestors, join, parent_path,
};

pub(super) fn complete(surface: &mut Surface) {
    pulumi::complete_stored(surface);
    for symbol in surface.symbols.iter_mut() {
        let is_outdated = |part: &Type| match part {
            Type::Object(fields) => fields.iter().any(|field| is_for_strings(&field.name)),
            _ => part.as_opaque().is_some(),
        };
        symbol.update_types(&is_outdated, |ty| {
            ty.rewrite_in_place(&mut |part| with_string_index(parsed(part)))
        });
        for index in symbol.members_mut().iter_mut().filter(|member| is_for_strings(&member.name)) {
            index.name = STRING_INDEX.into();
        }
        symbol.sort_members();
    }
    if !surface.is_generated() {
        demote_false_paths(surface);
        private::mark_shared(surface);
        direction::infer_sides(surface, |_| None);
    }
}

/// The first release listed some paths that no program can write. It followed a namespace's import of itself round and
/// round, and it went into what `export =` assigns where a default import gives its `default`.
fn demote_false_paths(surface: &mut Surface) {
    let public = surface.symbols.iter().filter(|symbol| symbol.is_public());
    let named: FxHashMap<_, _> =
        public.flat_map(|symbol| symbol.names().map(|name| (name.clone(), symbol.id))).collect();
    let leads_astray = |outer: &str| {
        named.get(outer).is_some_and(|id| {
            named.get(parent_path(outer)) == Some(id) || named.contains_key(&join(outer, DEFAULT))
        })
    };
    for symbol in surface.symbols.iter_mut().filter(|symbol| symbol.is_public()) {
        let is_false = |name: &&Name| ancestors(name).any(leads_astray);
        symbol.incidental_names =
            symbol.incidental_names.iter().chain(symbol.names().filter(is_false)).cloned().collect();
    }
}

/// Whether it is an index signature for strings and other keys, which the first release named after all of them.
fn is_for_strings(member: &str) -> bool {
    let keys = member.strip_prefix('[').and_then(|keys| keys.strip_suffix(']'));
    member != STRING_INDEX
        && keys.is_some_and(|keys| keys.split(" | ").any(|key| matches!(key, "string" | "PropertyKey")))
}

fn with_string_index(ty: Type) -> Type {
    let Type::Object(mut fields) = ty else { return ty };
    if let [only] = &*fields
        && is_for_strings(&only.name)
    {
        return Type::map(only.ty.clone());
    }
    fields
        .iter_mut()
        .filter(|field| is_for_strings(&field.name))
        .for_each(|index| index.name = STRING_INDEX.into());
    fields.sort();
    Type::Object(fields)
}

fn parsed(ty: Type) -> Type {
    let as_operation = |(text, slots): (&Name, &[Type])| {
        // Only a spread may follow an optional element of a tuple.
        let fillers =
            slots.iter().map(|slot| if slot.operand_of(&Operator::Spread).is_some() { "...T" } else { "T" });
        let filled: String = text.split(SLOT).zip(fillers.chain([""])).flat_map(<[_; 2]>::from).collect();
        let syntax = parser::lone_type(&filled).filter(|_| text.matches(SLOT).count() == slots.len())?;
        let made = operation(&syntax, slots.to_vec()).ok()?;
        Some(match made.as_operation() {
            Some((Operator::Template(texts), [])) => Type::string_literal(&texts.concat()),
            _ => made,
        })
    };
    ty.as_opaque().and_then(as_operation).unwrap_or(ty)
}

fn lacks_type_parameters(stored: &Symbol) -> bool {
    let is_of_type = |part: &Type| matches!(part, Type::Variable(used) if !used.of_function);
    stored.type_parameters().is_empty() && stored.types().any(|ty| ty.contains(&is_of_type))
}

pub(super) fn forget_later_facts(surface: &mut Surface, early: &Surface) {
    surface.type_only.clear();
    if !surface.is_generated() {
        demote_false_paths(surface);
    }
    surface.edit_symbols(|symbols| symbols.retain(|symbol| !is_of_other_package(symbol)));
    let as_stored = |part: &Type| match part.as_operation()? {
        (Operator::Accessor, [read, _]) => Some(read.clone()),
        (Operator::TypeOf, [named, _]) => Some(Type::operation(Operator::TypeOf, [named.clone()])),
        _ => None,
    };
    for symbol in surface.symbols.iter_mut() {
        if let Item::Enum(declared) = &mut symbol.item {
            declared.is_constant = false;
        }
        // Where several declarations make one type, it kept the type parameters of the first, which may have none.
        let stored = symbol.names().find_map(|name| early.get(name));
        if let Some(heritage) = symbol.heritage_mut().filter(|_| stored.is_some_and(lacks_type_parameters)) {
            heritage.type_parameters = Default::default();
        }
        symbol.update_types(&|part| as_stored(part).is_some(), |ty| {
            ty.rewrite_in_place(&mut |part| as_stored(&part).unwrap_or(part))
        });
    }
}
