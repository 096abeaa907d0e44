//! Takes a linked surface, and does the steps of reading Pulumi's Python that need every file's names.

use rustc_hash::FxHashMap;

use super::resources::IMPLIED_ARGS;
use crate::model::{
    Accepts, Kind, Name, Reference, SharedType, Side, Spelling, Surface, Symbol, Type, last_segment,
    parent_path,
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
        symbols.sort();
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
    let is_input_class = |symbol: &Symbol| {
        symbol.kind() == Kind::Type && symbol.side == Side::Input && symbol.twin().is_none()
    };
    // A class of another package, or of a file that was not given, is known by its ending.
    let is_class = |name: &str| name.ends_with("Args") || surface.get(name).is_some_and(is_input_class);
    let is_input = |ty: &Type| matches!(ty, Type::Named(class) if is_class(&class.name));
    let is_output =
        |ty: &Type| matches!(ty, Type::Named(class) if last_segment(parent_path(&class.name)) == "outputs");
    let has_both_sides = |arms: &[Type]| arms.iter().any(is_output) && arms.iter().any(is_input);
    let class_of_dict = |dict: &Reference| {
        let class = dict.name.strip_suffix("Dict").filter(|class| is_class(class))?;
        match surface.referent(dict) {
            Some(declared) if is_input_class(declared) => None,
            Some(declared) if let Some(twin) = declared.twin().filter(|twin| twin.of.name == class) => {
                Some(twin.of.clone())
            }
            _ => Some(Reference { name: class.into(), id: surface.get(class).map(|symbol| symbol.id) }),
        }
    };
    let may_have_forms = |part: &Type| {
        matches!(part, Type::Named(dict) if dict.name.ends_with("Dict")) || has_both_sides(part.arms())
    };
    let mut takes_outputs = false;
    let mut merge = |ty: &Type| {
        let mut accepts = Accepts::empty();
        let merged = ty.clone().rewrite(&mut |part| match part {
            Type::Named(dict) if let Some(class) = class_of_dict(&dict) => {
                accepts |= Accepts::DICT;
                Type::Named(class)
            }
            Type::Union(arms) if has_both_sides(&arms) => {
                takes_outputs = true;
                Type::union(arms.into_iter().filter(|arm| !is_output(arm)))
            }
            other => other,
        });
        (SharedType::from(merged), accepts)
    };
    // An input, its dict twin, its constructor and its state share one type, which is merged once.
    let has_inputs =
        |symbol: &Symbol| symbol.kind().is_pulumi() && matches!(symbol.side, Side::Input | Side::State);
    let mut merged = FxHashMap::default();
    for (_, member) in
        surface.members().filter(|(symbol, member)| has_inputs(symbol) && member.ty.contains(&may_have_forms))
    {
        merged.entry(member.ty.address()).or_insert_with(|| (member.ty.clone(), merge(&member.ty)));
    }
    for member in surface.symbols.iter_mut().filter(|symbol| has_inputs(symbol)).flat_map(Symbol::members_mut)
    {
        if let Some((_, (ty, accepts))) = merged.get(&member.ty.address()) {
            (member.ty, member.accepts) = (ty.clone(), member.accepts | *accepts);
        }
    }
    surface.spellings.extend(takes_outputs.then_some(Spelling::OutputTypesAsInputs));
}
