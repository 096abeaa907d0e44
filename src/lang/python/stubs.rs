//! Takes a stub and the code that it describes, and notes where they differ.

use super::rules::RULES;
use crate::link::file_api::FileApi;
use crate::model::{Binding, Item, Kind, Member, Promise, Traits, Type};

const INITIALISER: &str = RULES.classes.constructor;

/// Type checkers may see what no program can use, or the reverse.
pub(super) fn hold_against_code(stub: &mut FileApi, code: &FileApi) {
    let bound = code.exports.keys().chain(code.unlisted.keys());
    for name in bound.filter(|name| !name.starts_with('_') && !stub.exports.contains_key(*name)) {
        let declared = code.find(name).filter(|own| !matches!(own.value(), Some(Type::Variable(_))));
        let place = declared.map(|own| (code.file.clone(), own.location.line));
        let binding = (name.clone(), Binding { promise: Promise::Unstubbed, place });
        stub.unstubbed.extend((!code.type_only.exports.contains(name)).then_some(binding));
    }
    if let Some(bound) = code.linkage.names.as_ref().filter(|_| code.star_imports.is_empty()) {
        stub.type_only
            .exports
            .extend(stub.exports.keys().filter(|name| bound.binary_search(name).is_err()).cloned());
    }
    for class in stub.symbols.iter_mut().filter(|symbol| symbol.kind() == Kind::Class) {
        let Some(real) = code.find(&class.name).filter(|real| real.kind() == Kind::Class) else { continue };
        for method in class.members_mut().iter_mut().filter(|member| member.traits.contains(Traits::METHOD)) {
            let is_missing = !method.name.starts_with('_') && real.member(&method.name).is_none();
            method.traits.set(Traits::STUB_ONLY, is_missing);
        }
        // A call must give what the code needs, even if the stub asks for nothing.
        let is_silent = class.member(INITIALISER).is_none() && !class.is_record();
        let needed = real.member(INITIALISER).filter(|real| is_silent && needs_arguments(&real.ty));
        if let (Some(real), Item::Class(declared)) = (needed, &mut class.item) {
            let mut ty = Type::clone(&real.ty);
            // The names in the code's annotations mean nothing in the stub.
            ty.rewrite_in_place(&mut |part| {
                if part.as_reference().is_some() { Type::Unstated } else { part }
            });
            declared.members.push(Member { ty: ty.into(), line: class.location.line, ..real.clone() });
            class.sort_members();
        }
    }
}

fn needs_arguments(function: &Type) -> bool {
    matches!(function, Type::Function(all) if all.iter().all(|one| one.parameters.iter().any(|own| own.required)))
}
