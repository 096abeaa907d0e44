//! Takes a linked surface, and gives a type to each instance that a module makes, and to each method that it names of one.

use crate::model::{Item, Kind, Surface, Symbol, Traits, Type, last_segment, parent_path};
use crate::types::standard::CLASS_OBJECT;

const METACLASSES: [&str; 2] = [CLASS_OBJECT, "abc.ABCMeta"];
/// Stands before the callee in the type of a constant that a call makes.
const MADE_BY: &str = "made by";

/// The type of `name = callee(...)` until it is known whether that is a class.
pub(super) fn made_by(callee: Type) -> Type {
    Type::applied(Type::Opaque(MADE_BY.into()), [callee])
}

pub(in crate::lang::python) fn bind_instances(surface: &mut Surface) {
    for read in [instance, bound_method] {
        let found: Vec<_> = surface
            .symbols
            .iter()
            .enumerate()
            .filter_map(|(at, symbol)| Some((at, read(surface, symbol)?)))
            .collect();
        found.into_iter().for_each(|(at, item)| surface.symbols[at].item = item);
    }
}

fn instance(surface: &Surface, symbol: &Symbol) -> Option<Item> {
    let (_, [callee]) = symbol.value()?.as_opaque().filter(|(text, _)| *text == MADE_BY)? else {
        return None;
    };
    // That the package makes a public record does not show that programs only read it.
    let class = surface.declaration(callee).map(|(class, _)| surface.unaliased(class));
    let class =
        class.filter(|class| class.kind() == Kind::Class && !(class.is_public() && class.is_record()));
    // What a metaclass makes is a class, with other members than the metaclass has.
    let is_type = |base: &Type| base.as_named().is_some_and(|(name, _)| METACLASSES.contains(&name.as_str()));
    let is_class =
        class.is_some_and(|class| !surface.lineage(class).iter().any(|own| own.bases().iter().any(is_type)));
    Some(Item::Constant(if is_class { callee.clone() } else { Type::Unstated }))
}

/// `info = logger.info`, or `parse = Version.parse`.
fn bound_method(surface: &Surface, symbol: &Symbol) -> Option<Item> {
    let (path, _) = symbol
        .value()
        .filter(|_| symbol.kind() == Kind::Alias)?
        .as_reference()
        .filter(|(path, _)| path.id.is_none())?;
    let holder = surface.get(parent_path(&path.name))?;
    let shape = surface.shape(&holder.value().cloned().unwrap_or_else(|| holder.as_type()))?;
    let member = shape.member(last_segment(&path.name))?;
    let is_bound = member.traits.contains(Traits::METHOD)
        && (holder.is_value() || member.traits.contains(Traits::STATIC));
    is_bound.then(|| Item::Function(Type::clone(&member.ty)))
}
