//! Takes a name that programs use as a value, and gives its type, however it is declared: a class is something to
//! construct that has its static members, and a namespace or an enum is an object.

use crate::model::{
    CONSTRUCT, Field, Item, Kind, Member, Operator, Parameter, Passing, Reference, Signature, Surface,
    Symbol, Traits, Type, VALUE, copy_name, display_name, last_segment, parent_path, sort_members,
};

impl Surface {
    /// What `typeof` gives for it.
    pub(super) fn value_of(&self, named: &Reference) -> Option<Type> {
        self.value_named(&named.name).or_else(|| {
            let holder =
                self.value_of(&named.name.contains('.').then(|| parent_path(&named.name))?.into())?;
            Some(Type::clone(&self.shape(&holder)?.member(last_segment(&named.name))?.ty))
        })
    }

    /// Without what is declared inside it, if it is a namespace too.
    pub fn own_value(&self, name: &str) -> Option<Type> {
        self.declared_value(self.get(&copy_name(name, VALUE)).or_else(|| self.get(name))?)
    }

    /// `name` is a symbol's own, or that of a namespace.
    pub fn value_named(&self, name: &str) -> Option<Type> {
        let own = self.own_value(name);
        let prefix = format!("{name}.");
        let inside = self
            .symbols
            .starting_with(&prefix)
            .map(|symbol| (display_name(&symbol.name[prefix.len()..]), symbol));
        let members = inside.filter(|(inner, symbol)| !inner.contains('.') && symbol.gives_value()).map(
            |(inner, symbol)| {
                Member::new(
                    inner,
                    Type::operation(Operator::TypeOf, [Type::Named(reference_to_value(self, symbol))]),
                    0,
                )
            },
        );
        let namespace = Some(object(members.collect())).filter(|object| *object != Type::Object([].into()));
        (own.is_some() || namespace.is_some()).then(|| Type::intersection(own.into_iter().chain(namespace)))
    }

    /// The object of literals that shares its name with an alias, if the alias spells out exactly its values.
    pub fn enum_beside(&self, alias: &Symbol) -> Option<&Symbol> {
        let object = self.get(&copy_name(&alias.name, VALUE)).filter(|object| object.kind() == Kind::Enum)?;
        let values = Type::union(object.members().iter().map(|member| Type::clone(&member.ty)));
        (alias.value() == Some(&values)).then_some(object)
    }

    fn declared_value(&self, symbol: &Symbol) -> Option<Type> {
        match &symbol.item {
            Item::Function(ty) | Item::Constant(ty) => Some(ty.clone()),
            Item::Enum(declared) => Some(object(declared.values.clone())),
            Item::Class(_) => {
                let instance =
                    Type::generic(symbol.reference(), symbol.type_parameters().iter().map(|_| Type::Any));
                let shape = self.shape(&instance)?;
                let anything = Parameter::new("...", Type::Any, Passing::Rest, false);
                let implied = Signature::new(
                    Vec::from_iter((!shape.unknown_bases.is_empty()).then_some(anything)),
                    Type::Unstated,
                );
                let constructor = shape.member(self.constructor_name());
                let mut construct = constructor.map_or(Type::function(implied), |own| Type::clone(&own.ty));
                if let Type::Function(overloads) = &mut construct {
                    overloads.iter_mut().for_each(|overload| overload.returns = instance.clone());
                }
                let statics = shape
                    .members
                    .into_iter()
                    .filter(|member| member.traits & (Traits::STATIC | Traits::PROTECTED) == Traits::STATIC);
                let statics = statics.map(|member| Member {
                    name: member.plain_name().into(),
                    traits: member.traits - Traits::STATIC,
                    ..member
                });
                Some(object(
                    statics
                        .chain([Member { traits: Traits::METHOD, ..Member::new(CONSTRUCT, construct, 0) }])
                        .collect(),
                ))
            }
            Item::Interface(_) | Item::Alias(_) | Item::Pulumi(_) => None,
        }
    }
}

/// How `typeof` refers to a symbol, which is by the type of the same name if there is one.
fn reference_to_value(surface: &Surface, symbol: &Symbol) -> Reference {
    surface.get(display_name(&symbol.name)).unwrap_or(symbol).reference()
}

fn object(mut members: Vec<Member>) -> Type {
    sort_members(&mut members);
    Type::Object(members.into_iter().map(Field::from).collect())
}
