//! Takes a linked surface, and marks the classes that are a TypedDict or a record only through their bases,
//! and the members that matter only because of a base.

use rustc_hash::FxHashSet;

use super::records::SETTINGS;
use crate::lang::python::{requirements, standard_classes};
use crate::model::{
    Class, Interface, Item, Kind, Marks, Member, Primitive, Stability, Surface, Symbol, Traits, Type,
    last_segment, parent_path,
};
use crate::types::Shape;

/// Bases that give no members.
const MARKERS: [&str; 5] =
    ["typing.Generic", "typing.Protocol", "typing.TypedDict", "typing.NamedTuple", "abc.ABC"];
/// The classes of other packages whose subclasses are constructed from their fields.
const MODELS: [&str; 6] = ["BaseModel", "BaseSettings", "GenericModel", "RootModel", "SQLModel", "Struct"];
/// Bases may go round in a circle.
const DEEPEST: usize = 32;

pub(in crate::lang::python) fn is_model(name: &str) -> bool {
    MODELS.contains(&last_segment(name))
}

/// Call this once it is known which classes are records.
pub(in crate::lang::python) fn settle_members(surface: &mut Surface) {
    let abstracted = surface.members().filter(|(_, member)| member.traits.contains(Traits::ABSTRACT));
    let abstracted: FxHashSet<_> = abstracted.map(|(_, member)| member.name.clone()).collect();
    let is_inherited = |class: &Symbol, name: &str| {
        let has = |shape: Shape| shape.member(name).is_some() || !shape.unknown_bases.is_empty();
        class.bases().iter().any(|base| {
            surface.shape(base).map_or_else(|| standard_classes::has_member(base, name) != Some(false), has)
        })
    };
    let inherited = surface.members().filter(|(class, member)| {
        member.traits.contains(Traits::STUB_ONLY) && is_inherited(class, &member.name)
    });
    let inherited: FxHashSet<_> = inherited.map(|(class, member)| (class.id, member.name.clone())).collect();
    let is_settings = |symbol: &&Symbol| {
        SETTINGS.contains(&last_segment(&symbol.name))
            && surface.get(parent_path(&symbol.name)).is_some_and(Symbol::is_record)
    };
    let settings: FxHashSet<_> = surface.symbols.iter().filter(is_settings).map(|symbol| symbol.id).collect();
    for symbol in surface.symbols.iter_mut().filter(|symbol| !symbol.is_generated()) {
        let id = symbol.id;
        if settings.contains(&id) {
            symbol.stability = Stability::Internal;
        }
        let Some(members) = symbol.member_list() else { continue };
        // A private method is of interest only where it is abstract, or implements one that is.
        members
            .retain(|member| !member.traits.contains(Traits::PROTECTED) || abstracted.contains(&member.name));
        for member in members
            .iter_mut()
            .filter(|member| !inherited.is_empty() && inherited.contains(&(id, member.name.clone())))
        {
            member.traits -= Traits::STUB_ONLY;
        }
    }
}

/// An attribute that a class assigns without an annotation has the type that a base declares for it.
pub(in crate::lang::python) fn inherit_annotations(surface: &mut Surface) {
    let is_declared = |member: &&Member| {
        !member.traits.intersects(Traits::INFERRED | Traits::METHOD | Traits::PROPERTY)
            && *member.ty != Type::Unstated
    };
    let declared = |class: &Symbol, name: &str| {
        let bases = surface.lineage(class);
        let ty = &bases.iter().find_map(|base| base.member(name).filter(is_declared))?.ty;
        // A type variable means another thing in each subclass.
        bases.iter().all(|base| base.type_parameters().is_empty()).then(|| ty.clone())
    };
    let mut found = Vec::new();
    for (at, class) in surface.symbols.iter().enumerate().filter(|(_, class)| !class.bases().is_empty()) {
        let assigned = class.members().iter().enumerate().filter(|(_, member)| {
            member.traits.contains(Traits::INFERRED) && !member.traits.contains(Traits::PROPERTY)
        });
        found.extend(assigned.filter_map(|(index, own)| Some((at, index, declared(class, &own.name)?))));
    }
    for (at, index, ty) in found {
        let member = &mut surface.symbols[at].members_mut()[index];
        (member.ty, member.traits) = (ty, member.traits - Traits::INFERRED);
    }
}

/// pydantic 1 gives a field that takes `None` that as its default.
pub(in crate::lang::python) fn imply_defaults(surface: &mut Surface) {
    let range =
        surface.installed.iter().flat_map(|installed| &installed.shared).find_map(|all| all.get("pydantic"));
    let is_first = range.is_some_and(|range| requirements::ends_before(range, 2));
    let is_of_first = |base: &Type| {
        let name = base.as_named().map_or("", |(name, _)| name);
        is_model(name) && name.starts_with(if is_first { "pydantic." } else { "pydantic.v1." })
    };
    let has_base =
        |class: &Symbol| surface.lineage(class).iter().any(|own| own.bases().iter().any(is_of_first));
    let models: Vec<_> = surface.symbols.iter().map(|class| class.is_record() && has_base(class)).collect();
    for (model, _) in surface.symbols.iter_mut().zip(models).filter(|(_, is_model)| *is_model) {
        for field in model
            .members_mut()
            .iter_mut()
            .filter(|own| own.traits.contains(Traits::FIELD | Traits::UNASSIGNED))
        {
            if field.ty.has_arm(&Type::NULL) || *field.ty == Type::Any {
                field.required = Some(false);
            }
        }
    }
}

/// A plain subclass of a dataclass keeps the constructor of that, whatever it annotates.
pub(in crate::lang::python) fn keep_constructors(surface: &mut Surface) {
    let kept = |class: &Symbol| {
        (class.is_record() && !class.marks().contains(Marks::DECORATED)).then_some(())?;
        let lineage = surface.lineage(class);
        let may_make_records = |base: &&Symbol| {
            let Item::Class(own) = &base.item else { return true };
            own.other_names.iter().flatten().any(|name| name == "__init_subclass__")
                || (base.marks() & (Marks::DECORATED | Marks::GENERATED)) == Marks::DECORATED
                || base
                    .bases()
                    .iter()
                    .any(|further| further.as_named().is_some_and(|(name, _)| is_model(name)))
        };
        let made = lineage.iter().find(|base| base.marks().contains(Marks::GENERATED))?;
        let made = surface.shape(&made.as_type()).filter(|_| !lineage.iter().any(may_make_records))?;
        let field = |name| made.member(name).filter(|field| field.traits.contains(Traits::FIELD));
        Some(
            class
                .members()
                .iter()
                .map(|own| field(&own.name).map(|field| field.required))
                .collect::<Vec<_>>(),
        )
    };
    let found: Vec<_> = surface.symbols.iter().map(kept).collect();
    for (class, fields) in surface.symbols.iter_mut().zip(found) {
        for (member, field) in class.members_mut().iter_mut().zip(fields.into_iter().flatten()) {
            let field = field.filter(|_| !member.traits.intersects(Traits::METHOD | Traits::PROPERTY));
            member.traits.set(Traits::FIELD, field.is_some());
            member.required = field.unwrap_or(member.required);
        }
    }
}

pub(in crate::lang::python) fn classify_by_bases(surface: &mut Surface) {
    let is_marker = |base: &Type| {
        *base == Type::Primitive(Primitive::Unknown)
            || base.as_named().is_some_and(|(name, _)| MARKERS.contains(&name.as_str()))
    };
    for heritage in surface.symbols.iter_mut().filter_map(Symbol::heritage_mut) {
        heritage.bases = heritage.bases.iter().filter(|base| !is_marker(base)).cloned().collect();
    }
    for _ in 0..DEEPEST {
        let record_kind = |base: &Type| match surface.declaration(base) {
            Some((base, _)) => {
                Some(surface.unaliased(base)).filter(|base| base.is_record()).map(|base| base.kind())
            }
            None => base.as_named().filter(|(name, _)| is_model(name)).map(|_| Kind::Class),
        };
        let plain = surface
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| symbol.kind() == Kind::Class && !symbol.is_record());
        let found: Vec<_> = plain
            .filter_map(|(at, symbol)| Some((at, symbol.bases().iter().find_map(record_kind)?)))
            .collect();
        if found.is_empty() {
            return;
        }
        for (at, kind) in found {
            let item = &mut surface.symbols[at].item;
            let Item::Class(class) = item else { continue };
            class.record = Some(Default::default());
            if kind == Kind::Interface {
                let Class { members, heritage, .. } = std::mem::take(class);
                *item = Item::Interface(Interface { members, heritage, is_record: true, owner: None });
            }
        }
    }
}
