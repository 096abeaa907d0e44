//! Reads the functions of a module, and the methods and constructors of a resource.
//!
//! Those that call the provider name the interfaces that hold their inputs and results.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{ClassMethod, Function, MethodKind, TsType, TsUnionOrIntersectionType as Combined};

use super::declarations::Declarations;
use super::merging;
use super::parser::{entity_path, property_name};
use super::roles::Part;
use super::signatures::Parameter;
use crate::model::{Invoke, Item, Kind, PulumiItem, PulumiRole, Side, Type, join};

impl Declarations<'_> {
    pub fn function(&mut self, name: &str, function: &Function, span: Span) {
        let options = Parameter::of_function(function)
            .last()
            .and_then(Parameter::type_name)
            .and_then(|name| self.pulumi_name(&name));
        if options.is_some_and(|options| options.starts_with("Invoke")) {
            self.provider_call(name, false, function, span);
        } else {
            self.ordinary_function(name, function, span);
        }
    }

    fn ordinary_function(&mut self, name: &str, function: &Function, span: Span) {
        // The implementation of overloads cannot be called as such.
        if function.body.is_none()
            || self.api.find(name).is_none_or(|earlier| earlier.kind() != Kind::Function)
        {
            let item = Item::Function(self.type_of_function(function));
            let symbol = self.documented(name, item, Side::Output, span);
            merging::merge(&mut self.api, symbol);
        }
    }

    pub fn resource_method(&mut self, name: &str, resource: &mut PulumiItem, method: &ClassMethod) {
        let Some(key) = property_name(&method.key) else { return };
        let function = &method.function;
        match (method.kind, key.as_str()) {
            (MethodKind::Getter, _) => {
                let member = self.member(&key, Some(name), function.return_type.as_deref(), method.span);
                resource.members.push(member);
            }
            (MethodKind::Setter, _) => {}
            (_, "isInstance") => resource.is_hand_written = false,
            (_, "get") if method.is_static => self.name_part(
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
                if types.any(|ty| self.file.text(ty.span(), &[]).contains(&namespace)) {
                    self.provider_call(&name, true, function, method.span);
                } else {
                    self.ordinary_function(&name, function, method.span);
                }
            }
        }
    }

    pub fn name_part(&mut self, owner: (&str, Kind), parameters: &[Parameter], wanted: &str, side: Side) {
        let parameter = parameters.iter().find(|parameter| parameter.name == wanted);
        self.parts.extend(parameter.and_then(Parameter::type_name).map(|name| Part::new(name, owner, side)));
    }

    fn provider_call(&mut self, name: &str, is_method: bool, function: &Function, span: Span) {
        let (mut invoke, mut members) = (Invoke { is_method, ..Invoke::default() }, Vec::new());
        let owner = (name, if is_method { Kind::Method } else { Kind::Invoke });
        let parameters = Parameter::of_function(function);
        self.name_part(owner, &parameters, "args", Side::Input);
        for parameter in &parameters {
            invoke.positional.push(parameter.name.into());
            if parameter.name != "opts" && (parameter.name != "args" || parameter.type_name().is_none()) {
                let mut member =
                    self.member(parameter.name, Some(name), parameter.annotation, parameter.span);
                member.required = Some(!parameter.optional);
                members.push(member);
            }
        }
        let mut returns = function.return_type.as_ref().map(|returns| &*returns.type_ann);
        // The oldest functions return `Promise<R> & R`.
        if let Some(TsType::TsUnionOrIntersectionType(Combined::TsIntersectionType(both))) = returns {
            (returns, invoke.is_synchronous) = (both.types.first().map(Box::as_ref), true);
        }
        if let Some(TsType::TsTypeRef(promise)) = returns
            && entity_path(&promise.type_name) == "Promise"
        {
            returns = promise.type_params.as_ref().and_then(|list| list.params.first()).map(Box::as_ref);
        }
        invoke.returns = returns.map(|returns| self.type_at(returns, Some(&join(name, "result"))).0);
        if let Some(Type::Named(result)) = &invoke.returns {
            self.parts.push(Part::new(result.name.clone(), owner, Side::Output));
        }
        self.api.declare(self.documented(
            name,
            Item::pulumi(PulumiRole::Invoke(invoke), members),
            Side::Input,
            span,
        ));
    }
}
