//! Takes a class that extends one of Pulumi's, and gives a resource whose members are its outputs.
//!
//! Its methods are declared as symbols of their own, and the interfaces of its inputs and state are noted as its parts.

use swc_common::Spanned;
use swc_ecma_ast::{Class, ClassMember, ClassMethod, MethodKind};

use super::functions::provider_call;
use super::names::{pulumi_name, resource_base};
use super::parts::Parts;
use crate::lang::typescript::members::is_abstract;
use crate::lang::typescript::parser::property_name;
use crate::lang::typescript::reader::{Holder, Reader};
use crate::lang::typescript::signatures::Parameter;
use crate::model::{self, Item, Kind, PulumiItem, PulumiRole, Resource, Side, join};
use crate::pulumi::component;

/// `None` for any other class.
pub(super) fn read(reader: &mut Reader, parts: &Parts, name: &str, class: &Class) -> Option<Item> {
    let is_component = resource_base(&reader.api, class)? == "ComponentResource";
    let role = PulumiRole::Resource(Resource {
        is_component,
        is_abstract: is_abstract(class),
        ..Resource::default()
    });
    // A component counts as hand-written until it shows an `isInstance`, as every generated one does.
    let mut resource = PulumiItem { is_hand_written: is_component, ..PulumiItem::new(role, Vec::new()) };
    for member in &class.body {
        match member {
            ClassMember::ClassProp(p) if reader.is_public(member, p.accessibility) && !p.is_static => {
                resource.members.extend(reader.class_property(p, Some(name)))
            }
            ClassMember::Method(own) if reader.is_public(member, own.accessibility) => {
                method(reader, parts, name, &mut resource, own)
            }
            ClassMember::Constructor(own) => parts.note_parameter(
                reader,
                (name, Kind::Resource),
                &Parameter::of_constructor(own),
                "args",
                Side::Input,
            ),
            _ => {}
        }
    }
    reader.restore_properties(class.span, Holder::Class, true, &mut resource.members);
    if resource.is_hand_written {
        let mut members = reader.class_members(class);
        members
            .iter_mut()
            .for_each(|member| component::note_output(member, |path| pulumi_name(&reader.api, path)));
        let has_symbol = |member: &str| reader.api.find(&join(name, member)).is_some();
        component::add_class(&mut resource, model::Class { members, ..model::Class::default() }, has_symbol);
    }
    Some(Item::Pulumi(resource))
}

fn method(reader: &mut Reader, parts: &Parts, name: &str, resource: &mut PulumiItem, method: &ClassMethod) {
    let Some(key) = property_name(&method.key) else { return };
    let function = &method.function;
    match (method.kind, key.as_str()) {
        (MethodKind::Getter, _) => resource.members.push(reader.member(
            &key,
            Some(name),
            function.return_type.as_deref(),
            method.span,
        )),
        (MethodKind::Setter, _) => {}
        (_, "isInstance") => resource.is_hand_written = false,
        (_, "get") if method.is_static => parts.note_parameter(
            reader,
            (name, Kind::Resource),
            &Parameter::of_function(function),
            "state",
            Side::State,
        ),
        _ => {
            // A generated method keeps its interfaces in a namespace named after the class.
            let parameters =
                function.params.iter().filter_map(|parameter| Parameter::of(&parameter.pat).annotation);
            let mut types = parameters.chain(function.return_type.as_deref());
            let (name, namespace) = (join(name, &key), format!("{name}."));
            if types.any(|ty| reader.file.text(ty.span(), &[]).contains(&namespace)) {
                let item = provider_call(reader, parts, &name, true, function);
                reader.api.declare(reader.documented(&name, item, Side::Input, method.span));
            } else {
                reader.ordinary_function(&name, function, method.span);
            }
        }
    }
}
