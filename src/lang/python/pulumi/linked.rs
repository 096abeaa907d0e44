//! Takes a linked surface, and does the steps of reading Pulumi's Python that need every file's names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::resources::IMPLIED_ARGS;
use crate::model::{
    Accepts, Kind, Name, Reference, Side, Spelling, Surface, Symbol, Type, last_segment, parent_path,
};

/// `wire_names` are those of the package's table, if it has one.
pub(in crate::lang::python) fn finish(surface: &mut Surface, wire_names: &FxHashMap<Name, Name>) {
    // Inputs get their names first, as the last step knows an Args class by its name.
    name_implied_args(surface);
    fill_wire_names(surface, wire_names);
    merge_input_forms(surface);
}

/// Gives the inputs of a resource without an Args class the name that a later generator would.
fn name_implied_args(surface: &mut Surface) {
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
    surface.edit_symbols(|symbols| {
        names.into_iter().for_each(|(index, name)| symbols[index].name = name);
        symbols.sort_by(|a, b| a.name.cmp(&b.name));
    });
    surface.bind_by_name();
}

/// The oldest SDKs translate a resource's property names through one table for the whole package.
fn fill_wire_names(surface: &mut Surface, table: &FxHashMap<Name, Name>) {
    if table.is_empty() {
        return;
    }
    let resources = surface
        .symbols
        .iter_mut()
        .filter(|symbol| symbol.kind() == Kind::Resource && symbol.twin().is_none());
    for member in resources.flat_map(Symbol::members_mut).filter(|member| member.wire_name.is_none()) {
        member.wire_name = table.get(&member.name).cloned();
    }
}

/// Reduces `Union['WArgs', 'WArgsDict', 'outputs.W']` to `WArgs`, and records which forms it accepted.
fn merge_input_forms(surface: &mut Surface) {
    let input_types =
        surface.symbols.iter().filter(|symbol| symbol.kind() == Kind::Type && symbol.side == Side::Input);
    let classes: FxHashSet<_> =
        input_types.filter(|s| s.twin().is_none()).map(|symbol| symbol.name.clone()).collect();
    let ids: FxHashMap<_, _> =
        surface.symbols.iter().map(|symbol| (symbol.name.clone(), symbol.id)).collect();
    // A class of another package, or of a file that was not given, is known by its ending.
    let is_class = |name: &str| classes.contains(name) || name.ends_with("Args");
    let is_input = |ty: &Type| matches!(ty, Type::Named(class) if is_class(&class.name));
    let is_output =
        |ty: &Type| matches!(ty, Type::Named(class) if last_segment(parent_path(&class.name)) == "outputs");

    let inputs = surface
        .symbols
        .iter_mut()
        .filter(|symbol| symbol.kind().is_pulumi() && matches!(symbol.side, Side::Input | Side::State));
    let class_of_dict = |dict: &Reference| {
        let class =
            dict.name.strip_suffix("Dict").filter(|class| is_class(class) && !is_class(&dict.name))?;
        Some(Reference { name: class.into(), id: ids.get(class).copied() })
    };
    let has_both_sides = |arms: &[Type]| arms.iter().any(is_input) && arms.iter().any(is_output);
    let has_forms = |part: &Type| {
        matches!(part, Type::Named(dict) if class_of_dict(dict).is_some()) || has_both_sides(part.arms())
    };
    for member in inputs.flat_map(Symbol::members_mut).filter(|member| member.ty.contains(&has_forms)) {
        let merge = &mut |part| match part {
            Type::Named(dict) if let Some(class) = class_of_dict(&dict) => {
                member.accepts |= Accepts::DICT;
                Type::Named(class)
            }
            Type::Union(arms) if has_both_sides(&arms) => {
                surface.spellings.insert(Spelling::OutputTypesAsInputs);
                Type::union(arms.into_iter().filter(|arm| !is_output(arm)))
            }
            other => other,
        };
        member.ty.update(|ty| ty.rewrite_in_place(merge));
    }
}
