//! Takes a surface from a snapshot, and mends what the first release read less exactly in hand-written resources.

use crate::model::{Name, Reference, Surface, Type};
use crate::types::standard::GLOBAL;

/// It stored a global type such as `Set` under its bare name, which would differ from the same type read today.
pub(crate) fn complete_stored(surface: &mut Surface) {
    let is_global = |reference: &Reference| reference.id.is_none() && !reference.name.contains('.');
    for symbol in
        surface.symbols.iter_mut().filter(|symbol| symbol.kind().is_pulumi() && !symbol.is_generated())
    {
        symbol.update_types(&|part| matches!(part, Type::Named(reference) if is_global(reference)), |ty| {
            ty.update_references(|reference| {
                if is_global(reference) {
                    reference.name = Name::from(GLOBAL) + &reference.name;
                }
            })
        });
    }
}
