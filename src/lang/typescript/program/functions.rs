//! Takes the functions and classes of a user's file, and gives each as an expression of a `program`.

use swc_ecma_ast as ast;

use super::lowering::{Lowering, span};
use super::parts::Parts;
use crate::lang::program::{Expr, Form, Function, Parameter, Span, Stmt, THIS, temporary};
use crate::lang::typescript::parser::property_name;
use crate::model::{Passing, Type};

fn own(name: &str, at: Span, value: Expr) -> Stmt {
    Stmt::Assign(Expr::name(THIS, at).member(name, at), value)
}

fn decorators(all: &[ast::Decorator]) -> impl Iterator<Item = Stmt> {
    all.iter().map(|decorator| Stmt::Evaluate(Lowering::expression(&decorator.expr)))
}

impl Lowering {
    /// Each parameter has a temporary name, and the body starts by binding its pattern.
    pub fn lowered<'a>(
        patterns: impl Iterator<Item = &'a ast::Pat>,
        generics: Option<&ast::TsTypeParamDecl>,
        returns: Option<&ast::TsTypeAnn>,
        body: Vec<Stmt>,
        at: Span,
    ) -> Expr {
        let mut start = Vec::new();
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        for pattern in patterns.filter(|pattern| pattern.as_ident().is_none_or(|name| name.sym != THIS)) {
            let (name, at) = (temporary(span(pattern)) + "()", span(pattern));
            let (inner, default) = match pattern {
                ast::Pat::Assign(defaulted) => (&*defaulted.left, Some(Self::expression(&defaulted.right))),
                plain => (plain, None),
            };
            start.extend(Self::take_apart(inner, Expr::name(&name, at), Stmt::Declare));
            names.push(inner.as_ident().map(|name| &name.sym));
            let may_be_absent = inner.as_ident().is_some_and(|name| name.optional);
            let or_absent = |example| Form::Either(vec![example, Form::Plain(Type::UNDEFINED).at(at)]).at(at);
            parameters.push(Parameter {
                name,
                at,
                passing: if pattern.is_rest() { Passing::Rest } else { Passing::Position },
                is_required: !pattern.is_rest() && !may_be_absent && default.is_none(),
                example: Self::pattern_type(inner).map(|ty| if may_be_absent { or_absent(ty) } else { ty }),
                default,
            });
        }
        start.extend(body);
        let returns = returns.map(|returns| match &*returns.type_ann {
            ast::TsType::TsTypePredicate(ast::TsTypePredicate {
                param_name: ast::TsThisTypeOrIdent::Ident(subject),
                type_ann: ty,
                ..
            }) if let Some(position) = names.iter().position(|name| *name == Some(&subject.sym)) => {
                let example = ty.as_ref().map_or_else(|| Expr::unknown(at), |ty| Self::example(&ty.type_ann));
                Form::Guard(position, example.into()).at(span(returns))
            }
            other => Self::example(other),
        });
        let type_parameters = Self::type_parameters(generics);
        let function = Function { type_parameters, parameters, returns, body: start, ..Function::default() };
        Form::Function(function.into()).at(at)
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
                ast::ParamOrTsParamProp::Param(plain) => {
                    start.extend(decorators(&plain.decorators));
                    plain.pat.clone()
                }
                ast::ParamOrTsParamProp::TsParamProp(property) => {
                    start.extend(decorators(&property.decorators));
                    let (name, pattern) = match &property.param {
                        ast::TsParamPropParam::Ident(name) => (Some(name), name.clone().into()),
                        ast::TsParamPropParam::Assign(defaulted) => {
                            (defaulted.left.as_ident(), defaulted.clone().into())
                        }
                    };
                    start.extend(
                        name.map(|name| own(&name.sym, span(name), Expr::name(&name.sym, span(name)))),
                    );
                    pattern
                }
            });
        }
        start.extend(Self::body(constructor.body.as_ref()));
        Self::lowered(patterns.iter(), None, None, start, span(constructor))
    }

    pub fn class(name: Option<&ast::Ident>, class: &ast::Class) -> Expr {
        use ast::ClassMember as M;
        let field = |value: &Option<Box<ast::Expr>>, ty: &Option<Box<ast::TsTypeAnn>>, at| {
            Expr::declared(
                value.as_deref().map(Self::expression),
                ty.as_deref().map(|ty| Self::example(&ty.type_ann)),
                at,
            )
        };
        let method = |method: &ast::Function, kind, is_override| {
            let mut lowered = Self::function(method);
            if let Form::Function(function) = &mut lowered.form {
                (function.is_getter, function.is_override) = (kind == ast::MethodKind::Getter, is_override);
            }
            lowered
        };
        let public = |key: &ast::PropName| (property_name(key).unwrap_or_default(), span(key));
        let private = |key: &ast::PrivateName| (key.name.as_str().into(), span(key));
        let mut body = Self::type_parameters(class.type_params.as_deref());
        for member in &class.body {
            let ((name, at), value) = match member {
                M::Constructor(made) => (public(&made.key), Self::constructor(made)),
                M::Method(own) if own.kind != ast::MethodKind::Setter => {
                    body.extend(decorators(&own.function.decorators));
                    body.extend(own.function.params.iter().flat_map(|it| decorators(&it.decorators)));
                    (public(&own.key), method(&own.function, own.kind, own.is_override))
                }
                M::PrivateMethod(own) => (private(&own.key), method(&own.function, own.kind, false)),
                M::ClassProp(own) => {
                    body.extend(decorators(&own.decorators));
                    (public(&own.key), field(&own.value, &own.type_ann, span(own)))
                }
                M::PrivateProp(own) => (private(&own.key), field(&own.value, &own.type_ann, span(own))),
                _ => {
                    body.push(Stmt::Scope(Parts::of(member)));
                    continue;
                }
            };
            body.push(own(&name, at, value));
        }
        body.extend(decorators(&class.decorators));
        let extended = class.super_class.as_deref().map(|base| {
            Self::applied(
                Self::expression(base).wrapped(Form::Constructor),
                class.super_type_params.as_deref(),
                span(base),
            )
        });
        let implemented = class
            .implements
            .iter()
            .map(|it| Self::applied(Self::expression(&it.expr), it.type_args.as_deref(), span(it)));
        let at = name.map_or_else(|| (span(class).start..span(class).start + "class".len()).into(), span);
        Form::Class { bases: extended.into_iter().collect(), interfaces: implemented.collect(), body }.at(at)
    }
}
