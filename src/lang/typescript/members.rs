//! Reads interfaces and classes, and the members of those and of object types.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    Accessibility, Class, ClassMember, ClassMethod, Constructor, Expr, MethodKind, ParamOrTsParamProp,
    PropName, TsIndexSignature, TsInterfaceDecl, TsTypeElement,
};

use super::code::literal;
use super::comment::Comment;
use super::declarations::Declarations;
use super::merging;
use super::parser::{expression_path, property_name, string_of};
use super::properties::Holder;
use super::signatures::Parameter;
use crate::model::{CALL, CONSTRUCT, Kind, Member, Name, Primitive, Side, Symbol, Traits, Type};

const CONSTRUCTOR: &str = "constructor";

fn key_name(key: &Expr, computed: bool) -> Option<Name> {
    let number = || literal(key).map(|number| number.to_string().into());
    let path = || expression_path(key).map(|path| if computed { format!("[{path}]").into() } else { path });
    string_of(key).or_else(path).or_else(number)
}

fn class_key(key: &PropName) -> Option<Name> {
    if let PropName::Computed(computed) = key { key_name(&computed.expr, true) } else { property_name(key) }
}

/// A getter is read-only until its setter comes, in either order.
fn add_accessor(members: &mut Vec<Member>, member: Member, is_getter: bool) {
    match members.iter_mut().rfind(|other| {
        other.name == member.name && (other.traits ^ member.traits).intersection(Traits::STATIC).is_empty()
    }) {
        Some(setter) if is_getter => *setter = member,
        Some(getter) => getter.traits -= Traits::READ_ONLY,
        None => members.push(Member {
            traits: member.traits | if is_getter { Traits::READ_ONLY } else { Traits::empty() },
            ..member
        }),
    }
}

impl Declarations<'_> {
    fn method(&self, name: &str, ty: Type, optional: bool, span: Span) -> Member {
        let Comment { docs, deprecated, .. } = self.file.comment(span);
        Member {
            required: Some(!optional),
            traits: Traits::METHOD,
            docs,
            deprecated,
            ..Member::new(name, ty, self.file.line(span))
        }
    }

    pub fn index_name(&mut self, index: &TsIndexSignature) -> Name {
        format!("[{}]", self.annotation(Parameter::all(&index.params).first().and_then(|key| key.annotation)))
            .into()
    }

    fn index(&mut self, index: &TsIndexSignature) -> Member {
        let name = self.index_name(index);
        Member { required: Some(false), ..self.member(&name, None, index.type_ann.as_deref(), index.span) }
    }

    /// `generated` is the name of their holder, if it may be generated code.
    pub fn members(&mut self, elements: &[TsTypeElement], generated: Option<&str>) -> Vec<Member> {
        let mut members = Vec::new();
        for element in elements {
            let span = element.span();
            let (name, type_parameters, parameters, returns, optional) = match element {
                TsTypeElement::TsMethodSignature(m) => {
                    (key_name(&m.key, m.computed), &m.type_params, &m.params, &m.type_ann, m.optional)
                }
                TsTypeElement::TsCallSignatureDecl(m) => {
                    (Some(CALL.into()), &m.type_params, &m.params, &m.type_ann, false)
                }
                TsTypeElement::TsConstructSignatureDecl(m) => {
                    (Some(CONSTRUCT.into()), &m.type_params, &m.params, &m.type_ann, false)
                }
                other => {
                    self.property(other, generated, &mut members);
                    continue;
                }
            };
            let ty = self.function_type(
                type_parameters.as_deref(),
                &Parameter::all(parameters),
                returns.as_deref(),
            );
            members.extend(name.map(|name| self.method(&name, ty, optional, span)));
        }
        members
    }

    fn property(
        &mut self,
        element: &TsTypeElement,
        generated: Option<&str>,
        members: &mut Vec<Member>,
    ) -> Option<()> {
        match element {
            TsTypeElement::TsPropertySignature(p) => {
                let member =
                    self.member(&key_name(&p.key, p.computed)?, generated, p.type_ann.as_deref(), p.span);
                members.push(self.as_property(member, Holder::Interface, p.optional, p.readonly));
            }
            TsTypeElement::TsGetterSignature(getter) => {
                let member = self.member(
                    &key_name(&getter.key, getter.computed)?,
                    None,
                    getter.type_ann.as_deref(),
                    getter.span,
                );
                add_accessor(members, member, true);
            }
            TsTypeElement::TsSetterSignature(setter) => {
                let annotation = Parameter::all(std::slice::from_ref(&setter.param)).pop()?.annotation;
                add_accessor(
                    members,
                    self.member(&key_name(&setter.key, setter.computed)?, None, annotation, setter.span),
                    false,
                );
            }
            TsTypeElement::TsIndexSignature(index) => members.push(self.index(index)),
            _ => {}
        }
        Some(())
    }

    pub fn interface(&mut self, name: &str, interface: &TsInterfaceDecl, span: Span) {
        let (type_parameters, (members, bases)) =
            self.with_variables(interface.type_params.as_deref(), false, |reader| {
                let members = reader.interface_members(&interface.body, name, reader.file.line(span));
                let bases = interface.extends.iter().filter_map(|base| {
                    Some(reader.applied(&expression_path(&base.expr)?, base.type_args.as_deref()))
                });
                (members, bases.collect())
            });
        let symbol = Symbol {
            members,
            bases,
            type_parameters: type_parameters.into(),
            ..self.documented(name, Kind::Interface, Side::Both, span)
        };
        merging::merge(&mut self.api, symbol);
    }

    pub fn class(&mut self, name: &str, declared: &Class, span: Span) {
        let base = declared.super_class.as_deref().map(|base| expression_path(base).ok_or(base.span()));
        let resource = base
            .as_ref()
            .and_then(|base| self.pulumi_name(base.as_ref().ok()?))
            .filter(|base| base.ends_with("Resource"));
        let mut class = self.documented(
            name,
            if resource.is_some() { Kind::Resource } else { Kind::Class },
            Side::Output,
            span,
        );
        // Until it shows an `isInstance`, as every generated component does.
        class.is_component = resource.as_ref().is_some_and(|base| base == "ComponentResource");
        class.hand_written = class.is_component;
        let (type_parameters, ()) = self.with_variables(declared.type_params.as_deref(), false, |reader| {
            let base = base.filter(|_| resource.is_none()).map(|base| match base {
                Ok(path) => reader.applied(&path, declared.super_type_params.as_deref()),
                Err(computed) => Type::Opaque(reader.file.text(computed, &[]).into()),
            });
            class.bases = base.into_iter().collect();
            declared
                .body
                .iter()
                .for_each(|member| reader.class_member(&mut class, member).unwrap_or_default());
        });
        class.type_parameters = type_parameters.into();
        let is_protected = |member: &ClassMember| matches!(member, ClassMember::Constructor(own) if own.accessibility == Some(Accessibility::Protected));
        class.is_abstract = declared.is_abstract || declared.body.iter().any(is_protected);
        let generated = resource.map(|_| name);
        self.restore_properties(declared.span, Holder::Class, generated.is_some(), &mut class.members);
        let is_static = |member: &Member| member.traits.contains(Traits::STATIC);
        for at in (0..class.members.len()).filter(|_| generated.is_none()) {
            let member = &class.members[at];
            if is_static(member)
                && class.members.iter().any(|other| other.name == member.name && !is_static(other))
            {
                class.members[at].name.insert_str(0, "static ");
            }
        }
        merging::merge(&mut self.api, class);
    }

    fn class_member(&mut self, class: &mut Symbol, member: &ClassMember) -> Option<()> {
        let is_resource = class.kind == Kind::Resource;
        let is_public = |accessibility: Option<Accessibility>| {
            accessibility.is_none_or(|a| a == Accessibility::Public) && !self.file.is_internal(member.span())
        };
        match member {
            ClassMember::ClassProp(p) if is_public(p.accessibility) && !(is_resource && p.is_static) => {
                let mut member = self.member(
                    &class_key(&p.key)?,
                    is_resource.then_some(&class.name),
                    p.type_ann.as_deref(),
                    p.span,
                );
                if member.ty == Type::Unstated {
                    member.ty = self.type_of_value(p.value.as_deref());
                }
                member.traits = traits(p.is_static, p.is_abstract, p.is_override);
                class.members.push(self.as_property(member, Holder::Class, p.is_optional, p.readonly));
            }
            ClassMember::Method(method) if is_public(method.accessibility) && is_resource => {
                self.resource_method(class, method)
            }
            ClassMember::Method(method) if is_public(method.accessibility) => {
                self.class_method(&mut class.members, method)?
            }
            ClassMember::Constructor(own) if is_resource => {
                self.name_part(class, &Parameter::of_constructor(own), "args", Side::Input)
            }
            ClassMember::Constructor(own) => self.constructor(&mut class.members, own),
            ClassMember::TsIndexSignature(index) if !is_resource => class.members.push(self.index(index)),
            _ => {}
        }
        Some(())
    }

    fn class_method(&mut self, members: &mut Vec<Member>, method: &ClassMethod) -> Option<()> {
        let (name, function) = (class_key(&method.key)?, &method.function);
        let traits = traits(method.is_static, method.is_abstract, method.is_override);
        let annotation = match method.kind {
            MethodKind::Getter => function.return_type.as_deref(),
            MethodKind::Setter => Parameter::of_function(function).pop()?.annotation,
            // The implementation of overloads cannot be called as such.
            MethodKind::Method
                if function.body.is_some() && members.last().is_some_and(|last| last.name == name) =>
            {
                return None;
            }
            MethodKind::Method => {
                let ty = self.type_of_function(function);
                members.push(Member {
                    traits: traits | Traits::METHOD,
                    ..self.method(&name, ty, method.is_optional, method.span)
                });
                return Some(());
            }
        };
        add_accessor(
            members,
            Member { traits, ..self.member(&name, None, annotation, method.span) },
            method.kind == MethodKind::Getter,
        );
        Some(())
    }

    fn constructor(&mut self, members: &mut Vec<Member>, constructor: &Constructor) {
        let parameters = Parameter::of_constructor(constructor);
        if constructor.body.is_none() || members.last().is_none_or(|last| last.name != CONSTRUCTOR) {
            // No program can call a private one.
            let ty = match constructor.accessibility {
                Some(Accessibility::Private) => Type::Primitive(Primitive::Unknown),
                _ => self.function_type(None, &parameters, None),
            };
            members.push(self.method(CONSTRUCTOR, ty, false, constructor.span));
        }
        for (declared, parameter) in constructor.params.iter().zip(&parameters) {
            if let ParamOrTsParamProp::TsParamProp(property) = declared
                && property.accessibility.is_none_or(|a| a == Accessibility::Public)
            {
                let member = self.member(parameter.name, None, parameter.annotation, parameter.span);
                members.push(self.as_property(member, Holder::Class, false, property.readonly));
            }
        }
    }

    /// What a source file leaves to be inferred, as far as that is plain to see.
    pub fn type_of_value(&mut self, value: Option<&Expr>) -> Type {
        match value {
            Some(Expr::Arrow(arrow)) => {
                let parameters: Vec<_> = arrow.params.iter().map(Parameter::of).collect();
                self.function_type(arrow.type_params.as_deref(), &parameters, arrow.return_type.as_deref())
            }
            Some(Expr::Fn(function)) => self.type_of_function(&function.function),
            _ => value.and_then(literal).map_or(Type::Unstated, Type::widened),
        }
    }
}

fn traits(is_static: bool, is_abstract: bool, is_override: bool) -> Traits {
    let all = [(is_static, Traits::STATIC), (is_abstract, Traits::ABSTRACT), (is_override, Traits::OVERRIDE)];
    all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).collect()
}
