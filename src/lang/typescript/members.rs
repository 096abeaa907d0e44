//! Takes an interface or a class, and declares its symbol with its members. The members of object types are read here too.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    Accessibility, Class, ClassMember, ClassMethod, ClassProp, Constructor, Expr, MethodKind,
    ParamOrTsParamProp, PropName, TsIndexSignature, TsInterfaceDecl, TsTypeElement,
};

use super::comment::{Comment, was_internal};
use super::literals::literal;
use super::merging;
use super::parser::{expression_path, property_name, string_of};
use super::paths::is_declarations;
use super::reader::{Holder, Reader};
use super::signatures::Parameter;
use crate::model::{
    self, CALL, CONSTRUCT, Heritage, Interface, Item, Member, Name, Operator, Primitive, STATIC_PREFIX,
    STRING_INDEX, Side, Traits, Type,
};

const CONSTRUCTOR: &str = "constructor";

fn key_name(key: &Expr, computed: bool) -> Option<Name> {
    let number = || literal(key).map(|number| number.to_string().into());
    let path = || expression_path(key).map(|path| if computed { format!("[{path}]").into() } else { path });
    string_of(key).or_else(path).or_else(number)
}

fn class_key(key: &PropName) -> Option<Name> {
    if let PropName::Computed(computed) = key { key_name(&computed.expr, true) } else { property_name(key) }
}

/// Whether only its subclasses can construct it.
pub(super) fn is_abstract(class: &Class) -> bool {
    let mut constructors = class.body.iter().filter_map(ClassMember::as_constructor);
    class.is_abstract || constructors.any(|own| own.accessibility == Some(Accessibility::Protected))
}

/// A getter is read-only until its setter comes, and a setter gives nothing until its getter does.
fn add_accessor(members: &mut Vec<Member>, mut member: Member, is_getter: bool) {
    let accessor =
        |read: &Type, written: Type| Type::operation(Operator::Accessor, [read.clone(), written]).into();
    if is_getter {
        member.traits |= Traits::READ_ONLY;
    } else {
        let absence = (member.required.replace(true) == Some(false)).then_some(Type::UNDEFINED);
        member.ty =
            accessor(&Type::Unstated, Type::union([Type::clone(&member.ty)].into_iter().chain(absence)));
    }
    let other = members.iter().rposition(|other| {
        other.name == member.name && !(other.traits ^ member.traits).contains(Traits::STATIC)
    });
    let Some(other) = other.map(|at| &mut members[at]) else { return members.push(member) };
    if is_getter {
        std::mem::swap(other, &mut member);
    }
    other.ty = accessor(&other.ty, Type::clone(&member.ty).into_last_part());
    other.traits -= Traits::READ_ONLY;
}

fn is_private(member: &ClassMember) -> bool {
    match member {
        ClassMember::ClassProp(property) => {
            !property.is_static && property.accessibility == Some(Accessibility::Private)
        }
        ClassMember::Method(method) => {
            !method.is_static && method.accessibility == Some(Accessibility::Private)
        }
        ClassMember::Constructor(own) => own
            .params
            .iter()
            .filter_map(ParamOrTsParamProp::as_ts_param_prop)
            .any(|own| own.accessibility == Some(Accessibility::Private)),
        other => other.is_private_prop() || other.is_private_method(),
    }
}

impl Reader<'_> {
    fn method(&self, name: &str, ty: Type, optional: bool, span: Span) -> Member {
        let Comment { docs, deprecated, stability } = self.file.comment(span);
        Member {
            required: Some(!optional),
            traits: Traits::METHOD | stability.into(),
            docs,
            deprecated,
            ..Member::new(name, ty, self.file.line(span))
        }
    }

    pub fn index_name(&mut self, index: &TsIndexSignature) -> Name {
        let key = self.annotation(Parameter::all(&index.params).first().and_then(|key| key.annotation));
        let takes_strings = key.has_arm(&Type::Primitive(Primitive::String))
            || key.as_named().is_some_and(|(name, _)| name == "PropertyKey");
        if takes_strings { STRING_INDEX.into() } else { format!("[{key}]").into() }
    }

    fn index(&mut self, index: &TsIndexSignature) -> Member {
        let name = self.index_name(index);
        Member { required: Some(false), ..self.member(&name, None, index.type_ann.as_deref(), index.span) }
    }

    /// `model` is the name of their holder, if that is a model.
    pub fn members(&mut self, elements: &[TsTypeElement], model: Option<&str>) -> Vec<Member> {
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
                    self.property(other, model, &mut members);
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
        model: Option<&str>,
        members: &mut Vec<Member>,
    ) -> Option<()> {
        match element {
            TsTypeElement::TsPropertySignature(p) => {
                let member =
                    self.member(&key_name(&p.key, p.computed)?, model, p.type_ann.as_deref(), p.span);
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
        let heritage = Heritage { type_parameters: type_parameters.into(), bases, ..Heritage::default() };
        let item = Item::Interface(Interface { members, heritage, ..Interface::default() });
        let symbol = self.documented(name, item, Side::Both, span);
        merging::merge(&mut self.api, symbol);
    }

    pub fn class(&mut self, name: &str, declared: &Class, span: Span) {
        let (type_parameters, item) = self.with_variables(declared.type_params.as_deref(), false, |reader| {
            reader.layer.class(reader, name, declared).unwrap_or_else(|| reader.ordinary_class(declared))
        });
        let mut class = self.documented(name, item, Side::Output, span);
        if let Some(heritage) = class.heritage_mut() {
            heritage.type_parameters = type_parameters.into();
        }
        merging::merge(&mut self.api, class);
    }

    fn ordinary_class(&mut self, declared: &Class) -> Item {
        let base = declared.super_class.as_deref().map(|base| match expression_path(base) {
            Some(path) => self.applied(&path, declared.super_type_params.as_deref()),
            None => Type::Opaque(self.file.text(base.span(), &[]).into()),
        });
        let members = self.class_members(declared);
        let is_protected =
            |member: &Member| member.traits & (Traits::PROTECTED | Traits::STATIC) == Traits::PROTECTED;
        Item::Class(model::Class {
            other_names: None,
            has_private_members: declared.body.iter().any(is_private) || members.iter().any(is_protected),
            heritage: Heritage { bases: base.into_iter().collect(), ..Heritage::default() },
            members,
            is_abstract: is_abstract(declared),
            record: None,
        })
    }

    pub fn class_members(&mut self, declared: &Class) -> Vec<Member> {
        let mut members = Vec::new();
        for member in &declared.body {
            match member {
                ClassMember::ClassProp(p) if self.is_declared(member, p.accessibility) => {
                    members.extend(self.class_property(p, None))
                }
                ClassMember::Method(method) if self.is_declared(member, method.accessibility) => {
                    _ = self.class_method(&mut members, method)
                }
                ClassMember::Constructor(own) => self.constructor(&mut members, own),
                ClassMember::TsIndexSignature(index) => members.push(self.index(index)),
                _ => {}
            }
        }
        self.restore_properties(declared.span, Holder::Class, false, &mut members);
        let is_static = |member: &Member| member.traits.contains(Traits::STATIC);
        for at in 0..members.len() {
            let member = &members[at];
            if is_static(member) && members.iter().any(|other| other.name == member.name && !is_static(other))
            {
                members[at].name.insert_str(0, STATIC_PREFIX);
            }
        }
        members
    }

    /// The first release left out what is protected.
    fn is_in_api(&self, accessibility: Option<Accessibility>) -> bool {
        match accessibility {
            None | Some(Accessibility::Public) => true,
            Some(Accessibility::Protected) => !self.is_early,
            Some(Accessibility::Private) => false,
        }
    }

    /// Whether the published declarations have it with its type. The compiler may leave out what is internal.
    fn is_declared(&self, member: &ClassMember, accessibility: Option<Accessibility>) -> bool {
        let is_left_out = || match self.is_early {
            true => self.file.with_doc(member.span(), was_internal),
            false => !is_declarations(&self.file.path) && self.file.is_internal(member.span()),
        };
        self.is_in_api(accessibility) && !is_left_out()
    }

    pub fn is_public(&self, member: &ClassMember, accessibility: Option<Accessibility>) -> bool {
        accessibility.is_none_or(|a| a == Accessibility::Public) && !self.file.is_internal(member.span())
    }

    pub fn class_property(&mut self, property: &ClassProp, model: Option<&str>) -> Option<Member> {
        let mut member =
            self.member(&class_key(&property.key)?, model, property.type_ann.as_deref(), property.span);
        if member.ty == Type::Unstated {
            member.ty = self.type_of_value(property.value.as_deref()).into();
        }
        member.traits |= traits(
            &member.name,
            property.accessibility,
            [property.is_static, property.is_abstract, property.is_override],
        );
        Some(self.as_property(member, Holder::Class, property.is_optional, property.readonly))
    }

    fn class_method(&mut self, members: &mut Vec<Member>, method: &ClassMethod) -> Option<()> {
        let (name, function) = (class_key(&method.key)?, &method.function);
        let traits =
            traits(&name, method.accessibility, [method.is_static, method.is_abstract, method.is_override]);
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
                let member = self.method(&name, ty, method.is_optional, method.span);
                members.push(Member { traits: traits | member.traits, ..member });
                return Some(());
            }
        };
        let member = self.member(&name, None, annotation, method.span);
        add_accessor(
            members,
            Member { traits: traits | member.traits, ..member },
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
                && self.is_in_api(property.accessibility)
            {
                let mut member = self.member(parameter.name, None, parameter.annotation, parameter.span);
                member.traits |= traits(parameter.name, property.accessibility, [false; 3]);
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

fn traits(
    name: &str,
    accessibility: Option<Accessibility>,
    [is_static, is_abstract, is_override]: [bool; 3],
) -> Traits {
    let is_protected = accessibility == Some(Accessibility::Protected);
    let all = [
        (is_static, Traits::STATIC),
        (is_abstract, Traits::ABSTRACT),
        (is_override, Traits::OVERRIDE),
        (is_protected, Traits::PROTECTED),
        // By custom, such a name is for the package's own subclasses.
        (is_protected && name.starts_with('_') && !is_abstract, Traits::UNSTABLE),
    ];
    all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).collect()
}
