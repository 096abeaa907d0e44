//! Goes through the symbols of both versions. It gives those that came or went, and sends each pair down the walk.

use std::collections::BTreeSet;

use super::change::{Category, Caveat, Change, ChangeKind, Subject};
use super::checks::{names, setups, stability};
use super::gaps;
use super::matching::{Evidence, Match, Matching};
use super::site::Site;
use super::walk::Walk;
use crate::model::{
    Both, Item, Kind, Member, Side, Stability, Surface, Symbol, Type, Version, copy_name, display_name,
    last_segment, parent_path,
};

pub(super) fn changes<'a>(matching: &'a Matching<'a>) -> Vec<Change> {
    let Both { old, new } = matching.surfaces;
    let (mut walk, mut changes) = (Walk::new(matching), Vec::new());
    // An unread index of the new version may still export a symbol under a name that seems lost.
    let exports_are_unknown = gaps::has_unread_index(new);
    for (at, symbol) in old.symbols.iter().enumerate() {
        match match_of(matching, at) {
            Match::Paired(successor, evidence) => {
                let symbols = Both { old: symbol, new: &new.symbols[successor] };
                let mut site = Site::of_symbol(matching, Version::Old, at, Some(symbols.new));
                let mut found = names::changes(&site, symbols, evidence, matching);
                found.extend(
                    stability::changed(&site, symbols.map(|symbol| symbol.stability))
                        .filter(|_| symbols.all(Symbol::is_public)),
                );
                // Programs meet an internal type without naming it.
                if site.subject.stability == Stability::Internal && matching.graphs.old.is_used_by_api(at) {
                    site.subject.stability = Stability::Unstable;
                }
                found.retain(|change| !(exports_are_unknown && change.is(Category::Removed)));
                changes.extend(walk.symbols(&site, symbols, evidence, found));
                for split in split_off(matching, symbols) {
                    changes.extend(walk.symbols(
                        &site.clone().named(&split.name),
                        Both { old: symbol, new: split },
                        evidence,
                        Vec::new(),
                    ));
                }
            }
            Match::Alone => {
                changes.extend(walk.value_in_other_form(at).unwrap_or_else(|| removed(matching, at)))
            }
            Match::Unknown => {}
        }
    }
    let alone = (0..new.symbols.len()).filter(|&at| matching.match_of(Version::New, at) == Match::Alone);
    changes.extend(alone.flat_map(|at| added(matching, at)));
    changes.iter_mut().for_each(|change| walk.narrow_down(change));
    changes.extend(notes(&walk));
    changes
}

/// What an old symbol is to be compared with. `Unknown` stands for nothing.
fn match_of(matching: &Matching, at: usize) -> Match {
    let symbol = &matching.surfaces.old.symbols[at];
    match matching.match_of(Version::Old, at) {
        // These are compared where they are used or extended, if anywhere.
        _ if symbol.is_inlined() || (!symbol.is_public() && symbol.side == Side::None) => Match::Unknown,
        // Where two declarations became one, that one is paired with only one of them.
        Match::Alone if symbol.is_public() && !symbol.kind().is_pulumi() => {
            let merged = symbol.names().find_map(|name| matching.graphs.new.reached_by(name));
            merged.map_or(Match::Alone, |new| Match::Paired(new, Evidence::Owner))
        }
        found => found,
    }
}

/// The declarations of their own that some of the old symbol's other names now lead to.
fn split_off<'a>(
    matching: &Matching<'a>,
    Both { old, new }: Both<&'a Symbol>,
) -> impl Iterator<Item = &'a Symbol> {
    let names = old.other_names.iter().filter(|_| old.kind().is_ordinary());
    names.filter_map(|name| {
        matching.reached_by(Version::New, name).filter(|split| split.id != new.id && split.name == *name)
    })
}

/// Whether this is a schema type's copy for one side, and the other version uses the type on the other.
/// The property that starts or stops using it is the change.
fn only_changed_sides(symbol: &Symbol, other: &Surface) -> bool {
    let copies = [Side::Input, Side::Output].map(|side| copy_name(display_name(&symbol.name), side.word()));
    copies.contains(&symbol.name) && copies.iter().any(|copy| other.get(copy).is_some())
}

/// Whether this is a method of a hand-written resource that the other version still has as a member, perhaps by
/// inheritance. The walk of the resource compares the two.
fn is_still_a_member(matching: &Matching, version: Version, method: &Symbol) -> bool {
    let resource =
        matching.surfaces.get(version).get(parent_path(&method.name)).filter(|class| class.is_whole_class());
    let other = resource.and_then(|resource| matching.counterpart(version, &resource.reference()));
    other
        .filter(|other| other.is_class() && method.kind() == Kind::Function)
        .and_then(|other| matching.surfaces.get(version.other()).shape(&other.as_type()))
        .is_some_and(|shape| shape.member(last_segment(&method.name)).is_some())
}

fn removed(matching: &Matching, at: usize) -> Vec<Change> {
    let symbol = &matching.surfaces.old.symbols[at];
    let went_with_main =
        symbol.twin().is_some_and(|twin| matching.counterpart(Version::Old, &twin.of).is_none());
    let still_imports = symbol.names().all(|name| matching.surfaces.new.binds_value(name));
    let Both { old, .. } = matching.surfaces;
    let never_ran =
        !old.rules.types.values_are_named_apart && symbol.names().all(|name| old.is_type_only(name));
    // A value that a call made may have stood in for the module that is now there.
    let is_now_a_module = symbol.item == Item::Constant(Type::Unstated)
        && symbol.names().all(|name| matching.surfaces.new.bindings.contains_key(name));
    let is_told_elsewhere = went_with_main
        || still_imports
        || is_now_a_module
        // A class or an alias would still have served in annotations.
        || (never_ran && symbol.kind() == Kind::Function)
        || symbol.names().all(|name| setups::is_outlived(matching.surfaces, name))
        || symbol.is_for_elsewhere()
        || only_changed_sides(symbol, matching.surfaces.new)
        || is_still_a_member(matching, Version::Old, symbol);
    if !symbol.is_public() || is_told_elsewhere {
        return Vec::new();
    }
    let mut site = Site::of_symbol(matching, Version::Old, at, None);
    site.subject.caveat = site.subject.caveat.or(never_ran.then_some(Caveat::ForCheckers));
    // Those who know it only as `b`, after `b = a`, would not find their name in the loss of `a`.
    let has_own_names = !old.rules.modules.has_export_statements && symbol.kind().is_ordinary();
    let mut words = BTreeSet::new();
    let lost = symbol.names().filter(|name| {
        !matching.surfaces.new.binds_value(name)
            && (has_own_names || words.is_empty())
            && words.insert(last_segment(name))
    });
    let sites = lost.map(|name| if *name == symbol.name { site.clone() } else { site.clone().named(name) });
    sites.map(|site| site.change(ChangeKind::Removed(Type::Unstated))).collect()
}

fn added(matching: &Matching, at: usize) -> Vec<Change> {
    let symbol = &matching.surfaces.new.symbols[at];
    let was_reached = !symbol.kind().is_pulumi()
        && symbol.names().any(|name| matching.reached_by(Version::Old, name).is_some());
    if symbol.twin().is_some()
        || symbol.is_for_elsewhere()
        || was_reached
        || ((symbol.is_value() || (symbol.kind() == Kind::Enum && symbol.name != display_name(&symbol.name)))
            && !matching.is_generated()
            && matching.value_at(Version::Old, display_name(&symbol.name)).is_some())
        || only_changed_sides(symbol, matching.surfaces.old)
        || is_still_a_member(matching, Version::New, symbol)
    {
        return Vec::new();
    }
    let site = Site::of_symbol(matching, Version::New, at, None);
    let itself = symbol.is_public().then(|| site.change(ChangeKind::added(symbol.docs.clone())));
    // A function that took nothing now has inputs, and calls that pass none may fail.
    let had_owner = symbol.owner().is_some_and(|owner| matching.counterpart(Version::New, owner).is_some());
    let is_demanded =
        |input: &&Member| had_owner && symbol.side == Side::Input && input.required == Some(true);
    let demanded = symbol
        .members()
        .iter()
        .filter(is_demanded)
        .map(|input| site.at_own_member(symbol, input).change(ChangeKind::member_added(input, true)));
    itself.into_iter().chain(demanded).collect()
}

/// One note for the docs and one for the generator, however many properties they touched.
fn notes(walk: &Walk) -> impl Iterator<Item = Change> + use<> {
    let docs = (!walk.redocumented.is_empty())
        .then(|| ChangeKind::Docs(walk.redocumented.iter().map(|&name| name.into()).collect()));
    let all: Both<&BTreeSet<_>> = walk.matching.surfaces.map(|surface| &surface.spellings);
    let spellings: Both<Vec<_>> =
        Both::from_fn(|version| all.get(version).difference(all.get(version.other())).copied().collect());
    let features = walk.generators.invoked();
    let generator =
        (all.old != all.new || !features.is_empty()).then_some(ChangeKind::Generator { spellings, features });
    docs.into_iter().chain(generator).map(|kind| Change { subject: Subject::new(Kind::Package), kind })
}
