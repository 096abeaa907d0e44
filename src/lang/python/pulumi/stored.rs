//! Takes a surface from a snapshot, and mends what the first release read less exactly in Pulumi's modules. Left as it
//! is, that would show as a change against the same code read today.

use super::annotation::Annotation;
use super::detect::{PACKAGE, Scope};
use crate::lang::python::declarations::Annotations;
use crate::lang::python::syntax::Expr;
use crate::link::file_api::{ABSOLUTE, Target};
use crate::model::{Item, Name, Surface, Symbol, Type, head_and_rest};

pub(in crate::lang::python) fn complete_stored(surface: &mut Surface) {
    let needs_pulumi = surface.package.dependencies.as_ref().is_some_and(|all| all.contains_key(PACKAGE));
    let is_pulumis =
        |part: &Type| matches!(part, Type::Named(class) if head_and_rest(&class.name).0 == PACKAGE);
    let uses_pulumi =
        |symbol: &Symbol| symbol.kind().is_pulumi() || symbol.types().any(|ty| ty.contains(&is_pulumis));
    if needs_pulumi || surface.symbols.iter().any(uses_pulumi) {
        forget_mixins(surface);
        reread_opaque_types(surface);
    }
}

/// Every enum was stored as if it mixed in `str` or `int`.
fn forget_mixins(surface: &mut Surface) {
    for symbol in surface.symbols.iter_mut() {
        if let Item::Enum(declared) = &mut symbol.item {
            declared.is_nominal.take_if(|is_nominal| !*is_nominal);
        }
    }
}

/// Few generic types were known, and the others were stored as their text, such as `Set[str]`.
fn reread_opaque_types(surface: &mut Surface) {
    let scope: Scope = ["typing", "collections"]
        .map(|name| (name.into(), Target::Absolute(name.into())))
        .into_iter()
        .collect();
    let reader = Annotations::new(&scope);
    let is_generated = surface.symbols.iter().any(|symbol| symbol.token().is_some())
        && surface.symbols.iter().all(|symbol| symbol.pulumi().is_none_or(|item| !item.is_hand_written));
    let text_of = |part: &Type| match part {
        Type::Opaque(text) => Some(text.clone()),
        // A bare `bytes` or `List` was taken for a class.
        Type::Named(class)
            if class.id.is_none() && (!is_generated || class.name.starts_with(char::is_lowercase)) =>
        {
            reader.standard_name(&class.name).map(|_| class.name.clone())
        }
        _ => None,
    };
    let is_text = |part: &Type| text_of(part).is_some();
    if !surface
        .symbols
        .iter()
        .any(|symbol| symbol.kind().is_pulumi() && symbol.types().any(|ty| ty.contains(&is_text)))
    {
        return;
    }
    let declared: Vec<_> = surface.symbols.iter().map(|symbol| symbol.reference()).collect();
    // The snapshot has no imports, so a name that is neither standard nor public is not stated.
    let link = |part: Type| match part {
        Type::Named(class) => match class.name.strip_prefix(ABSOLUTE) {
            Some(standard) => Type::Named(standard.into()),
            None => declared
                .binary_search_by(|symbol| symbol.name.cmp(&class.name))
                .map_or(Type::Unstated, |at| Type::Named(declared[at].clone())),
        },
        Type::Applied(parts) if parts.first() == Some(&Type::Unstated) => Type::Unstated,
        other => other,
    };
    let reread = |text: Name| {
        Annotation::of(reader.convert(&Expr::Str(text.as_str().into())), &scope, true)
            .with_none()
            .rewrite(&mut { link })
    };
    for symbol in surface.symbols.iter_mut().filter(|symbol| symbol.kind().is_pulumi()) {
        symbol.update_types(&is_text, |ty| *ty = reread_parts(ty, &text_of, &reread));
    }
}

/// The head of `builtins.set<string>` is no bare name, so generic types that are already read are left alone.
fn reread_parts(ty: &Type, text_of: &impl Fn(&Type) -> Option<Name>, reread: &impl Fn(Name) -> Type) -> Type {
    let inner = |part: &Type| reread_parts(part, text_of, reread);
    match ty {
        Type::List(element) => Type::list(inner(element)),
        Type::Map(value) => Type::map(inner(value)),
        Type::Union(arms) => Type::union(arms.iter().map(inner)),
        other => text_of(other).map_or_else(|| other.clone(), reread),
    }
}
