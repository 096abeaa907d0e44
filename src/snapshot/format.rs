//! The stored shape of a snapshot, kept apart from the model so that the model is free to change.
//!
//! The conversions name every field, so a new one in the model does not compile until it is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lang;
use crate::model::{
    Accepts, Docs, Flaw, Gap, Kind, Location, Member, Name, Package, Side, Spelling, Surface, Symbol, Traits,
    Twin, Type, Variable, is_default,
};

/// Declares a struct whose fields after the `;` are left out of the file where they have their default.
macro_rules! stored {
    ($name:ident { $($field:ident: $ty:ty),*; $($optional:ident: $optional_ty:ty),* $(,)? }) => {
        #[derive(PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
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
    package: Package,
    root: String,
    spellings: BTreeSet<Spelling>,
    gaps: Vec<Gap>,
    is_partial: bool,
    symbols: BTreeMap<Name, StoredSymbol>,
    sources: BTreeMap<Name, Source>,
    flaws: Vec<Flaw>,
}

stored!(StoredSymbol {
    kind: Kind, side: Side;
    other_names: Vec<Name>,
    anonymous: bool,
    hand_written: bool,
    owner: Option<Name>,
    twin: Option<Twin>,
    token: Option<Name>,
    aliases: Vec<Name>,
    replace_on_changes: Option<Vec<Name>>,
    deprecated: Option<Box<str>>,
    positional: Vec<Name>,
    value: Option<Type>,
    bases: Box<[Type]>,
    type_parameters: Box<[Variable]>,
    is_record: bool,
    is_abstract: bool,
    is_component: bool,
    is_shared: bool,
    defaults_unstated: bool,
    synchronous: bool,
    members: BTreeMap<Name, StoredMember>,
});

stored!(StoredMember {
    r#type: Type;
    required: Option<bool>,
    required_in_typescript: Option<bool>,
    wire_name: Option<Name>,
    accepts: Accepts,
    traits: Traits,
    secret: Option<bool>,
    default: Option<Box<str>>,
    deprecated: Option<Box<str>>,
});

stored!(Source { file: Arc<str>, line: u32; docs: (u32, Box<str>), members: BTreeMap<Name, MemberSource>, incidental_names: Box<[Name]> });

/// A line number, the checksum of the docs, and their first sentence.
type MemberSource = (u32, u32, Box<str>);

pub(super) fn stored_symbol(symbol: &Symbol) -> impl Serialize {
    let Symbol {
        name: _,
        docs: _,
        location: _,
        incidental_names: _,
        other_names,
        anonymous,
        hand_written,
        kind,
        side,
        owner,
        twin,
        token,
        aliases,
        replace_on_changes,
        deprecated,
        positional,
        value,
        bases,
        type_parameters,
        is_record,
        is_abstract,
        is_component,
        is_shared,
        states_defaults,
        synchronous,
        members,
    } = symbol;
    StoredSymbol {
        kind: *kind,
        side: *side,
        other_names: other_names.clone(),
        anonymous: *anonymous,
        hand_written: *hand_written,
        owner: owner.clone(),
        twin: twin.clone(),
        token: token.clone(),
        aliases: aliases.clone(),
        replace_on_changes: replace_on_changes.clone(),
        deprecated: deprecated.clone(),
        positional: positional.clone(),
        value: value.clone(),
        bases: bases.clone(),
        type_parameters: type_parameters.clone(),
        is_record: *is_record,
        is_abstract: *is_abstract,
        is_component: *is_component,
        is_shared: *is_shared,
        defaults_unstated: !states_defaults,
        synchronous: *synchronous,
        members: members.iter().map(|member| (member.name.clone(), stored_member(member))).collect(),
    }
}

fn stored_member(member: &Member) -> StoredMember {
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
        traits: *traits,
        secret: *secret,
        default: default.clone(),
        deprecated: deprecated.clone(),
    }
}

pub(super) fn stored_source(
    Symbol { location, docs, members, incidental_names, .. }: &Symbol,
) -> impl Serialize {
    let member = |Member { name, line, docs, .. }: &Member| {
        (name.clone(), (*line, docs.digest, docs.summary().into()))
    };
    Source {
        file: location.file.clone(),
        line: location.line,
        docs: (docs.digest, docs.summary().into()),
        members: members.iter().map(member).collect(),
        incidental_names: incidental_names.clone(),
    }
}

impl TryFrom<Snapshot> for Surface {
    type Error = String;

    fn try_from(
        Snapshot { package, root, spellings, gaps, flaws, is_partial, symbols, mut sources, .. }: Snapshot,
    ) -> Result<Self, String> {
        if symbols.is_empty() {
            return Err("it has no symbols".to_owned());
        }
        let restored = symbols.into_iter().map(|(name, stored)| {
            let source =
                sources.remove(&name).ok_or_else(|| format!("{name} is missing from its sources"))?;
            Ok(restore(name, stored, source))
        });
        Ok(Self {
            rules: lang::rules(package.language),
            package,
            root,
            spellings,
            gaps,
            flaws,
            is_partial,
            symbols: restored.collect::<Result<_, String>>()?,
        })
    }
}

fn restore(name: Name, stored: StoredSymbol, mut source: Source) -> Symbol {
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
    Symbol {
        members: members.collect(),
        name,
        other_names: stored.other_names,
        anonymous: stored.anonymous,
        hand_written: stored.hand_written,
        kind: stored.kind,
        side: stored.side,
        owner: stored.owner,
        twin: stored.twin,
        token: stored.token,
        aliases: stored.aliases,
        replace_on_changes: stored.replace_on_changes,
        deprecated: stored.deprecated,
        docs: Docs::of(&source.docs.1, source.docs.0),
        location: Location { file: source.file, line: source.line },
        positional: stored.positional,
        value: stored.value,
        bases: stored.bases,
        type_parameters: stored.type_parameters,
        is_record: stored.is_record,
        is_abstract: stored.is_abstract,
        is_component: stored.is_component,
        is_shared: stored.is_shared,
        incidental_names: source.incidental_names,
        states_defaults: !stored.defaults_unstated,
        synchronous: stored.synchronous,
    }
}
