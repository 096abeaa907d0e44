//! Takes the expressions of a user's file, and gives those of a `program`.

use swc_ecma_ast as ast;

use super::lowering::{Lowering, assign, span};
use super::parts::Parts;
use crate::lang::program::{EXPORTS, Expr, Form, Item, Need, SUPER, Span, Stmt, THIS, temporary};
use crate::lang::typescript::parser::{expression_path, property_name, string_of};
use crate::model::{Primitive, Type};

impl Lowering {
    pub fn literal(literal: &ast::Lit) -> Form {
        match literal {
            ast::Lit::Str(text) => Form::Plain(Type::string_literal(&text.value.to_string_lossy())),
            ast::Lit::Bool(flag) => Form::Plain(Type::boolean_literal(flag.value)),
            ast::Lit::Num(number) => Form::Plain(Type::number_literal(number.value)),
            ast::Lit::Null(_) => Form::Plain(Type::NULL),
            _ => Form::Other(Vec::new()),
        }
    }

    fn element(item: &ast::ExprOrSpread) -> Item {
        if item.spread.is_some() {
            Item::Elements(Self::expression(&item.expr).needed(Need::Iterable))
        } else {
            Item::Plain(Self::expression(&item.expr))
        }
    }

    fn entry(property: &ast::PropOrSpread) -> Item {
        let property = match property {
            ast::PropOrSpread::Spread(all) => return Item::Entries(Self::expression(&all.expr)),
            ast::PropOrSpread::Prop(property) => &**property,
        };
        let other =
            || Form::After(Parts::of(property), Expr::unknown(span(property)).into()).at(span(property));
        let (key, value) = match property {
            ast::Prop::Shorthand(name) => {
                return Item::Named(name.sym.as_str().into(), span(name), Expr::name(&name.sym, span(name)));
            }
            ast::Prop::KeyValue(pair) => (&pair.key, Self::expression(&pair.value)),
            ast::Prop::Method(method) => (&method.key, Self::function(&method.function)),
            ast::Prop::Getter(getter) => (&getter.key, other()),
            ast::Prop::Setter(_) | ast::Prop::Assign(_) => return Item::Entries(other()),
        };
        match (property_name(key), key.as_computed()) {
            (Some(name), _) => Item::Named(name, span(key), value),
            (None, computed) => Item::Computed(
                computed.map_or_else(|| Expr::unknown(span(key)), |key| Self::expression(&key.expr)),
                value,
            ),
        }
    }

    /// An expression that may be a part of an optional chain.
    fn link(expr: &ast::Expr) -> Expr {
        let ast::Expr::OptChain(chain) = expr else { return Self::expression(expr) };
        let form = match &*chain.base {
            ast::OptChainBase::Member(access) => Self::member(access, chain.optional),
            ast::OptChainBase::Call(inner) => {
                let callee = Self::link(&inner.callee);
                let callee = if chain.optional { callee.wrapped(Form::Sure) } else { callee };
                Self::call(callee, &inner.args, inner.type_args.as_deref(), span(expr))
            }
        };
        form.at(span(expr))
    }

    /// `is_strict` for `===`, and for a `case`.
    pub fn equality(left: &ast::Expr, right: &ast::Expr, is_strict: bool, at: Span) -> Expr {
        let asked =
            left.as_unary().filter(|it| it.op == ast::UnaryOp::TypeOf).map(|it| Self::expression(&it.arg));
        match (asked, string_of(right).as_deref()) {
            (Some(value), Some("undefined")) => {
                return Form::Comparison([value, Form::Plain(Type::UNDEFINED).at(at)].into()).at(at);
            }
            (Some(value), _) => return value.inspected(),
            (None, _) => {}
        }
        let is_absent = |it: &Expr| matches!(it.form, Form::Plain(Type::NULL | Type::UNDEFINED));
        let is_true = |it: &Expr| matches!(&it.form, Form::Plain(ty) if *ty == Type::boolean_literal(true));
        match [left, right].map(Self::expression) {
            [value, absent] | [absent, value] if is_absent(&absent) && !is_strict => {
                value.wrapped(Form::Test).negated_if(true)
            }
            [flag, test] if is_true(&flag) => test,
            [call, flag]
                if left.is_call()
                    && matches!(flag.form, Form::Plain(Type::Literal(Primitive::Boolean, _))) =>
            {
                call.negated_if(!is_true(&flag))
            }
            both => Form::Comparison(both.into()).at(at),
        }
    }

    fn member(access: &ast::MemberExpr, is_guarded: bool) -> Form {
        let of = Self::link(&access.obj);
        let (name, at) = match &access.prop {
            ast::MemberProp::Ident(name)
                if name.sym == EXPORTS
                    && expression_path(&access.obj).is_some_and(|path| path == "module") =>
            {
                return Form::Name(EXPORTS.into());
            }
            ast::MemberProp::Ident(name) => (name.sym.as_str(), span(name)),
            ast::MemberProp::PrivateName(name) => (name.name.as_str(), span(name)),
            ast::MemberProp::Computed(key) => {
                let value = Self::expression(&key.expr);
                let of = if is_guarded { of.wrapped(Form::Sure) } else { of };
                return Form::Index {
                    of: of.into(),
                    keys: vec![if key.expr.is_lit() { value } else { value.needed(Need::Present) }],
                };
            }
        };
        Form::Member { of: of.into(), name: name.into(), at, is_guarded }
    }

    fn call(
        mut callee: Expr,
        arguments: &[ast::ExprOrSpread],
        type_arguments: Option<&ast::TsTypeParamInstantiation>,
        at: Span,
    ) -> Form {
        if let (Form::Name(name), [only]) = (&callee.form, arguments)
            && matches!(name.as_str(), "require" | "import")
            && let ast::Expr::Lit(ast::Lit::Str(specifier)) = &*only.expr
        {
            let specifier = specifier.value.to_string_lossy().into();
            return Form::Module { specifier, is_required: name == "require" };
        }
        if let Form::Function(function) = &mut callee.form {
            function.is_inline = true;
        }
        let call =
            Form::Call { callee: callee.into(), arguments: arguments.iter().map(Self::element).collect() };
        match type_arguments {
            Some(types) => Form::Instantiated(
                call.at(at).into(),
                types.params.iter().map(|ty| Self::example(ty)).collect(),
            ),
            None => call,
        }
    }

    fn assignment(assigned: &ast::AssignExpr) -> Form {
        let at = span(assigned);
        let value = || Expr::name(&temporary(at), span(&assigned.right));
        let right = Self::expression(&assigned.right);
        let is_plain = assigned.op == ast::AssignOp::Assign || assigned.op.may_short_circuit();
        let mut steps = vec![Stmt::Declare(
            temporary(at),
            if is_plain { right } else { Form::Other(vec![right]).at(at) },
        )];
        steps.extend(match &assigned.left {
            ast::AssignTarget::Simple(target) => {
                vec![Stmt::Assign(Self::expression(&Box::<ast::Expr>::from(target.clone())), value())]
            }
            ast::AssignTarget::Pat(pattern) => Self::bind(&pattern.clone().into(), Some(value()), assign),
        });
        let name = assigned.left.as_ident().map(|name| Expr::name(&name.sym, span(name)));
        Form::After(steps, name.unwrap_or_else(value).into())
    }

    fn binary(binary: &ast::BinExpr) -> Form {
        use ast::BinaryOp as Op;
        if let Op::EqEq | Op::EqEqEq | Op::NotEq | Op::NotEqEq = binary.op {
            let equality = Self::equality(
                &binary.left,
                &binary.right,
                matches!(binary.op, Op::EqEqEq | Op::NotEqEq),
                span(binary),
            );
            return equality.negated_if(matches!(binary.op, Op::NotEq | Op::NotEqEq)).form;
        }
        let (left, right) = (Self::expression(&binary.left), Self::expression(&binary.right));
        let is_number = |it: &Expr| {
            matches!(it.form, Form::Plain(Type::Literal(Primitive::Integer | Primitive::Number, _)))
        };
        match binary.op {
            Op::NullishCoalescing | Op::LogicalOr => Form::Fallback([left, right].into()),
            Op::LogicalAnd => Form::And([left, right].into()),
            Op::InstanceOf => {
                Form::Instance([left, right.wrapped(Form::Constructor).wrapped(Form::Example)].into())
            }
            Op::In => match (&left.form, left.span) {
                (Form::Plain(key), at) if let Some(key) = key.as_string() => {
                    Form::Test(right.member(&key, at).wrapped(Form::Probe).into())
                }
                _ => Form::Other(vec![left, right.inspected()]),
            },
            Op::Add if !is_number(&left) && !is_number(&right) => Form::Other(vec![left, right]),
            _ => Form::Other([left, right].map(|side| side.needed(Need::Operand)).into()),
        }
    }

    pub fn expression(expr: &ast::Expr) -> Expr {
        use ast::Expr as E;
        let at = span(expr);
        let typed = |value: &ast::Expr, ty: &ast::TsType| [Self::expression(value), Self::example(ty)].into();
        let form = match expr {
            E::Ident(name) if name.sym == "undefined" => Form::Plain(Type::UNDEFINED),
            E::Ident(name) => Form::Name(name.sym.as_str().into()),
            E::This(_) => Form::Name(THIS.into()),
            E::Lit(value) => Self::literal(value),
            E::Member(access) => Self::member(access, false),
            E::SuperProp(access) if let ast::SuperProp::Ident(name) = &access.prop => {
                return Expr::name(SUPER, at).member(&name.sym, span(name));
            }
            E::OptChain(_) => Form::Chain(Self::link(expr).into()),
            E::Call(inner) => {
                let callee = match &inner.callee {
                    ast::Callee::Expr(callee) => Self::expression(callee),
                    ast::Callee::Super(word) => Expr::name(SUPER, span(word)),
                    ast::Callee::Import(word) => Expr::name("import", span(word)),
                };
                let call = Self::call(callee, &inner.args, inner.type_args.as_deref(), at);
                if inner.callee.is_super_() { Form::New(call.at(at).into()) } else { call }
            }
            E::New(new) => Form::New(
                Self::call(
                    Self::expression(&new.callee),
                    new.args.as_deref().unwrap_or_default(),
                    new.type_args.as_deref(),
                    at,
                )
                .at(at)
                .into(),
            ),
            E::TaggedTpl(tagged) => {
                let values = tagged.tpl.exprs.iter().map(|value| Self::expression(value));
                let arguments = [Expr::unknown(at)].into_iter().chain(values).map(Item::Plain).collect();
                let call = Form::Call { callee: Self::expression(&tagged.tag).into(), arguments };
                let types = tagged.type_params.iter().flat_map(|all| &all.params).map(|ty| Self::example(ty));
                Form::After(Vec::new(), Form::Instantiated(call.at(at).into(), types.collect()).at(at).into())
            }
            E::Array(array) => Form::List(array.elems.iter().flatten().map(Self::element).collect()),
            E::Object(object) => Form::Object(object.props.iter().map(Self::entry).collect()),
            E::Fn(function) => return Self::function(&function.function),
            E::Arrow(arrow) => return Self::arrow(arrow),
            E::Class(class) => return Self::class(class.ident.as_ref(), &class.class),
            E::Assign(assigned) => Self::assignment(assigned),
            E::Bin(operation) => Self::binary(operation),
            E::Unary(unary) if unary.op == ast::UnaryOp::Bang => {
                Form::Not(Self::expression(&unary.arg).into())
            }
            E::Unary(unary) if unary.op == ast::UnaryOp::Void && unary.arg.is_lit() => {
                Form::Plain(Type::UNDEFINED)
            }
            E::Update(step) => Form::Other(vec![Self::expression(&step.arg).needed(Need::Operand)]),
            E::Unary(unary) if unary.op == ast::UnaryOp::TypeOf => {
                Form::Other(vec![Self::expression(&unary.arg).inspected()])
            }
            E::Unary(unary)
                if unary.op != ast::UnaryOp::Void && matches!(*unary.arg, E::Lit(ast::Lit::Num(_))) =>
            {
                Form::some(Primitive::Number)
            }
            E::Cond(choice) => {
                Form::Choice([&choice.test, &choice.cons, &choice.alt].map(|it| Self::expression(it)).into())
            }
            E::Await(awaited) => Form::Await(Self::expression(&awaited.arg).into()),
            E::Tpl(text) if let [only] = &text.quasis[..] => Form::Plain(Type::string_literal(&only.raw)),
            E::Tpl(_) => Form::After(Parts::of(expr), Form::some(Primitive::String).at(at).into()),
            E::TsAs(cast) => Form::Cast(typed(&cast.expr, &cast.type_ann)),
            E::TsSatisfies(held) => {
                let value = || Expr::name(&temporary(span(&held.type_ann)), at);
                let checked = Form::Declared([value(), Self::example(&held.type_ann)].into()).at(at);
                Form::After(
                    vec![
                        Stmt::Declare(temporary(span(&held.type_ann)), Self::expression(&held.expr)),
                        Stmt::Evaluate(checked),
                    ],
                    value().into(),
                )
            }
            E::TsTypeAssertion(cast) => Form::Cast(typed(&cast.expr, &cast.type_ann)),
            E::JSXElement(element) => Self::markup(element),
            E::TsNonNull(sure) => Form::Sure(Self::expression(&sure.expr).into()),
            E::Paren(ast::ParenExpr { expr: inner, .. })
            | E::TsConstAssertion(ast::TsConstAssertion { expr: inner, .. }) => {
                return Self::expression(inner);
            }
            _ => Form::After(Parts::of(expr), Expr::unknown(at).into()),
        };
        form.at(at)
    }
}
