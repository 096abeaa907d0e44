//! Puts a surface from an early snapshot and one that is read today on an equal footing.
//!
//! The first release kept operations as text, which is parsed here. What it did not keep at all is taken out of the other.

use rustc_hash::FxHashMap;

use super::modules::{GLOBAL, is_of_other_package};
use super::operators::operation;
use super::{parser, pulumi};
use crate::link::file_api::DEFAULT;
use crate::link::{direction, private};
use crate::model::{
    Item, Name, Operator, Passing, Primitive, Reference, SLOT, STRING_INDEX, Surface, Traits, Type,
    ancestors, join, parent_path,
};

use crate::types::standard;

pub(super) fn complete(surface: &mut Surface) {
    pulumi::complete_stored(surface);
    for symbol in &mut surface.symbols {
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
        bind_to_added_globals(surface);
        demote_false_paths(surface);
        private::mark_shared(surface);
        direction::infer_sides(surface, |_| None);
    }
}

/// The first release did not look for a name in the package's own `declare global` blocks.
fn bind_to_added_globals(surface: &mut Surface) {
    let added = surface.symbols.iter().filter_map(|symbol| {
        let written =
            symbol.name.strip_prefix(GLOBAL)?.strip_prefix('.').filter(|path| path.contains('.'))?;
        Some((Name::from(written), symbol.reference()))
    });
    let added: FxHashMap<_, _> = added.collect();
    let target = |used: &Reference| added.get(&used.name).filter(|_| used.id.is_none());
    for symbol in surface.symbols.iter_mut().filter(|_| !added.is_empty()) {
        symbol.update_types(&|part| matches!(part, Type::Named(used) if target(used).is_some()), |ty| {
            ty.update_references(|used| *used = target(used).unwrap_or(used).clone())
        });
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
        let syntax = parser::lone_type(&text.replace(SLOT, "T"))
            .filter(|_| text.matches(SLOT).count() == slots.len())?;
        let made = operation(&syntax, slots.to_vec()).ok()?;
        Some(match made.as_operation() {
            Some((Operator::Template(texts), [])) => Type::string_literal(&texts.concat()),
            _ => made,
        })
    };
    ty.as_opaque().and_then(as_operation).unwrap_or(ty)
}

fn inferred_in_guards(pattern: &Type) -> Vec<Name> {
    let mut names = Vec::new();
    pattern.for_each_part(&mut |part| {
        if let Some((Operator::Guard { .. }, _)) = part.as_operation() {
            names.extend(part.inferred_names());
        }
    });
    names
}

pub(super) fn forget_later_facts(surface: &mut Surface, early: &Surface) {
    surface.type_only.clear();
    surface.edit_symbols(|symbols| symbols.retain(|symbol| !is_of_other_package(symbol)));
    let is_later = |part: &Type| match part {
        Type::Function(overloads) => {
            overloads.iter().any(|overload| overload.catch_all(Passing::Receiver).is_some())
        }
        _ => matches!(
            part.as_operation(),
            Some((Operator::Guard { .. } | Operator::Accessor, _) | (Operator::TypeOf, [_, _]))
        ),
    };
    for symbol in &mut surface.symbols {
        if let Item::Enum(declared) = &mut symbol.item {
            declared.is_constant = false;
        }
        let left_out = if symbol.is_class() { Traits::PROTECTED | Traits::INTERNAL } else { Traits::empty() };
        // It kept an internal constructor, and a property of which only one accessor is internal.
        let stored = symbol.names().find_map(|name| early.get(name));
        if let Some(members) = symbol.member_list() {
            members.retain_mut(|member| {
                let is_left_out = member.traits.intersects(left_out);
                let kept = stored.filter(|_| is_left_out).and_then(|stored| stored.member(&member.name));
                kept.inspect(|kept| member.deprecated.clone_from(&kept.deprecated));
                !is_left_out || kept.is_some()
            });
        }
        symbol.update_types(&is_later, |ty| {
            ty.rewrite_outside_in(&mut |part| {
                match part.as_operation() {
                    Some((Operator::Guard { asserts, .. }, _)) => {
                        *part = Type::Primitive(if *asserts { Primitive::Void } else { Primitive::Boolean })
                    }
                    // A name that only a guard infers was taken for a global.
                    Some((Operator::Conditional { .. }, [_, pattern, ..])) => {
                        for name in inferred_in_guards(pattern) {
                            let global = Type::Named(format!("{}{name}", standard::GLOBAL).into());
                            part.rewrite_in_place(&mut |inner| match inner.as_operation() {
                                Some((Operator::Bound(own), _)) if *own == name => global.clone(),
                                _ => inner,
                            });
                        }
                    }
                    Some((Operator::Accessor, [read, _])) => *part = read.clone(),
                    Some((Operator::TypeOf, [named, _])) => {
                        *part = Type::operation(Operator::TypeOf, [named.clone()])
                    }
                    _ => {}
                }
                if let Type::Function(overloads) = part {
                    overloads.iter_mut().for_each(|overload| {
                        overload.parameters.retain(|own| own.passing != Passing::Receiver)
                    });
                }
                false
            })
        });
    }
}
