//! Reads functions, methods and constructors.
//!
//! Those that call the provider name the interfaces that hold their inputs and results. Any other
//! is kept as the text of its signature, so a change to it is noticed but not judged.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    BindingIdent, ClassMethod, Constructor, Function, MethodKind, ParamOrTsParamProp, Pat, TsFnParam,
    TsMethodSignature, TsParamPropParam, TsType, TsTypeAnn, TsUnionOrIntersectionType as Combined,
};

use super::declarations::Declarations;
use super::parser::{entity_path, property_name};
use super::roles::Part;
use crate::model::{Kind, Name, Side, Symbol, Type, join};

struct Parameter<'a> {
    name: &'a str,
    annotation: Option<&'a TsTypeAnn>,
    optional: bool,
    span: Span,
}

impl<'a> Parameter<'a> {
    fn named(binding: &'a BindingIdent) -> Self {
        Self {
            name: &binding.id.sym,
            annotation: binding.type_ann.as_deref(),
            optional: binding.id.optional,
            span: binding.id.span,
        }
    }

    fn unnamed(annotation: &'a Option<Box<TsTypeAnn>>, optional: bool, span: Span) -> Self {
        Self { name: "", annotation: annotation.as_deref(), optional, span }
    }

    fn of(pattern: &'a Pat) -> Self {
        match pattern {
            Pat::Ident(binding) => Self::named(binding),
            Pat::Assign(defaulted) => Self { optional: true, ..Self::of(&defaulted.left) },
            Pat::Rest(rest) => Self::unnamed(&rest.type_ann, true, rest.span),
            Pat::Object(object) => Self::unnamed(&object.type_ann, object.optional, object.span),
            Pat::Array(array) => Self::unnamed(&array.type_ann, array.optional, array.span),
            Pat::Invalid(_) | Pat::Expr(_) => Self::unnamed(&None, false, pattern.span()),
        }
    }

    /// The name of its type, where that is all there is to it.
    fn type_name(&self) -> Option<Name> {
        match &*self.annotation?.type_ann {
            TsType::TsTypeRef(reference) if reference.type_params.is_none() => {
                Some(entity_path(&reference.type_name))
            }
            _ => None,
        }
    }
}

fn parameters_of(function: &Function) -> Vec<Parameter<'_>> {
    function.params.iter().map(|parameter| Parameter::of(&parameter.pat)).collect()
}

impl Declarations<'_> {
    pub fn function(&mut self, name: &str, function: &Function, span: Span) {
        let parameters = parameters_of(function);
        let options =
            parameters.last().and_then(Parameter::type_name).and_then(|name| self.pulumi_name(&name));
        if options.is_some_and(|options| options.starts_with("Invoke")) {
            self.provider_call(name, Kind::Function, function, span);
        } else {
            self.ordinary(name, &parameters, function.return_type.as_deref(), span);
        }
    }

    pub fn method(&mut self, class: &mut Symbol, method: &ClassMethod) {
        let Some(key) = property_name(&method.key) else { return };
        let function = &method.function;
        let parameters = parameters_of(function);
        let is_resource = class.kind == Kind::Resource;
        match (method.kind, key.as_str()) {
            (MethodKind::Getter, _) => {
                let member = self.member(&key, &class.name, function.return_type.as_deref(), method.span);
                class.members.push(member);
            }
            (MethodKind::Setter, _) => {}
            (_, "isInstance") if is_resource => class.hand_written = false,
            (_, "get") if is_resource && method.is_static => {
                self.name_part(
                    class,
                    parameters.iter().find(|parameter| parameter.name == "state"),
                    Side::State,
                );
            }
            _ => {
                // A generated method keeps its interfaces in a namespace named after the class.
                let signature = self.signature(&parameters, function.return_type.as_deref());
                let name = join(&class.name, &key);
                if is_resource && signature.contains(&format!("{}.", class.name)) {
                    self.provider_call(&name, Kind::Method, function, method.span);
                } else {
                    self.ordinary(&name, &parameters, function.return_type.as_deref(), method.span);
                }
            }
        }
    }

    pub fn constructor(&mut self, class: &Symbol, constructor: &Constructor) {
        let parameters = constructor.params.iter().map(|parameter| match parameter {
            ParamOrTsParamProp::Param(parameter) => Parameter::of(&parameter.pat),
            ParamOrTsParamProp::TsParamProp(property) => match &property.param {
                TsParamPropParam::Ident(binding) => Parameter::named(binding),
                TsParamPropParam::Assign(defaulted) => {
                    Parameter { optional: true, ..Parameter::of(&defaulted.left) }
                }
            },
        });
        let parameters: Vec<_> = parameters.collect();
        if class.kind == Kind::Resource {
            self.name_part(class, parameters.iter().find(|parameter| parameter.name == "args"), Side::Input);
        } else {
            self.ordinary(&join(&class.name, "constructor"), &parameters, None, constructor.span);
        }
    }

    pub fn method_signature(&mut self, name: &str, method: &TsMethodSignature) {
        let parameters = method.params.iter().map(|parameter| match parameter {
            TsFnParam::Ident(binding) => Parameter::named(binding),
            TsFnParam::Rest(rest) => Parameter::unnamed(&rest.type_ann, true, rest.span),
            TsFnParam::Object(object) => Parameter::unnamed(&object.type_ann, object.optional, object.span),
            TsFnParam::Array(array) => Parameter::unnamed(&array.type_ann, array.optional, array.span),
        });
        self.ordinary(name, &parameters.collect::<Vec<_>>(), method.type_ann.as_deref(), method.span);
    }

    fn name_part(&mut self, owner: &Symbol, parameter: Option<&Parameter>, side: Side) {
        self.parts.extend(parameter.and_then(Parameter::type_name).map(|name| Part::new(name, owner, side)));
    }

    fn provider_call(&mut self, name: &str, kind: Kind, function: &Function, span: Span) {
        let mut symbol = self.documented(name, kind, Side::Input, span);
        for parameter in parameters_of(function) {
            symbol.positional.push(parameter.name.into());
            match parameter.name {
                "opts" => {}
                "args" if parameter.type_name().is_some() => {
                    self.name_part(&symbol, Some(&parameter), Side::Input)
                }
                _ => {
                    let mut member = self.member(parameter.name, name, parameter.annotation, parameter.span);
                    member.required = Some(!parameter.optional);
                    symbol.members.push(member);
                }
            }
        }
        let mut returns = function.return_type.as_ref().map(|returns| &*returns.type_ann);
        // The oldest functions return `Promise<R> & R`.
        if let Some(TsType::TsUnionOrIntersectionType(Combined::TsIntersectionType(both))) = returns {
            (returns, symbol.synchronous) = (both.types.first().map(Box::as_ref), true);
        }
        symbol.value = returns.map(|returns| self.type_at(returns, &join(name, "result")).0);
        if let Some(Type::Named(result)) = &symbol.value {
            self.parts.push(Part::new(result.clone(), &symbol, Side::Output));
        }
        self.unit.declare(symbol);
    }

    /// Parameter names are left out, as no caller can see them.
    fn signature(&self, parameters: &[Parameter], returns: Option<&TsTypeAnn>) -> String {
        let text = |annotation: Option<&TsTypeAnn>| annotation.map(|a| self.file.text(a.type_ann.span()));
        let parameters = parameters.iter().map(|parameter| {
            text(parameter.annotation).unwrap_or_else(|| "any".to_owned())
                + if parameter.optional { "?" } else { "" }
        });
        let returns = text(returns).map(|returns| format!(" => {returns}")).unwrap_or_default();
        format!("({}){returns}", parameters.collect::<Vec<_>>().join(", "))
    }

    fn ordinary(&mut self, name: &str, parameters: &[Parameter], returns: Option<&TsTypeAnn>, span: Span) {
        let signature = self.signature(parameters, returns);
        match self.unit.find_mut(name).filter(|overload| overload.kind == Kind::Callable) {
            Some(overloaded) => overloaded.signatures.push(signature.into()),
            None => {
                let signatures = vec![signature.into()];
                self.unit.declare(Symbol {
                    signatures,
                    ..self.documented(name, Kind::Callable, Side::Input, span)
                });
            }
        }
    }
}
