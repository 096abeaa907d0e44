//! Takes the types of a user's file, and gives for each an expression that is an example of its values.

use swc_ecma_ast as ast;

use super::lowering::{Lowering, module, span};
use super::parts::Parts;
use crate::lang::program::{Expr, Form, Function, Item, Parameter, Span, Stmt};
use crate::lang::typescript::parser::{expression_path, string_of};
use crate::model::{Passing, Primitive, Type};

fn entity_of(module: Option<Expr>, name: &ast::TsEntityName) -> Expr {
    match (name, module) {
        (ast::TsEntityName::Ident(name), None) => Expr::name(&name.sym, span(name)),
        (ast::TsEntityName::Ident(name), Some(module)) => module.member(&name.sym, span(name)),
        (ast::TsEntityName::TsQualifiedName(path), module) => {
            entity_of(module, &path.left).member(&path.right.sym, span(&path.right))
        }
    }
}

impl Lowering {
    pub fn entity(name: &ast::TsEntityName) -> Expr {
        entity_of(None, name)
    }

    pub fn applied(head: Expr, arguments: Option<&ast::TsTypeParamInstantiation>, at: Span) -> Expr {
        let Some(arguments) = arguments else { return head };
        Form::Applied(head.into(), arguments.params.iter().map(|ty| Self::example(ty)).collect()).at(at)
    }

    fn instance(head: Expr, arguments: Option<&ast::TsTypeParamInstantiation>, at: Span) -> Expr {
        Self::applied(head, arguments, at).wrapped(Form::Example)
    }

    pub fn type_parameters(all: Option<&ast::TsTypeParamDecl>) -> Vec<Stmt> {
        let declare = |variable: &ast::TsTypeParam| {
            let bound = variable.constraint.as_deref().map(Self::example);
            Stmt::Declare(
                variable.name.sym.as_str().into(),
                bound.unwrap_or_else(|| Expr::unknown(span(variable))),
            )
        };
        all.into_iter().flat_map(|all| &all.params).map(declare).collect()
    }

    /// A type with parameters is a function from examples of its arguments.
    pub fn generic(parameters: Option<&ast::TsTypeParamDecl>, example: Expr) -> Expr {
        let Some(all) = parameters else { return example };
        let parameter = |variable: &ast::TsTypeParam| Parameter {
            name: variable.name.sym.as_str().into(),
            at: span(variable),
            passing: Passing::Position,
            is_required: false,
            example: variable.constraint.as_deref().map(Self::example),
            default: variable.default.as_deref().map(Self::example),
        };
        let parameters = all.params.iter().map(parameter).collect();
        let function =
            Function { is_type: true, parameters, body: vec![Stmt::Return(example)], ..Function::default() };
        Form::Function(function.into()).at(span(all))
    }

    /// A function that has only its types.
    fn signature(
        parameters: &[ast::TsFnParam],
        generics: Option<&ast::TsTypeParamDecl>,
        returns: Option<&ast::TsTypeAnn>,
        at: Span,
    ) -> Expr {
        let pattern = |parameter: &ast::TsFnParam| match parameter.clone() {
            ast::TsFnParam::Ident(it) => ast::Pat::Ident(it),
            ast::TsFnParam::Array(it) => it.into(),
            ast::TsFnParam::Rest(it) => it.into(),
            ast::TsFnParam::Object(it) => it.into(),
        };
        Self::lowered(
            parameters.iter().map(pattern).collect::<Vec<_>>().iter(),
            generics,
            returns,
            Vec::new(),
            at,
        )
    }

    fn members(members: &[ast::TsTypeElement]) -> impl Iterator<Item = Item> {
        members.iter().map(|member| {
            let at = span(member);
            let of = |ty: &Option<Box<ast::TsTypeAnn>>| {
                ty.as_ref().map_or_else(|| Expr::unknown(at), |ty| Self::example(&ty.type_ann))
            };
            match member {
                ast::TsTypeElement::TsPropertySignature(property)
                    if let Some(name) =
                        string_of(&property.key).or_else(|| expression_path(&property.key)) =>
                {
                    let absent = property.optional.then(|| Form::Plain(Type::UNDEFINED).at(at));
                    let arms = [of(&property.type_ann)].into_iter().chain(absent);
                    Item::Named(name, span(&property.key), Form::Either(arms.collect()).at(at))
                }
                ast::TsTypeElement::TsMethodSignature(method)
                    if let Some(name) = expression_path(&method.key) =>
                {
                    let own = Self::signature(
                        &method.params,
                        method.type_params.as_deref(),
                        method.type_ann.as_deref(),
                        at,
                    );
                    let absent = method.optional.then(|| Form::Plain(Type::UNDEFINED).at(at));
                    Item::Named(
                        name,
                        span(&method.key),
                        Form::Either([own].into_iter().chain(absent).collect()).at(at),
                    )
                }
                ast::TsTypeElement::TsIndexSignature(index) => {
                    Item::Computed(Expr::unknown(at), of(&index.type_ann))
                }
                _ => Item::Entries(
                    Form::After(Parts::of(member), Form::Either(Vec::new()).at(at).into()).at(at),
                ),
            }
        })
    }

    pub fn interface(interface: &ast::TsInterfaceDecl) -> Expr {
        let bases = interface.extends.iter().map(|base| {
            Item::Entries(Self::instance(Self::expression(&base.expr), base.type_args.as_deref(), span(base)))
        });
        Form::Object(bases.chain(Self::members(&interface.body.body)).collect()).at(span(&interface.id))
    }

    pub fn pattern_type(pattern: &ast::Pat) -> Option<Expr> {
        let annotation = match pattern {
            ast::Pat::Ident(ast::BindingIdent { type_ann, .. })
            | ast::Pat::Array(ast::ArrayPat { type_ann, .. })
            | ast::Pat::Rest(ast::RestPat { type_ann, .. })
            | ast::Pat::Object(ast::ObjectPat { type_ann, .. }) => type_ann.as_ref(),
            ast::Pat::Assign(_) | ast::Pat::Invalid(_) | ast::Pat::Expr(_) => None,
        };
        annotation.map(|annotation| Self::example(&annotation.type_ann))
    }

    pub fn example(ty: &ast::TsType) -> Expr {
        use ast::{TsKeywordTypeKind as K, TsType as T, TsUnionOrIntersectionType as Combined};
        let at = span(ty);
        let form = match ty {
            T::TsKeywordType(keyword) => match keyword.kind {
                K::TsStringKeyword => Form::some(Primitive::String),
                K::TsNumberKeyword => Form::some(Primitive::Number),
                K::TsBooleanKeyword => Form::some(Primitive::Boolean),
                K::TsBigIntKeyword => Form::some(Primitive::BigInt),
                K::TsNeverKeyword => Form::Plain(Type::NEVER),
                K::TsNullKeyword => Form::some(Primitive::Null),
                K::TsUndefinedKeyword => Form::some(Primitive::Undefined),
                K::TsUnknownKeyword => Form::some(Primitive::Unknown),
                K::TsAnyKeyword => Form::Plain(Type::Any),
                _ => Form::Other(Vec::new()),
            },
            T::TsLitType(ast::TsLitType { lit: ast::TsLit::Str(text), .. }) => {
                Self::literal(&ast::Lit::Str(text.clone()))
            }
            T::TsTypeRef(named) => {
                return Self::instance(Self::entity(&named.type_name), named.type_params.as_deref(), at);
            }
            T::TsImportType(ast::TsImportType { arg, qualifier: Some(name), type_args, .. }) => {
                return Self::instance(entity_of(Some(module(arg)), name), type_args.as_deref(), at);
            }
            T::TsTypeQuery(ast::TsTypeQuery {
                expr_name: ast::TsTypeQueryExpr::TsEntityName(name), ..
            }) => {
                return Self::entity(name);
            }
            T::TsArrayType(array) => Form::List(vec![Item::Plain(Self::example(&array.elem_type))]),
            T::TsTupleType(tuple) => Form::List(
                tuple.elem_types.iter().map(|element| Item::Plain(Self::example(&element.ty))).collect(),
            ),
            T::TsTypeLit(object) => Form::Object(Self::members(&object.members).collect()),
            T::TsIndexedAccessType(access) => Form::Index {
                of: Self::example(&access.obj_type).into(),
                keys: vec![Self::example(&access.index_type)],
            },
            T::TsUnionOrIntersectionType(Combined::TsUnionType(union)) => {
                Form::Either(union.types.iter().map(|arm| Self::example(arm)).collect())
            }
            T::TsUnionOrIntersectionType(Combined::TsIntersectionType(all)) => {
                Form::Object(all.types.iter().map(|part| Item::Entries(Self::example(part))).collect())
            }
            T::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(own)) => {
                return Self::signature(&own.params, own.type_params.as_deref(), Some(&own.type_ann), at);
            }
            T::TsParenthesizedType(inner) => return Self::example(&inner.type_ann),
            T::TsTypeOperator(ast::TsTypeOperator {
                op: ast::TsTypeOperatorOp::ReadOnly,
                type_ann: inner,
                ..
            }) => match &**inner {
                T::TsArrayType(array) => Form::Index {
                    of: Expr::name("ReadonlyArray", at).into(),
                    keys: vec![Self::example(&array.elem_type)],
                },
                other => return Self::example(other),
            },
            _ => Form::After(Parts::of(ty), Expr::unknown(at).into()),
        };
        let is_built = matches!(form, Form::List(_) | Form::Object(_));
        if is_built { form.at(at).wrapped(Form::Example) } else { form.at(at) }
    }
}
