//! One declaration: its names, its place, and the item that it declares.
//!
//! The methods read what several kinds of item have in common, and give nothing for the others.

use std::sync::Arc;

use thin_vec::ThinVec;

use super::docs::Docs;
use super::item::{Class, Heritage, Interface, Item, Marks, PulumiItem, PulumiRole, Resource, Twin};
use super::kind::{Kind, Side};
use super::member::{Member, find_member, sort_members};
use super::names::{ELSEWHERE, Name, display_name};
use super::reference::{Reference, SymbolId};
use super::remark::Remark;
use super::stability::Stability;
use super::types::{Traits, Type, Variable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    /// No program can write its name, so only its members are API: an inline or unexported type, or the inputs of a
    /// resource that has no Args class.
    Private,
    /// A private interface or alias that is used in so many places that its changes are told once, under its private name.
    PrivateShared,
}

/// What Pulumi's engine knows a resource or function by. A plain class or function that registers one has it too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Registration {
    pub token: Option<Name>,
    /// Earlier tokens, sorted.
    pub aliases: ThinVec<Name>,
}

/// Its lists that are mostly empty are one word wide, as a large SDK has hundreds of thousands of symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// Given when its surface is put together.
    pub id: SymbolId,
    /// What a user types after the package's name.
    pub name: Name,
    /// Further paths under which the same declaration is exported.
    pub other_names: ThinVec<Name>,
    /// Paths that reach it without being API, as where a module imports it for its own use. Their loss is no change.
    pub incidental_names: ThinVec<Name>,
    pub visibility: Visibility,
    pub side: Side,
    pub location: Location,
    pub docs: Docs,
    pub deprecated: Option<Remark>,
    /// As it is marked itself. What holds it may promise less.
    pub stability: Stability,
    /// Whether only the library makes whole values of it, and programs at most pass those back or give some members.
    pub is_passed_back: bool,
    /// Whether the code that applies defaults was read, so that a member without one has none.
    pub states_defaults: bool,
    /// Whether it is a constant without an annotation, whose type is that of its value.
    pub is_inferred: bool,
    pub registration: Registration,
    pub item: Item,
}

impl Symbol {
    pub fn new(name: impl Into<Name>, item: Item, side: Side, location: Location) -> Self {
        Self {
            id: SymbolId::default(),
            name: name.into(),
            other_names: ThinVec::new(),
            incidental_names: ThinVec::new(),
            visibility: Visibility::Public,
            side,
            location,
            docs: Docs::default(),
            deprecated: None,
            stability: Stability::Stable,
            is_passed_back: false,
            states_defaults: false,
            is_inferred: false,
            registration: Registration::default(),
            item,
        }
    }

    pub fn kind(&self) -> Kind {
        self.item.kind()
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name).chain(&self.other_names)
    }

    pub fn reference(&self) -> Reference {
        Reference { name: self.name.clone(), id: Some(self.id) }
    }

    pub fn is_public(&self) -> bool {
        self.visibility == Visibility::Public
    }

    /// True for ordinary code that programs cannot name.
    pub fn is_private(&self) -> bool {
        !self.is_public() && (self.kind().is_ordinary() || self.is_inlined())
    }

    /// True for a private alias, interface or value, which is compared wherever it is used and not by itself.
    pub fn is_inlined(&self) -> bool {
        self.visibility == Visibility::Private
            && match &self.item {
                Item::Interface(interface) => interface.owner.is_none(),
                Item::Function(_) | Item::Alias(_) | Item::Constant(_) => true,
                // Where a type has its name, only `typeof` leads to it.
                Item::Enum(_) => self.name != display_name(&self.name),
                Item::Class(_) | Item::Pulumi(_) => false,
            }
    }

    /// Whether it is a function or a constant, and no type.
    pub fn is_value(&self) -> bool {
        matches!(self.item, Item::Function(_) | Item::Constant(_))
    }

    /// Whether programs can use its name as a value, as they can a class's.
    pub fn gives_value(&self) -> bool {
        !matches!(self.item, Item::Interface(_) | Item::Alias(_))
            && self.kind() != Kind::Type
            && self.owner().is_none()
    }

    /// Whether it is a class with private members, so that only its own instances are of its type.
    pub fn is_sealed(&self) -> bool {
        matches!(&self.item, Item::Class(class) if class.has_private_members)
    }

    /// Whether programs give this member when they make a value of this class, and do not only read it.
    pub fn is_given(&self, member: &Member) -> bool {
        match self.is_record() {
            true => member.traits.contains(Traits::FIELD),
            false => {
                matches!(self.side, Side::Input | Side::Both)
                    && !member.traits.intersects(Traits::METHOD | Traits::STATIC)
            }
        }
    }

    /// Whether values of it have its members. Those of an enum are its values instead.
    pub fn has_members(&self) -> bool {
        matches!(self.item, Item::Class(_) | Item::Interface(_) | Item::Pulumi(_))
    }

    /// Sorted by name once its file is read.
    pub fn members(&self) -> &[Member] {
        match &self.item {
            Item::Class(class) => &class.members,
            Item::Interface(interface) => &interface.members,
            Item::Enum(declared) => &declared.values,
            Item::Pulumi(item) => &item.members,
            Item::Function(_) | Item::Alias(_) | Item::Constant(_) => &[],
        }
    }

    pub fn member_list(&mut self) -> Option<&mut Vec<Member>> {
        match &mut self.item {
            Item::Class(class) => Some(&mut class.members),
            Item::Interface(interface) => Some(&mut interface.members),
            Item::Enum(declared) => Some(&mut declared.values),
            Item::Pulumi(item) => Some(&mut item.members),
            Item::Function(_) | Item::Alias(_) | Item::Constant(_) => None,
        }
    }

    pub fn members_mut(&mut self) -> &mut [Member] {
        self.member_list().map_or(&mut [], |members| members)
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        find_member(self.members(), name)
    }

    pub fn forget_stability(&mut self) {
        self.stability = Stability::Stable;
        let marks = Traits::UNSTABLE | Traits::INTERNAL;
        self.members_mut().iter_mut().for_each(|member| member.traits -= marks);
        let is_marked = |part: &Type| matches!(part, Type::Object(fields) if fields.iter().any(|field| field.traits.intersects(marks)));
        self.update_types(&is_marked, |ty| {
            ty.rewrite_outside_in(&mut |part| {
                if let Type::Object(fields) = part {
                    fields.iter_mut().for_each(|field| field.traits -= marks);
                }
                false
            })
        });
    }

    pub fn sort_members(&mut self) {
        self.member_list().into_iter().for_each(sort_members);
    }

    /// The type of a constant or function, what an alias stands for, or what a provider's function returns.
    pub fn value(&self) -> Option<&Type> {
        match &self.item {
            Item::Function(ty) | Item::Constant(ty) => Some(ty),
            Item::Alias(alias) => Some(&alias.value),
            Item::Pulumi(PulumiItem { role: PulumiRole::Invoke(invoke), .. }) => invoke.returns.as_ref(),
            Item::Class(_) | Item::Interface(_) | Item::Enum(_) | Item::Pulumi(_) => None,
        }
    }

    fn heritage(&self) -> Option<&Heritage> {
        match &self.item {
            Item::Class(class) => Some(&class.heritage),
            Item::Interface(interface) => Some(&interface.heritage),
            Item::Pulumi(PulumiItem { role: PulumiRole::Resource(resource), .. }) => Some(&resource.heritage),
            Item::Function(_) | Item::Alias(_) | Item::Constant(_) | Item::Enum(_) | Item::Pulumi(_) => None,
        }
    }

    pub fn heritage_mut(&mut self) -> Option<&mut Heritage> {
        match &mut self.item {
            Item::Class(class) => Some(&mut class.heritage),
            Item::Interface(interface) => Some(&mut interface.heritage),
            Item::Pulumi(PulumiItem { role: PulumiRole::Resource(resource), .. }) => {
                Some(&mut resource.heritage)
            }
            Item::Function(_) | Item::Alias(_) | Item::Constant(_) | Item::Enum(_) | Item::Pulumi(_) => None,
        }
    }

    pub fn bases(&self) -> &[Type] {
        self.heritage().map_or(&[], |heritage| &heritage.bases)
    }

    pub fn marks(&self) -> Marks {
        self.heritage().map(|heritage| heritage.marks).unwrap_or_default()
    }

    /// Whether it is what another version of Python or another system has under its name.
    pub fn is_for_elsewhere(&self) -> bool {
        self.name.ends_with(ELSEWHERE) && self.name != display_name(&self.name)
    }

    pub fn type_parameters(&self) -> &[Variable] {
        match &self.item {
            Item::Alias(alias) => &alias.type_parameters,
            _ => self.heritage().map_or(&[], |heritage| &heritage.type_parameters),
        }
    }

    /// Whether programs construct it from its fields.
    pub fn is_record(&self) -> bool {
        match &self.item {
            Item::Class(class) => class.record.is_some(),
            Item::Interface(interface) => interface.is_record,
            _ => false,
        }
    }

    pub fn is_abstract(&self) -> bool {
        match &self.item {
            Item::Class(class) => class.is_abstract,
            _ => matches!(self.role(), Some(PulumiRole::Resource(resource)) if resource.is_abstract),
        }
    }

    /// The members that calls may pass by position, in order.
    pub fn positional(&self) -> &[Name] {
        match (&self.item, self.role()) {
            (Item::Class(class), _) => class.record.as_deref().unwrap_or_default(),
            (_, Some(PulumiRole::Invoke(invoke))) => &invoke.positional,
            _ => &[],
        }
    }

    /// Whether it is an enum whose members stand apart from their literals.
    pub fn is_nominal_enum(&self) -> bool {
        matches!(&self.item, Item::Enum(declared) if declared.is_nominal == Some(true) && !declared.values.is_empty())
    }

    pub fn pulumi(&self) -> Option<&PulumiItem> {
        if let Item::Pulumi(item) = &self.item { Some(item) } else { None }
    }

    pub fn pulumi_mut(&mut self) -> Option<&mut PulumiItem> {
        if let Item::Pulumi(item) = &mut self.item { Some(item) } else { None }
    }

    pub fn role(&self) -> Option<&PulumiRole> {
        self.pulumi().map(|item| &item.role)
    }

    /// The resource or function whose inputs, state or result this is.
    pub fn owner(&self) -> Option<&Reference> {
        match (&self.item, self.role()) {
            (Item::Interface(interface), _) => interface.owner.as_deref(),
            (_, Some(PulumiRole::Part(part))) => Some(&part.owner),
            _ => None,
        }
    }

    /// The name of its owner, or else its own.
    pub fn principal_name(&self) -> &Name {
        self.owner().map_or(&self.name, |owner| &owner.name)
    }

    pub fn twin(&self) -> Option<&Twin> {
        self.pulumi()?.twin.as_deref()
    }

    /// Only what Pulumi declares can be a twin.
    pub fn set_twin(&mut self, twin: Option<Twin>) {
        if let Some(item) = self.pulumi_mut() {
            item.twin = twin.map(Box::new);
        }
    }

    pub fn token(&self) -> Option<&Name> {
        self.registration.token.as_ref()
    }

    /// True for a resource or function itself, false for its inputs, state, result and twins.
    pub fn is_principal(&self) -> bool {
        self.owner().is_none() && self.twin().is_none()
    }

    /// Whether it is a resource of whose class all was read.
    pub fn is_whole_class(&self) -> bool {
        matches!(self.role(), Some(PulumiRole::Resource(resource)) if resource.is_whole_class)
    }

    /// Whether it is compared as a class.
    pub fn is_class(&self) -> bool {
        self.kind() == Kind::Class || self.is_whole_class()
    }

    /// Whether a Pulumi generator wrote it.
    pub fn is_generated(&self) -> bool {
        self.pulumi().is_some_and(|item| !item.is_hand_written)
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let bounds = self.type_parameters().iter().flat_map(Variable::types);
        self.members().iter().map(|member| &*member.ty).chain(self.value()).chain(self.bases()).chain(bounds)
    }

    /// Its types other than those of its members, which are shared.
    pub fn own_types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        let (types, variables): (&mut [Type], &mut [Variable]) = match &mut self.item {
            Item::Function(ty) | Item::Constant(ty) => (std::slice::from_mut(ty), &mut []),
            Item::Alias(alias) => (std::slice::from_mut(&mut alias.value), &mut alias.type_parameters),
            Item::Pulumi(PulumiItem { role: PulumiRole::Invoke(invoke), .. }) => {
                (invoke.returns.as_mut_slice(), &mut [])
            }
            Item::Class(Class { heritage, .. })
            | Item::Interface(Interface { heritage, .. })
            | Item::Pulumi(PulumiItem { role: PulumiRole::Resource(Resource { heritage, .. }), .. }) => {
                (&mut heritage.bases, &mut heritage.type_parameters)
            }
            Item::Enum(_) | Item::Pulumi(_) => (&mut [], &mut []),
        };
        types.iter_mut().chain(variables.iter_mut().flat_map(Variable::types_mut))
    }

    /// Changes each of its types that has a part for which `wanted` holds.
    pub fn update_types(&mut self, wanted: &impl Fn(&Type) -> bool, mut change: impl FnMut(&mut Type)) {
        for member in self.members_mut().iter_mut().filter(|member| member.ty.contains(wanted)) {
            member.ty.update(&mut change);
        }
        self.own_types_mut().filter(|ty| ty.contains(wanted)).for_each(change);
    }

    /// Its owner and its main form, where it has them.
    pub fn relatives_mut(&mut self) -> impl Iterator<Item = &mut Reference> {
        let (owner, twin) = match &mut self.item {
            Item::Interface(interface) => (interface.owner.as_deref_mut(), None),
            Item::Pulumi(PulumiItem { role: PulumiRole::Part(part), twin, .. }) => {
                (Some(&mut part.owner), twin.as_mut())
            }
            Item::Pulumi(item) => (None, item.twin.as_mut()),
            Item::Class(_) | Item::Function(_) | Item::Alias(_) | Item::Constant(_) | Item::Enum(_) => {
                (None, None)
            }
        };
        owner.into_iter().chain(twin.map(|twin| &mut twin.of))
    }

    /// Whether they may be one declaration, for all that their members show.
    pub fn resembles(&self, other: &Self) -> bool {
        let (own, others) = (self.keys(), other.keys());
        let shared = own.iter().filter(|key| others.binary_search(key).is_ok()).count();
        shared * 2 >= own.len().min(others.len())
    }

    /// The names of its members, or of the fields of the object type that it is an alias of. They are sorted.
    pub fn keys(&self) -> Vec<&Name> {
        match self.value() {
            Some(Type::Object(fields)) => fields.iter().map(|field| &field.name).collect(),
            _ => self.members().iter().map(|member| &member.name).collect(),
        }
    }

    /// For ordinary symbols: whether they differ in nothing but their names, docs, place and use.
    pub fn declares_the_same(&self, other: &Self) -> bool {
        (self.kind(), self.is_record(), self.value(), self.bases(), self.type_parameters())
            == (other.kind(), other.is_record(), other.value(), other.bases(), other.type_parameters())
            && (self.positional(), self.is_abstract(), self.marks())
                == (other.positional(), other.is_abstract(), other.marks())
            && self.members().len() == other.members().len()
            && self.members().iter().zip(other.members()).all(|(own, other)| own.declares_the_same(other))
    }
}
