//! Takes a hand-written resource, and adds to it all that the plain reader finds in its class.

use super::annotation::Annotation;
use super::detect::{pulumi_name, resource_base};
use super::layer::Layer;
use crate::lang::python::syntax::Class;
use crate::model::{Item, PulumiItem, Symbol, Traits, Type, join};
use crate::pulumi::component;

impl Layer<'_> {
    /// Its methods must have been declared before.
    pub fn add_class(&mut self, resource: &mut PulumiItem, class: &Class) {
        let Item::Class(mut plain) = self.reader.class_item(class, &class.name) else { return };
        let api = &self.reader.api;
        let unwrap = |ty: &Type| Annotation::of(ty.clone(), &api.scope, false);
        for member in &mut plain.members {
            if member.name == "__init__" {
                // Its parameters are inputs too, and there `Input` is no part of their types.
                member
                    .ty
                    .update(|ty| ty.parameters_mut().for_each(|each| each.ty = unwrap(&each.ty).with_none()));
            } else if !member.traits.contains(Traits::METHOD) {
                component::note_output(member, |path| pulumi_name(&api.scope, path));
                let Annotation { ty, optional, .. } = unwrap(&member.ty);
                (member.required, member.ty) = ((ty != Type::Unstated).then_some(!optional), ty);
            }
        }
        let pulumi_base = resource_base(&api.scope, class);
        let is_other =
            |base: &&Type| base.as_named().and_then(|(path, _)| pulumi_name(&api.scope, path)) != pulumi_base;
        plain.heritage.bases = plain.heritage.bases.iter().filter(is_other).cloned().collect();
        component::add_class(resource, plain, |member| {
            api.find(&join(&class.name, member)).is_some_and(Symbol::is_principal)
        });
    }
}
