//! The stored shape of a snapshot, kept apart from the model so that the model is free to change.
//!
//! The conversions name every field, so a new one in the model does not compile until it is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use thin_vec::ThinVec;

use crate::lang;
use crate::model::http::Http;
use crate::model::{
    Accepts, Alias, Binding, Class, Docs, Enum, Extent, Flaw, Gap, Heritage, Installed, Interface, Invoke,
    Item, Kind, Location, Marks, Member, Name, Package, Provider, PulumiItem, PulumiRole, Reference,
    Registration, Remark, Resource, SharedStars, SharedType, Side, Spelling, Stability, Surface, Symbol,
    SymbolId, Traits, Twin, Type, Variable, Visibility, is_default,
};
use crate::pulumi::schema;

/// Declares a struct whose fields after the `;` are left out of the file where they have their default.
macro_rules! stored {
    ($name:ident $(<$members:ident>)? { $($field:ident: $ty:ty),*; $($optional:ident: $optional_ty:ty),* $(,)? }) => {
        #[derive(PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name $(<$members: Default + PartialEq>)? {
            $($field: $ty,)*
            $(#[serde(default, skip_serializing_if = "is_default")] $optional: $optional_ty,)*
        }
    };
}

/// `writer` gives the same fields, one after another.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Snapshot {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "format_version")]
    _format_version: u64,
    reader_version: Option<u64>,
    package: Package,
    #[serde(default)]
    installed: Option<Installed>,
    #[serde(default)]
    provider: Option<Provider>,
    root: String,
    spellings: BTreeSet<Spelling>,
    gaps: Vec<Gap>,
    is_partial: bool,
    #[serde(default)]
    type_only: BTreeSet<Name>,
    #[serde(default)]
    bindings: BTreeMap<Name, Binding>,
    #[serde(default)]
    extents: BTreeMap<Name, Extent>,
    #[serde(default)]
    shared_stars: Vec<SharedStars>,
    #[serde(default)]
    http: Http,
    symbols: BTreeMap<Name, ReadSymbol>,
    sources: BTreeMap<Name, ReadSource>,
    flaws: Vec<Flaw>,
}

stored!(StoredSymbol<Members> {
    kind: Kind, side: Side;
    other_names: ThinVec<Name>,
    anonymous: bool,
    hand_written: bool,
    whole_class: bool,
    owner: Option<Reference>,
    twin: Option<Twin>,
    token: Option<Name>,
    aliases: ThinVec<Name>,
    replace_on_changes: Option<ThinVec<Name>>,
    deprecated: Option<Remark>,
    positional: Vec<Name>,
    value: Option<Type>,
    bases: ThinVec<Type>,
    type_parameters: ThinVec<Variable>,
    marks: Marks,
    is_record: bool,
    is_abstract: bool,
    is_component: bool,
    is_shared: bool,
    is_sealed: bool,
    is_constant: bool,
    is_passed_back: bool,
    is_inferred: bool,
    stability: Stability,
    defaults_unstated: bool,
    synchronous: bool,
    members: Members,
});

stored!(StoredMember {
    r#type: SharedType;
    required: Option<bool>,
    required_in_typescript: Option<bool>,
    wire_name: Option<Name>,
    accepts: Accepts,
    traits: Traits,
    secret: Option<bool>,
    default: Option<Remark>,
    deprecated: Option<Remark>,
});

stored!(Source<Members> { file: Arc<str>, line: u32; docs: (u32, Box<str>), members: Members, incidental_names: ThinVec<Name> });

/// A line number, the checksum of the docs, and their first sentence.
type MemberSource<Text> = (u32, u32, Text);
type ReadSymbol = StoredSymbol<BTreeMap<Name, StoredMember>>;
type ReadSource = Source<BTreeMap<Name, MemberSource<Box<str>>>>;

/// What is written as a map, and is in the order of its names already.
#[derive(PartialEq)]
struct ByName<'a, T>(Vec<(&'a Name, T)>);

impl<'a, T> ByName<'a, T> {
    fn of(symbol: &'a Symbol, stored: impl Fn(&'a Member) -> T) -> Option<Self> {
        let members = symbol.members().iter().map(|member| (&member.name, stored(member)));
        (members.len() > 0).then(|| Self(members.collect()))
    }
}

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

pub(super) fn stored_symbol(symbol: &Symbol) -> impl Serialize {
    let Symbol {
        id: _,
        name: _,
        docs: _,
        location: _,
        incidental_names: _,
        item: _,
        other_names,
        visibility,
        side,
        deprecated,
        stability,
        is_passed_back,
        is_inferred,
        states_defaults,
        registration: Registration { token, aliases },
    } = symbol;
    // Format 1 marks each value of a nominal enum as static.
    let marks = if symbol.is_nominal_enum() { Traits::STATIC } else { Traits::empty() };
    StoredSymbol {
        kind: symbol.kind(),
        side: *side,
        other_names: other_names.clone(),
        anonymous: *visibility != Visibility::Public,
        hand_written: symbol.pulumi().is_some_and(|item| item.is_hand_written),
        whole_class: symbol.is_whole_class(),
        owner: symbol.owner().cloned(),
        twin: symbol.twin().cloned(),
        token: token.clone(),
        aliases: aliases.clone(),
        replace_on_changes: symbol.pulumi().and_then(|item| item.replace_on_changes.clone()),
        deprecated: deprecated.clone(),
        positional: symbol.positional().to_vec(),
        value: symbol.value().cloned(),
        bases: symbol.bases().into(),
        type_parameters: symbol.type_parameters().into(),
        marks: symbol.marks(),
        is_record: symbol.is_record(),
        is_abstract: symbol.is_abstract(),
        is_component: matches!(symbol.role(), Some(PulumiRole::Resource(resource)) if resource.is_component),
        is_shared: *visibility == Visibility::PrivateShared,
        is_sealed: symbol.is_sealed(),
        is_constant: matches!(&symbol.item, Item::Enum(declared) if declared.is_constant),
        is_passed_back: *is_passed_back,
        is_inferred: *is_inferred,
        stability: *stability,
        defaults_unstated: !states_defaults,
        synchronous: matches!(symbol.role(), Some(PulumiRole::Invoke(invoke)) if invoke.is_synchronous),
        members: ByName::of(symbol, |member| stored_member(member, marks)),
    }
}

fn stored_member(member: &Member, marks: Traits) -> StoredMember {
    let Member {
        name: _,
        docs: _,
        line: _,
        wire_name,
        ty,
        required,
        required_in_typescript,
        accepts,
        traits,
        secret,
        default,
        deprecated,
    } = member;
    StoredMember {
        r#type: ty.clone(),
        required: *required,
        required_in_typescript: *required_in_typescript,
        wire_name: wire_name.clone(),
        accepts: *accepts,
        traits: *traits | marks,
        secret: *secret,
        default: default.clone(),
        deprecated: deprecated.clone(),
    }
}

pub(super) fn stored_source(
    symbol @ Symbol { location, docs, incidental_names, .. }: &Symbol,
) -> impl Serialize {
    Source {
        file: location.file.clone(),
        line: location.line,
        docs: (docs.digest(), docs.summary().into()),
        members: ByName::of(symbol, |Member { line, docs, .. }| -> MemberSource<_> {
            (*line, docs.digest(), docs.summary())
        }),
        incidental_names: incidental_names.clone(),
    }
}

impl TryFrom<Snapshot> for Surface {
    type Error = String;

    fn try_from(
        Snapshot {
            reader_version,
            package,
            installed,
            provider,
            root,
            spellings,
            gaps,
            flaws,
            is_partial,
            type_only,
            bindings,
            extents,
            shared_stars,
            http,
            symbols,
            mut sources,
            ..
        }: Snapshot,
    ) -> Result<Self, String> {
        if symbols.is_empty() {
            return Err("it has no symbols".to_owned());
        }
        let restored = symbols.into_iter().map(|(name, stored)| {
            let source =
                sources.remove(&name).ok_or_else(|| format!("{name} is missing from its sources"))?;
            restore(name, stored, source)
        });
        let mut surface = Self::new(lang::rules(package.language), package, root);
        (surface.spellings, surface.gaps, surface.flaws, surface.is_partial) =
            (spellings, gaps, flaws, is_partial);
        (surface.installed, surface.type_only, surface.bindings) = (installed, type_only, bindings);
        (surface.http, surface.extents, surface.shared_stars) = (http, extents, shared_stars);
        surface.set_symbols(restored.collect::<Result<_, String>>()?);
        (surface.provider, surface.is_early) = (provider, reader_version.is_none());
        if let Some(frontend) = lang::frontend(surface.package.language) {
            surface.builtins = frontend.builtins();
            if surface.is_early {
                frontend.complete_stored(&mut surface);
            }
        } else if surface.is_early {
            schema::complete_stored(&mut surface);
        }
        surface.infer_variances();
        Ok(surface)
    }
}

fn restore(name: Name, stored: ReadSymbol, mut source: ReadSource) -> Result<Symbol, String> {
    let members = stored.members.into_iter().map(|(name, member)| {
        let StoredMember {
            r#type,
            required,
            required_in_typescript,
            wire_name,
            accepts,
            traits,
            secret,
            default,
            deprecated,
        } = member;
        let (line, digest, summary) = source.members.remove(&name).unwrap_or((source.line, 0, "".into()));
        let docs = Docs::of(&summary, digest);
        Member {
            name,
            wire_name,
            ty: r#type,
            required,
            required_in_typescript,
            accepts,
            traits,
            secret,
            default,
            deprecated,
            docs,
            line,
        }
    });
    let mut members: Vec<_> = members.collect();
    let heritage =
        Heritage { type_parameters: stored.type_parameters, bases: stored.bases, marks: stored.marks };
    let pulumi = |role, members| {
        Item::Pulumi(PulumiItem {
            role,
            members,
            twin: stored.twin.map(Box::new),
            is_hand_written: stored.hand_written,
            replace_on_changes: stored.replace_on_changes,
        })
    };
    let StoredSymbol { is_abstract, is_component, is_record, positional, value, .. } = stored;
    let item = match (stored.kind, stored.owner) {
        (Kind::Interface, owner) => {
            Item::Interface(Interface { members, heritage, is_record, owner: owner.map(Box::new) })
        }
        (Kind::Class, _) => Item::Class(Class {
            other_names: None,
            members,
            heritage,
            is_abstract,
            has_private_members: stored.is_sealed,
            record: is_record.then(|| positional.into()),
        }),
        (Kind::Function, _) => Item::Function(value.unwrap_or(Type::Unstated)),
        (Kind::Constant, _) => Item::Constant(value.unwrap_or(Type::Unstated)),
        (Kind::Alias, _) => Item::Alias(Alias {
            type_parameters: heritage.type_parameters,
            value: value.unwrap_or(Type::Unstated),
        }),
        (Kind::Enum, _) => {
            let is_nominal = members.first().is_some_and(|value| value.traits.contains(Traits::STATIC));
            members.iter_mut().for_each(|value| value.traits -= Traits::STATIC);
            Item::Enum(Enum {
                values: members,
                is_nominal: Some(is_nominal),
                is_constant: stored.is_constant,
            })
        }
        (Kind::Operation | Kind::Module | Kind::Package, _) => {
            return Err(format!("{name} is of a kind that no symbol has"));
        }
        (kind, Some(owner)) => pulumi(PulumiRole::part_of(owner, kind), members),
        (Kind::Resource, None) => pulumi(
            PulumiRole::Resource(Resource {
                is_component,
                is_abstract,
                is_whole_class: stored.whole_class,
                heritage,
            }),
            members,
        ),
        (kind @ (Kind::Invoke | Kind::Method), None) => {
            let invoke = Invoke {
                is_method: kind == Kind::Method,
                positional,
                returns: value,
                is_synchronous: stored.synchronous,
            };
            pulumi(PulumiRole::Invoke(invoke.into()), members)
        }
        (Kind::Type, None) => pulumi(PulumiRole::Type, members),
        (Kind::Config, None) => pulumi(PulumiRole::Config, members),
    };
    Ok(Symbol {
        id: SymbolId::default(),
        name,
        other_names: stored.other_names,
        incidental_names: source.incidental_names,
        visibility: match (stored.is_shared, stored.anonymous) {
            (true, _) => Visibility::PrivateShared,
            (false, true) => Visibility::Private,
            (false, false) => Visibility::Public,
        },
        side: stored.side,
        location: Location { file: source.file, line: source.line },
        docs: Docs::of(&source.docs.1, source.docs.0),
        deprecated: stored.deprecated,
        stability: stored.stability,
        is_passed_back: stored.is_passed_back,
        is_inferred: stored.is_inferred,
        states_defaults: !stored.defaults_unstated,
        registration: Registration { token: stored.token, aliases: stored.aliases },
        item,
    })
}
