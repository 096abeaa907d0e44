//! Takes the parameters and result of a function, method or function type, and gives its type.
//!
//! It also keeps the type parameters of any declaration in scope while that is read.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    BindingIdent, Constructor, Function, ParamOrTsParamProp, Pat, TsFnParam, TsParamPropParam, TsType,
    TsTypeAnn, TsTypeParamDecl,
};

use super::literals::literal;
use super::parser::entity_path;
use super::reader::Reader;
use crate::model::{self, Name, Operator, Passing, Signature, Type, Variable};

/// One parameter, whichever of its forms the parser gives.
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub annotation: Option<&'a TsTypeAnn>,
    pub optional: bool,
    pub span: Span,
    is_rest: bool,
    /// The type of its default, in a source file.
    inferred: Option<Type>,
}

impl<'a> Parameter<'a> {
    fn new(name: &'a str, annotation: &'a Option<Box<TsTypeAnn>>, optional: bool, span: Span) -> Self {
        Self { name, annotation: annotation.as_deref(), optional, span, is_rest: false, inferred: None }
    }

    fn named(binding: &'a BindingIdent) -> Self {
        Self::new(&binding.id.sym, &binding.type_ann, binding.id.optional, binding.id.span)
    }

    fn rest(rest: &'a swc_ecma_ast::RestPat) -> Self {
        Self { is_rest: true, ..Self::new(Self::of(&rest.arg).name, &rest.type_ann, true, rest.span) }
    }

    fn defaulted(pattern: &'a swc_ecma_ast::AssignPat) -> Self {
        Self {
            optional: true,
            inferred: literal(&pattern.right).map(Type::widened),
            ..Self::of(&pattern.left)
        }
    }

    pub fn of(pattern: &'a Pat) -> Self {
        match pattern {
            Pat::Ident(binding) => Self::named(binding),
            Pat::Assign(defaulted) => Self::defaulted(defaulted),
            Pat::Rest(rest) => Self::rest(rest),
            Pat::Object(object) => Self::new("", &object.type_ann, object.optional, object.span),
            Pat::Array(array) => Self::new("", &array.type_ann, array.optional, array.span),
            Pat::Invalid(_) | Pat::Expr(_) => Self::new("", &None, false, pattern.span()),
        }
    }

    pub fn all(parameters: &'a [TsFnParam]) -> Vec<Self> {
        let one = |parameter: &'a TsFnParam| match parameter {
            TsFnParam::Ident(binding) => Self::named(binding),
            TsFnParam::Rest(rest) => Self::rest(rest),
            TsFnParam::Object(object) => Self::new("", &object.type_ann, object.optional, object.span),
            TsFnParam::Array(array) => Self::new("", &array.type_ann, array.optional, array.span),
        };
        parameters.iter().map(one).collect()
    }

    pub fn of_function(function: &'a Function) -> Vec<Self> {
        function.params.iter().map(|parameter| Self::of(&parameter.pat)).collect()
    }

    pub fn of_constructor(constructor: &'a Constructor) -> Vec<Self> {
        let one = |parameter: &'a ParamOrTsParamProp| match parameter {
            ParamOrTsParamProp::Param(parameter) => Self::of(&parameter.pat),
            ParamOrTsParamProp::TsParamProp(property) => match &property.param {
                TsParamPropParam::Ident(binding) => Self::named(binding),
                TsParamPropParam::Assign(defaulted) => Self::defaulted(defaulted),
            },
        };
        constructor.params.iter().map(one).collect()
    }

    /// The name of its type, where that is all there is to it.
    pub fn type_name(&self) -> Option<Name> {
        match &*self.annotation?.type_ann {
            TsType::TsTypeRef(reference) if reference.type_params.is_none() => {
                Some(entity_path(&reference.type_name))
            }
            _ => None,
        }
    }
}

impl Reader<'_> {
    /// Reads something with these type parameters in scope, and gives them too.
    pub fn with_variables<T>(
        &mut self,
        declared: Option<&TsTypeParamDecl>,
        of_function: bool,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<Variable>, T) {
        let declared = declared.map_or(&[][..], |list| &list.params);
        let (outer, first) = (
            self.variables.len(),
            self.variables.iter().filter(|outer| outer.of_function == of_function).count(),
        );
        let bare = declared
            .iter()
            .enumerate()
            .map(|(at, own)| Variable::new(own.name.sym.as_str(), first + at, of_function));
        self.variables.extend(bare);
        // Bounds mention the bare variables, or they would nest without end.
        let mut own = self.variables[outer..].to_vec();
        for (variable, declared) in own.iter_mut().zip(declared) {
            [variable.bound, variable.default] =
                [&declared.constraint, &declared.default].map(|ty| Some(self.plain(ty.as_deref()?)));
        }
        self.variables.truncate(outer);
        // A large bound would be repeated at every use.
        let is_small = |ty: &Type| !ty.contains(&|part| matches!(part, Type::Object(_) | Type::Function(_)));
        let brief = |ty: &Option<Type>| ty.clone().map(|ty| if is_small(&ty) { ty } else { Type::Unstated });
        self.variables.extend(own.iter().map(|v| Variable {
            bound: brief(&v.bound),
            default: brief(&v.default),
            ..Variable::new(v.name.clone(), v.position, of_function)
        }));
        let read = read(self);
        self.variables.truncate(outer);
        (own, read)
    }

    pub fn function_type(
        &mut self,
        type_parameters: Option<&TsTypeParamDecl>,
        parameters: &[Parameter],
        returns: Option<&TsTypeAnn>,
    ) -> Type {
        let (type_parameters, signature) = self.with_variables(type_parameters, true, |reader| {
            let (receiver, passed) =
                parameters.split_at(parameters.iter().take_while(|own| own.name == "this").count());
            let mut all: Vec<_> = passed.iter().flat_map(|parameter| reader.parameter(parameter)).collect();
            let this =
                receiver.first().filter(|_| !reader.is_early).map(|this| reader.annotation(this.annotation));
            all.extend(this.map(|ty| model::Parameter::new("this", ty, Passing::Receiver, false)));
            let mut returns = reader.annotation(returns);
            if let Some((Operator::Guard { subject, asserts, .. }, narrowed)) = returns.as_operation() {
                let position = passed.iter().position(|parameter| parameter.name == subject);
                returns = Type::operation(
                    Operator::Guard { subject: subject.clone(), position, asserts: *asserts },
                    narrowed.to_vec(),
                );
            }
            Signature::new(all, returns)
        });
        Type::function(Signature { type_parameters, ..signature })
    }

    pub fn type_of_function(&mut self, function: &Function) -> Type {
        let this =
            function.this_param.iter().map(|this| Parameter::new("this", &this.type_ann, false, this.span));
        let parameters: Vec<_> = this.chain(Parameter::of_function(function)).collect();
        self.function_type(function.type_params.as_deref(), &parameters, function.return_type.as_deref())
    }

    /// The rest of the arguments may be a tuple, which stands for several.
    fn parameter(&mut self, parameter: &Parameter) -> Vec<model::Parameter> {
        let ty = match self.annotation(parameter.annotation) {
            Type::Unstated => parameter.inferred.clone().unwrap_or(Type::Unstated),
            ty if parameter.optional => ty.without(&Type::UNDEFINED).0,
            ty => ty,
        };
        let each = match ty {
            _ if !parameter.is_rest => {
                return vec![model::Parameter::new(
                    parameter.name,
                    ty,
                    Passing::Position,
                    !parameter.optional,
                )];
            }
            Type::Tuple(types)
                if types.iter().all(|element| {
                    element.as_operation().is_none_or(|(operator, _)| {
                        !matches!(operator, Operator::Optional | Operator::Spread)
                    })
                }) =>
            {
                return types
                    .into_iter()
                    .map(|ty| model::Parameter::new("", ty, Passing::Position, true))
                    .collect();
            }
            Type::List(element) => *element,
            Type::Any | Type::Unstated => ty,
            _ => match ty.as_named() {
                Some((name, [element])) if name.ends_with("ReadonlyArray") => element.clone(),
                _ => Type::element_of(ty),
            },
        };
        vec![model::Parameter::new(format!("...{}", parameter.name), each, Passing::Rest, false)]
    }
}
