//! The checks that Pulumi adds: of what its engine sees, and of the forms in which an input may be given.

use rustc_hash::FxHashSet;

use super::pair::MemberPair;
use crate::compare::change::{Change, ChangeKind};
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::model::{Accepts, Both, Member, Name, PulumiRole, Side, Symbol, Traits, Type};
use crate::pulumi::generator::GeneratorFeature;

/// A schema can make a property required, or not, in TypeScript alone. Only the harmful direction counts.
pub(super) fn typescript_requiredness(MemberPair { site, members, .. }: &MemberPair) -> Option<Change> {
    let is_stated = members.any(|member| member.required_in_typescript.is_some());
    let is_told_for_all = members.old.required != members.new.required;
    let required = members.map(|member| member.required_in_typescript.or(member.required) == Some(true));
    let is_harmful = required.old != required.new && required.old == (site.side() == Side::Output);
    (is_stated && is_harmful && !is_told_for_all)
        .then(|| site.change(ChangeKind::TypeScriptRequiredness { is_required: required.new }))
}

/// `Input[str]` → `str`, or `Union[SpecArgs, SpecArgsDict]` → `SpecArgs`.
pub(super) fn input_forms(pair: &MemberPair) -> Option<Change> {
    let Both { old, new } = pair.members;
    let comparable = match (pair.is_retyped, pair.holders.were_public()) {
        // The forms that go with the old type are gone as a matter of course.
        (true, _) => Accepts::OUTPUT,
        // Inputs that had no Args class were the constructor's, which goes on taking dicts.
        (false, false) => !Accepts::DICT,
        (false, true) => Accepts::all(),
    };
    let form = ((old.accepts - new.accepts) & comparable).iter().next()?;
    let kind = ChangeKind::FormLost { form, types: pair.types() };
    match pair.site.side() {
        _ if new.ty.contains(&|part| matches!(part, Type::Any | Type::Unstated)) => None,
        Side::Input | Side::State => Some(pair.site.change(kind)),
        Side::Both => Some(pair.site.change_for(Side::Input, kind)),
        Side::Output | Side::Enum | Side::None => None,
    }
}

/// `url: Output[str]` → `url: str`, or the other way round. Only a hand-written resource can have either.
pub(super) fn output_wrapper(pair: &MemberPair) -> Option<Change> {
    let is_output = pair.members.map(|member| member.traits.contains(Traits::OUTPUT));
    if is_output.old == is_output.new || pair.is_retyped || pair.holders.shapes.is_none() {
        return None;
    }
    let types = Both::from_fn(|version| {
        let ty = Type::clone(&pair.members.get(version).ty);
        if *is_output.get(version) { Type::generic("pulumi.Output", [ty]) } else { ty }
    });
    let is_stated = pair.members.all(|member| !matches!(*member.ty, Type::Unstated | Type::Any));
    is_stated.then(|| pair.site.change(ChangeKind::retyped(Retype::UNKNOWN, types.as_ref())))
}

pub(super) fn wire_name(MemberPair { site, members, .. }: &MemberPair) -> Option<Change> {
    let names = Both { old: members.old.wire_name.as_ref()?, new: members.new.wire_name.as_ref()? };
    let are_keywords = members.any(|member| member.traits.contains(Traits::ALIASED));
    (names.old != names.new && !are_keywords).then(|| site.change(ChangeKind::WireName(names.cloned())))
}

pub(super) fn secrecy(MemberPair { site, members, generators, .. }: &MemberPair) -> Option<Change> {
    let is_secret = members.new.secret.filter(|&is| members.old.secret == Some(!is))?;
    let feature = if site.side() == Side::Output {
        GeneratorFeature::SecretOutputs
    } else {
        GeneratorFeature::SecretInputs
    };
    (!generators.explains(feature)).then(|| site.change(ChangeKind::Secrecy { is_secret }))
}

/// Whether a resource has this output from Pulumi's own classes, without declaring it.
pub(in crate::compare) fn is_inherited(holder: &Symbol, output: &Member) -> bool {
    let Some(PulumiRole::Resource(resource)) = holder.role() else { return false };
    output.name == "urn" || (output.name == "id" && !resource.is_component)
}

/// `Promise<R> & R` → `Promise<R>`.
pub(in crate::compare) fn synchronous_result(site: &Site, symbols: Both<&Symbol>) -> Option<Change> {
    let is_synchronous = symbols
        .map(|symbol| matches!(symbol.role(), Some(PulumiRole::Invoke(invoke)) if invoke.is_synchronous));
    (is_synchronous.old && !is_synchronous.new).then(|| site.change(ChangeKind::NoLongerSynchronous))
}

pub(in crate::compare) fn resource_kind(site: &Site, symbols: Both<&Symbol>) -> Option<Change> {
    let is_component = symbols.map(|symbol| match symbol.role() {
        Some(PulumiRole::Resource(resource)) => Some(resource.is_component),
        _ => None,
    });
    let (was, is_component) = is_component.old.zip(is_component.new)?;
    (was != is_component).then(|| site.change(ChangeKind::ResourceKind { is_component }))
}

pub(in crate::compare) fn token(site: &Site, Both { old, new }: Both<&Symbol>) -> Option<Change> {
    let tokens = Both { old: old.token()?, new: new.token()? };
    let aliased = new.registration.aliases.contains(tokens.old);
    (tokens.old != tokens.new).then(|| site.change(ChangeKind::Token { tokens: tokens.cloned(), aliased }))
}

/// `live_tokens` are all that the new version answers to. An alias that has moved to another resource still keeps old
/// stacks whole.
pub(in crate::compare) fn aliases(
    site: &Site,
    Both { old, new }: Both<&Symbol>,
    live_tokens: &FxHashSet<&Name>,
) -> Option<Change> {
    old.token().and(new.token())?;
    let lost: Vec<_> =
        old.registration.aliases.iter().filter(|alias| !live_tokens.contains(alias)).cloned().collect();
    (!lost.is_empty()).then(|| site.change(ChangeKind::AliasRemoved(lost)))
}

/// The inputs whose change now replaces the resource, or no longer does.
pub(in crate::compare) fn replacements<'s>(symbols: Both<&'s Symbol>) -> Vec<(&'s Member, ChangeKind)> {
    let paths = symbols.map(|symbol| symbol.pulumi()?.replace_on_changes.as_ref());
    let Some((old, new)) = paths.old.zip(paths.new).filter(|(old, new)| old != new) else {
        return Vec::new();
    };
    let of_input = |input: &'s Member| {
        let wire_name = input.wire_name.as_ref().unwrap_or(&input.name);
        let only = |own: &[Name], other: &[Name]| -> Vec<_> {
            let within = own.iter().filter(|path| path.split(['.', '[']).next() == Some(wire_name));
            within.filter(|path| !other.contains(path)).cloned().collect()
        };
        let (lost, gained) = (only(old, new), only(new, old));
        (!lost.is_empty() || !gained.is_empty()).then_some((input, ChangeKind::Replacement { lost, gained }))
    };
    // An input that came or went has its own change, and no program sets it in both versions.
    symbols
        .new
        .members()
        .iter()
        .filter(|input| symbols.old.member(&input.name).is_some())
        .filter_map(of_input)
        .collect()
}
