//! Takes the functions and classes of a user's file, and gives each as an expression of a `program`.

use swc_ecma_ast as ast;

use super::lowering::{Lowering, span};
use super::parts::Parts;
use crate::lang::program::{Expr, Form, Function, Parameter, Span, Stmt, THIS, temporary};
use crate::lang::typescript::parser::property_name;
use crate::model::Passing;

fn own(name: &str, value: Expr) -> Stmt {
    Stmt::Assign(Expr::name(THIS, value.span).member(name, value.span), value)
}

impl Lowering {
    /// Each parameter has a temporary name, and the body starts by binding its pattern.
    fn lowered<'a>(
        patterns: impl Iterator<Item = &'a ast::Pat>,
        generics: Option<&ast::TsTypeParamDecl>,
        returns: Option<&ast::TsTypeAnn>,
        body: Vec<Stmt>,
        at: Span,
    ) -> Expr {
        let bound = |variable: &ast::TsTypeParam| {
            Some(Stmt::Declare(
                variable.name.sym.as_str().into(),
                Self::example(variable.constraint.as_ref()?),
            ))
        };
        let mut start: Vec<_> = generics.into_iter().flat_map(|all| &all.params).filter_map(bound).collect();
        let mut parameters = Vec::new();
        for pattern in patterns {
            let name = temporary(span(pattern)) + "()";
            start.extend(Self::bind(pattern, Some(Expr::name(&name, span(pattern))), Stmt::Declare));
            let passing = if pattern.is_rest() { Passing::Rest } else { Passing::Position };
            parameters.push(Parameter { name, passing, example: None, default: None });
        }
        start.extend(body);
        let returns = returns.map(|returns| Self::example(&returns.type_ann));
        Form::Function(Function { is_getter: false, parameters, returns, body: start }.into()).at(at)
    }

    fn body(body: Option<&ast::FunctionBody>) -> Vec<Stmt> {
        body.map(|body| Self::statements(&body.stmts)).unwrap_or_default()
    }

    pub fn function(function: &ast::Function) -> Expr {
        let patterns = function.params.iter().map(|parameter| &parameter.pat);
        Self::lowered(
            patterns,
            function.type_params.as_deref(),
            function.return_type.as_deref(),
            Self::body(function.body.as_ref()),
            span(function),
        )
    }

    pub fn arrow(arrow: &ast::ArrowExpr) -> Expr {
        let body = match &*arrow.body {
            ast::ArrowFunctionBody::FunctionBody(block) => Self::body(Some(block)),
            ast::ArrowFunctionBody::Expr(result) => vec![Stmt::Return(Self::expression(result))],
        };
        Self::lowered(
            arrow.params.iter(),
            arrow.type_params.as_deref(),
            arrow.return_type.as_deref(),
            body,
            span(arrow),
        )
    }

    fn constructor(constructor: &ast::Constructor) -> Expr {
        let (mut patterns, mut start) = (Vec::new(), Vec::new());
        for parameter in &constructor.params {
            patterns.push(match parameter {
                ast::ParamOrTsParamProp::Param(plain) => plain.pat.clone(),
                ast::ParamOrTsParamProp::TsParamProp(property) => {
                    let (name, pattern) = match &property.param {
                        ast::TsParamPropParam::Ident(name) => (Some(name), name.clone().into()),
                        ast::TsParamPropParam::Assign(defaulted) => {
                            (defaulted.left.as_ident(), defaulted.clone().into())
                        }
                    };
                    start.extend(name.map(|name| own(&name.sym, Expr::name(&name.sym, span(name)))));
                    pattern
                }
            });
        }
        start.extend(Self::body(constructor.body.as_ref()));
        Self::lowered(patterns.iter(), None, None, start, span(constructor))
    }

    pub fn class(class: &ast::Class) -> Expr {
        use ast::ClassMember as M;
        let field = |value: &Option<Box<ast::Expr>>, ty: &Option<Box<ast::TsTypeAnn>>, at| {
            Expr::declared(
                value.as_deref().map(Self::expression),
                ty.as_deref().map(|ty| Self::example(&ty.type_ann)),
                at,
            )
        };
        let method = |method: &ast::Function, kind| {
            let mut lowered = Self::function(method);
            if let Form::Function(function) = &mut lowered.form {
                function.is_getter = kind == ast::MethodKind::Getter;
            }
            lowered
        };
        let members = class.body.iter().map(|member| {
            let (name, value) = match member {
                M::Constructor(made) => (property_name(&made.key), Self::constructor(made)),
                M::Method(own) => (property_name(&own.key), method(&own.function, own.kind)),
                M::PrivateMethod(own) => {
                    (Some(own.key.name.as_str().into()), method(&own.function, own.kind))
                }
                M::ClassProp(own) => (property_name(&own.key), field(&own.value, &own.type_ann, span(own))),
                M::PrivateProp(own) => {
                    (Some(own.key.name.as_str().into()), field(&own.value, &own.type_ann, span(own)))
                }
                _ => return Stmt::Scope(Parts::of(member)),
            };
            own(&name.unwrap_or_default(), value)
        });
        let bases =
            class.super_class.as_deref().into_iter().chain(class.implements.iter().map(|each| &*each.expr));
        let start = span(class).start;
        Form::Class { bases: bases.map(Self::expression).collect(), body: members.collect() }
            .at((start..start + "class".len()).into())
    }
}
