//! The last steps of reading a Python SDK, which need every file's names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::resource::IMPLIED_ARGS;
use crate::model::{Accepts, Kind, Name, Side, Spelling, Surface, Type, last_segment, parent_path};

/// Gives the inputs of a resource without an Args class the name that a later generator would.
pub(super) fn name_implied_args(surface: &mut Surface) {
    let implied =
        surface.symbols.iter().enumerate().filter(|(_, symbol)| last_segment(&symbol.name) == IMPLIED_ARGS);
    let names: Vec<_> = implied
        .filter_map(|(index, symbol)| {
            let mut candidates =
                ["Args", "InitArgs"].into_iter().map(|end| Name::from(parent_path(&symbol.name)) + end);
            Some((index, candidates.find(|name| surface.get(name).is_none())?))
        })
        .collect();
    if names.is_empty() {
        return;
    }
    for (index, name) in names {
        surface.symbols[index].name = name;
    }
    surface.symbols.sort_by(|a, b| a.name.cmp(&b.name));
}

/// The oldest SDKs translate a resource's property names through one table for the whole package.
pub(super) fn fill_wire_names(surface: &mut Surface, table: &FxHashMap<Name, Name>) {
    if table.is_empty() {
        return;
    }
    let resources =
        surface.symbols.iter_mut().filter(|symbol| symbol.kind == Kind::Resource && symbol.twin.is_none());
    for member in resources.flat_map(|symbol| &mut symbol.members).filter(|member| member.wire_name.is_none())
    {
        member.wire_name = table.get(&member.name).cloned();
    }
}

/// Reduces `Union['WArgs', 'WArgsDict', 'outputs.W']` to `WArgs`, and records which forms it accepted.
pub(super) fn merge_input_forms(surface: &mut Surface) {
    let input_types =
        surface.symbols.iter().filter(|symbol| symbol.kind == Kind::Type && symbol.side == Side::Input);
    let classes: FxHashSet<_> =
        input_types.filter(|s| s.twin.is_none()).map(|symbol| symbol.name.clone()).collect();
    // A class of another package, or of a file that was not given, is known by its ending.
    let is_class = |name: &str| classes.contains(name) || name.ends_with("Args");
    let is_input = |ty: &Type| matches!(ty, Type::Named(name) if is_class(name));
    let is_output =
        |ty: &Type| matches!(ty, Type::Named(name) if last_segment(parent_path(name)) == "outputs");

    let inputs = surface
        .symbols
        .iter_mut()
        .filter(|symbol| symbol.kind.is_pulumi() && matches!(symbol.side, Side::Input | Side::State));
    for member in inputs.flat_map(|symbol| &mut symbol.members) {
        if !member.ty.contains(&|part| matches!(part, Type::Named(_))) {
            continue;
        }
        let accepts = &mut member.accepts;
        member.ty.rewrite_in_place(&mut |part| match part {
            Type::Named(name) => {
                match name.strip_suffix("Dict").filter(|class| is_class(class) && !is_class(&name)) {
                    Some(class) => {
                        *accepts |= Accepts::DICT;
                        Type::Named(class.into())
                    }
                    None => Type::Named(name),
                }
            }
            Type::Union(arms) if arms.iter().any(is_input) && arms.iter().any(is_output) => {
                surface.spellings.insert(Spelling::OutputTypesAsInputs);
                Type::union(arms.into_iter().filter(|arm| !is_output(arm)))
            }
            other => other,
        });
    }
}
