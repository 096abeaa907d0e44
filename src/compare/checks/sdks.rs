//! Takes the changes between two schemas, and adds what they do to the SDKs that are generated from them.
//!
//! For Go, .NET and Java the schema is all that can be compared, so their generators' rules are applied to it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::package;
use crate::compare::change::{Category, Change, ChangeKind, SdkChange, Subject};
use crate::compare::matching::Matching;
use crate::compare::site::Site;
use crate::model::{
    Accepts, Both, Kind, Member, Name, Primitive, Sdk, SdkNames, Side, Surface, Symbol, Type, Version,
    capitalised, display_name, join, last_segment,
};
use crate::words::json_word;

pub(in crate::compare) fn judge(changes: &mut Vec<Change>, matching: &Matching) {
    if !matching.surfaces.new.rules.pulumi.is_schema {
        return;
    }
    changes.retain(|change| !is_unseen(change));
    let Both { old: Some(old), new: Some(new) } = matching.surfaces.map(|surface| surface.provider.as_ref())
    else {
        return;
    };
    let both = old.sdks.iter().filter_map(|(sdk, old)| Some((*sdk, Both { old, new: new.sdks.get(sdk)? })));
    let declared: BTreeMap<_, _> = both.filter(|(_, names)| names.any(|names| names.is_declared)).collect();
    let of_change = |change: &Change| {
        let (mut sdks, effect) = effect(change, matching)?;
        // A schema that names no language is still generated into some.
        let is_for_any = declared.is_empty() && effect == SdkChange::TakesArguments;
        sdks.retain(|sdk| is_for_any || declared.contains_key(sdk));
        let (subject, kind) = (change.subject.clone(), ChangeKind::InSdks(sdks.clone(), effect));
        (!sdks.is_empty()).then_some(Change { subject, kind })
    };
    let mut found: Vec<_> = changes.iter().filter_map(of_change).collect();
    // Only the first of a function's new inputs moves its options.
    found.dedup_by(|later, first| {
        matches!(later.kind, ChangeKind::InSdks(_, SdkChange::TakesArguments))
            && (&later.kind, &later.subject.symbol) == (&first.kind, &first.subject.symbol)
    });
    for (&sdk, &names) in &declared {
        found.extend(imports(sdk, names, matching.surfaces));
        found.extend(declarations(sdk, names, matching));
    }
    changes.extend(found);
}

/// Whether no SDK shows the change.
fn is_unseen(Change { subject, kind }: &Change) -> bool {
    let constant = |name: &str| capitalised(&name.replace(|c: char| !c.is_alphanumeric(), "_"));
    let is_same_constant = subject.kind == Kind::Enum
        && subject
            .member
            .as_ref()
            .zip(kind.rename())
            .is_some_and(|(old, (new, _))| constant(old) == constant(new));
    // Of a provider's own outputs, Pulumi keeps only the strings.
    let Both { old, new } = kind.types();
    let is_dropped =
        |ty: &Type| !matches!(ty, Type::Primitive(Primitive::String) | Type::Literal(..) | Type::Named(_));
    let is_dropped_output = subject.symbol.as_deref() == Some("Provider")
        && subject.side == Side::Output
        && old.or(new).is_some()
        && old.into_iter().chain(new).all(is_dropped);
    is_same_constant || is_dropped_output
}

/// What a change that is harmless in the schema does, and to which SDKs.
fn effect(Change { subject, kind }: &Change, matching: &Matching) -> Option<(Vec<Sdk>, SdkChange)> {
    let at = matching.surfaces.new.position_by_id(subject.declarations.new?)?;
    let (surface, holder) = (matching.surfaces.new, &matching.surfaces.new.symbols[at]);
    let member = holder.member(subject.member.as_ref()?)?;
    let category = kind.category();
    if category == Category::NowRequired && subject.side == Side::Output {
        let by_sdk =
            [(Sdk::Go, is_pointer_in_go(member)), (Sdk::CSharp, is_value_in_dotnet(member, surface))];
        let in_java = holder.kind() == Kind::Resource || !matches!(*member.ty, Type::List(_) | Type::Map(_));
        let sdks = by_sdk.into_iter().chain([(Sdk::Java, in_java)]);
        return Some((
            sdks.filter(|(_, changes)| *changes).map(|(sdk, _)| sdk).collect(),
            SdkChange::Unwrapped,
        ));
    }
    if category == Category::NowOptional && subject.side == Side::Input && is_pointer_in_go(member) {
        let is_plain = !member.accepts.contains(Accepts::OUTPUT) || is_given_to_function(at, matching);
        return is_plain.then(|| (vec![Sdk::Go], SdkChange::Wrapped));
    }
    let old = matching.surfaces.old.position_by_id(subject.declarations.old?)?;
    let took_nothing = matches!(holder.kind(), Kind::Invoke | Kind::Method)
        && subject.side == Side::Input
        && matching.surfaces.old.symbols[old].members().is_empty();
    (category == Category::Added && took_nothing)
        .then(|| (vec![Sdk::NodeJs, Sdk::Go, Sdk::CSharp], SdkChange::TakesArguments))
}

/// Whether Go has another type for it when it is optional. Its slices, maps and interfaces can be nil by themselves.
fn is_pointer_in_go(member: &Member) -> bool {
    match *member.ty {
        Type::Primitive(primitive) => !matches!(primitive, Primitive::Asset | Primitive::Archive),
        Type::Named(_) | Type::Literal(..) => true,
        _ => false,
    }
}

fn is_value_in_dotnet(member: &Member, surface: &Surface) -> bool {
    match &*member.ty {
        Type::Primitive(primitive) | Type::Literal(primitive, _) => {
            matches!(primitive, Primitive::Integer | Primitive::Number | Primitive::Boolean)
        }
        Type::Named(reference) => surface.referent(reference).is_some_and(|used| used.kind() == Kind::Enum),
        _ => false,
    }
}

/// Go's functions take plain structs, at every depth.
fn is_given_to_function(at: usize, matching: &Matching) -> bool {
    let (graph, mut seen, mut pending) = (&matching.graphs.new, FxHashSet::default(), vec![at]);
    while let Some(at) = pending.pop() {
        if graph.surface.symbols[at].kind() == Kind::Invoke {
            return true;
        }
        pending.extend(graph.users[at].iter().filter(|&&user| seen.insert(user)));
    }
    false
}

fn renamed(sdk: Sdk, names: Both<Name>) -> Option<ChangeKind> {
    (names.old != names.new).then(|| ChangeKind::InSdks(vec![sdk], SdkChange::Renamed(names)))
}

/// The package and the modules that are imported by another name.
fn imports(sdk: Sdk, names: Both<&SdkNames>, surfaces: Both<&Surface>) -> Vec<Change> {
    let key = json_word(sdk);
    let package = names.old.package.clone().zip(names.new.package.clone());
    let package = package.and_then(|(old, new)| renamed(sdk, Both { old, new }));
    let modules = names.old.modules.iter().filter_map(|(module, old)| {
        let kind = renamed(sdk, Both { old, new: names.new.modules.get(module)? }.cloned())?;
        Some(Change { subject: Subject { symbol: Some(module.clone()), ..Subject::new(Kind::Module) }, kind })
    });
    package.map(|kind| package::change(surfaces, Some(&key), kind)).into_iter().chain(modules).collect()
}

/// The symbols and members that both versions have, and that an SDK calls otherwise.
fn declarations(sdk: Sdk, names: Both<&SdkNames>, matching: &Matching) -> Vec<Change> {
    let mut changes = Vec::new();
    if names.old.renamed == names.new.renamed {
        return changes;
    }
    let mut told = BTreeSet::new();
    let mut change_of = |key: &str| {
        let path = display_name(key);
        let own =
            |names: &SdkNames| names.renamed.get(key).cloned().unwrap_or(capitalised(last_segment(path)));
        renamed(sdk, names.map(own)).filter(|_| told.insert(Name::from(path)))
    };
    for (at, old) in matching.surfaces.old.symbols.iter().enumerate() {
        let same = |new: &&Symbol| new.name == old.name;
        let Some(new) = matching.counterpart(Version::Old, &old.reference()).filter(same) else { continue };
        let (site, path) = (Site::of_symbol(matching, Version::Old, at, Some(new)), display_name(&old.name));
        changes.extend(change_of(&old.name).map(|kind| site.change(kind)));
        for member in new.members().iter().filter(|member| old.member(&member.name).is_some()) {
            let kind = change_of(&join(path, &member.name));
            changes.extend(kind.map(|kind| site.at_own_member(new, member).change(kind)));
        }
    }
    changes
}
