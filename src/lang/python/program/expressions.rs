//! Takes the parser's expressions, annotations, targets and parameters, and gives them in the form of a `program`.
//!
//! They share a file because each holds the others: a comprehension binds targets, and a lambda has parameters.

use rustpython_parser::ast::{self, Ranged};

use crate::lang::program::{
    Expr, Form, Function, Item, Need, Node, Parameter, SUPER, Span, Stmt, THIS, temporary,
};
use crate::lang::python::newer_syntax::{self, Template};
use crate::lang::python::parser;
use crate::lang::python::pieces::is_identifier;
use crate::model::{Name, Passing, Primitive, Type};

/// How many values after `in` are compared one by one.
const MOST_LISTED: usize = 32;

/// Where a name is bound: in a class, it becomes a member.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Class,
    Elsewhere,
}

pub(super) fn span(node: &impl Ranged) -> Span {
    (node.start().to_usize()..node.end().to_usize()).into()
}

pub(super) fn last_name(path: &ast::Expr) -> &str {
    match path {
        ast::Expr::Name(ast::ExprName { id: name, .. })
        | ast::Expr::Attribute(ast::ExprAttribute { attr: name, .. }) => name,
        _ => "",
    }
}

/// As `lib.__version__ < "2"` and `LIB_V2` do. The version of Python itself says nothing of a package.
pub(super) fn asks_for_a_version(test: &ast::Expr) -> bool {
    let mut is_asked = false;
    Node::Expr(&expression(test)).walk(&mut |node| {
        let Node::Expr(Expr { form: Form::Name(name) | Form::Member { name, .. }, .. }) = node else {
            return true;
        };
        let is_numbered = name.rsplit_once("_V").is_some_and(|(_, number)| number.parse::<u8>().is_ok());
        is_asked |= is_numbered
            || name.contains("VERSION")
            || name.starts_with("__version")
            || name.ends_with("_version");
        true
    });
    is_asked
}

pub(super) fn example(annotation: &ast::Expr) -> Expr {
    use ast::Expr as E;
    let at = span(annotation);
    match annotation {
        E::Constant(ast::ExprConstant { value: ast::Constant::Str(text), .. }) => {
            // Positions count from just inside the quote.
            parser::expression_at(text, at.start + 1)
                .map_or_else(|| Expr::unknown(at), |deferred| example(&deferred))
        }
        E::BinOp(union) => Form::Either(vec![example(&union.left), example(&union.right)]).at(at),
        E::Subscript(generic) => {
            let arguments =
                generic.slice.as_tuple_expr().map_or(std::slice::from_ref(&*generic.slice), |all| &all.elts);
            match last_name(&generic.value) {
                "TypeGuard" | "TypeIs" => Form::Guard(0, example(&generic.slice).into()).at(at),
                "Callable" if let [ast::Expr::List(taken), result] = arguments => {
                    let parameter = |ty: &ast::Expr| Parameter {
                        name: Name::default(),
                        at,
                        passing: Passing::Position,
                        is_required: true,
                        example: Some(example(ty)),
                        default: None,
                    };
                    let declared = Function {
                        parameters: taken.elts.iter().map(parameter).collect(),
                        returns: Some(example(result)),
                        ..Function::default()
                    };
                    Form::Function(declared.into()).at(at)
                }
                "Literal" => Form::Either(arguments.iter().map(expression).collect()).at(at),
                _ => {
                    Form::Applied(expression(&generic.value).into(), arguments.iter().map(example).collect())
                        .at(at)
                        .wrapped(Form::Example)
                }
            }
        }
        E::Tuple(classes) => Form::Either(classes.elts.iter().map(example).collect()).at(at),
        E::List(parameters) => Form::Other(parameters.elts.iter().map(example).collect()).at(at),
        _ => expression(annotation).wrapped(Form::Example),
    }
}

/// `+` joins lists and `|` joins dicts. What they do to other values is settled with the values at hand.
pub(super) fn operation(left: &ast::Expr, operator: ast::Operator, right: &ast::Expr) -> Form {
    let is = |test: fn(&ast::Expr) -> bool| test(left) || test(right);
    let both = [expression(left), expression(right)];
    match operator {
        ast::Operator::Add if is(|side| side.is_list_expr() || side.is_list_comp_expr()) => {
            Form::List(both.map(Item::Elements).into())
        }
        ast::Operator::BitOr if is(ast::Expr::is_dict_expr) => Form::Object(both.map(Item::Entries).into()),
        ast::Operator::BitOr => Form::Either(both.into()),
        // The right side of a format may be anything.
        ast::Operator::Mod => Form::Other(both.into()),
        _ => Form::Other(both.map(|side| side.needed(Need::Operand)).into()),
    }
}

fn element(expr: &ast::Expr) -> Item {
    match expr {
        ast::Expr::Starred(all) => Item::Elements(expression(&all.value).needed(Need::Iterable)),
        _ => Item::Plain(expression(expr)),
    }
}

fn entry(key: Option<&ast::Expr>, value: &ast::Expr) -> Item {
    match key {
        None => Item::Entries(expression(value).needed(Need::Present)),
        Some(key @ ast::Expr::Constant(ast::ExprConstant { value: ast::Constant::Str(name), .. })) => {
            Item::Named(name.into(), span(key), expression(value))
        }
        Some(key) => Item::Computed(expression(key), expression(value)),
    }
}

/// What a loop takes from this value.
pub(super) fn looped(all: &ast::Expr, is_async: bool) -> Expr {
    expression(all).needed(if is_async { Need::Present } else { Need::Iterable }).wrapped(Form::Element)
}

fn comprehension(loops: &[ast::Comprehension], result: Form, at: Span) -> Form {
    let mut steps = Vec::new();
    for each in loops {
        steps.extend(bind(&each.target, looped(&each.iter, each.is_async), Place::Elsewhere));
        steps.extend(each.ifs.iter().map(|test| Stmt::assertion(expression(test))));
    }
    // As in Python, its names are those of a function of its own.
    steps.push(Stmt::Return(result.at(at)));
    let callee =
        Form::Function(Function { is_inline: true, body: steps, ..Function::default() }.into()).at(at);
    Form::Call { callee: callee.into(), arguments: Vec::new() }
}

/// A generator counts as returning a list.
fn yielded(values: Expr) -> Form {
    let sent = Expr::unknown(values.span);
    Form::After(vec![Stmt::Return(values)], sent.into())
}

fn template(template: &Template, at: Span) -> Form {
    let fields = Stmt::Evaluate(Form::Other(template.fields.iter().map(expression).collect()).at(at));
    let value = if template.is_string { Form::some(Primitive::String).at(at) } else { Expr::unknown(at) };
    Form::After(vec![fields], value.into())
}

/// A call that takes a type as a value, or a name as a string.
fn reflection(call: &ast::ExprCall) -> Option<Form> {
    let text = |expr: &ast::Expr| Some(expr.as_constant_expr()?.value.as_str()?.clone());
    let member = |of, name| Some(expression(of).member(&text(name)?, span(name)));
    let may_create = call.keywords.iter().any(|it| matches!(it.arg.as_deref(), Some("create" | "raising")));
    let patched = |target: Expr, rest: &[ast::Expr]| {
        let rest = rest.iter().chain(call.keywords.iter().map(|keyword| &keyword.value)).map(expression);
        (!may_create).then(|| Form::Other([target].into_iter().chain(rest).collect()))
    };
    let holder = call.func.as_attribute_expr().map_or("", |method| last_name(&method.value));
    match (holder, last_name(&call.func), &call.args[..]) {
        ("", "isinstance", [value, classes]) => {
            Some(Form::Instance([expression(value), example(classes)].into()))
        }
        (_, "cast", [ty, value]) if matches!(holder, "" | "typing" | "t") => {
            Some(Form::Cast([expression(value), example(ty)].into()))
        }
        ("", "hasattr", [of, name]) => Some(Form::Test(member(of, name)?.wrapped(Form::Probe).into())),
        ("", "getattr", [of, name, default]) => {
            Some(Form::Fallback([member(of, name)?.wrapped(Form::Probe), expression(default)].into()))
        }
        ("", "getattr", [of, name]) => Some(member(of, name)?.form),
        ("patch", "object", [of, name, rest @ ..]) | ("monkeypatch", "setattr", [of, name, rest @ ..])
            if text(of).is_none() =>
        {
            patched(member(of, name)?, rest)
        }
        ("" | "mock" | "mocker", "patch", [path, rest @ ..])
        | ("monkeypatch", "setattr", [path, rest @ ..]) => {
            let (dotted, at) = (text(path)?, span(path));
            let mut steps = dotted.split('.');
            let top = Form::import(steps.next().filter(|_| dotted.split('.').all(is_identifier))?).at(at);
            patched(steps.fold(top, |module, step| module.member(step, at)), rest)
        }
        _ => None,
    }
}

/// `a in (1, 2)` is `a == 1 or a == 2`.
fn membership(value: &ast::Expr, all: &ast::Expr, at: Span) -> Expr {
    let listed = match all {
        ast::Expr::Tuple(ast::ExprTuple { elts, .. })
        | ast::Expr::List(ast::ExprList { elts, .. })
        | ast::Expr::Set(ast::ExprSet { elts, .. }) => &elts[..],
        _ => &[],
    };
    let is_plain = |it: &ast::Expr| it.is_constant_expr() || it.is_name_expr() || it.is_attribute_expr();
    let listed = Some(listed)
        .filter(|it| it.len() <= MOST_LISTED && it.iter().chain([value]).all(is_plain))
        .unwrap_or_default();
    let equal = |other: Expr| Form::Comparison([expression(value), other].into()).at(at);
    let each = listed
        .iter()
        .map(|it| equal(expression(it)))
        .reduce(|first, second| Form::Fallback([first, second].into()).at(at));
    each.unwrap_or_else(|| equal(Form::Other(vec![expression(all).needed(Need::Present)]).at(at)))
}

fn constant(value: &ast::Constant) -> Form {
    match value {
        ast::Constant::None => Form::Plain(Type::NULL),
        ast::Constant::Bool(value) => Form::Plain(Type::boolean_literal(*value)),
        ast::Constant::Str(text) => Form::Plain(Type::string_literal(text)),
        ast::Constant::Bytes(_) => Form::some(Primitive::Bytes),
        ast::Constant::Int(number) => {
            Form::Plain(Type::Literal(Primitive::Integer, number.to_string().into()))
        }
        ast::Constant::Float(_) => Form::some(Primitive::Number),
        _ => Form::Other(Vec::new()),
    }
}

pub(super) fn expression(expr: &ast::Expr) -> Expr {
    use ast::Expr as E;
    let at = span(expr);
    let boxed = |expr: &ast::Expr| Box::new(expression(expr));
    let is_none = |expr: &ast::Expr| expr.as_constant_expr().is_some_and(|constant| constant.value.is_none());
    let form = match expr {
        E::Name(name) => Form::Name(name.id.as_str().into()),
        E::Constant(literal) => constant(&literal.value),
        E::Attribute(path) => {
            return expression(&path.value)
                .member(&path.attr, (at.end.saturating_sub(path.attr.len())..at.end).into());
        }
        E::Subscript(slice) if slice.slice.is_slice_expr() => {
            Form::After(vec![Stmt::Evaluate(expression(&slice.slice))], boxed(&slice.value))
        }
        E::Subscript(index) => Form::Index { of: boxed(&index.value), keys: vec![expression(&index.slice)] },
        E::Call(call) if let Some(found) = newer_syntax::template(call) => template(&found, at),
        E::Call(call) if call.func.as_name_expr().is_some_and(|name| &name.id == SUPER) => {
            Form::Name(SUPER.into())
        }
        E::Call(call) if let Some(form) = reflection(call) => form,
        E::Call(call) => {
            let keywords = call.keywords.iter().map(|keyword| match &keyword.arg {
                Some(name) => {
                    let start = span(keyword).start;
                    Item::Named(
                        name.as_str().into(),
                        (start..start + name.len()).into(),
                        expression(&keyword.value),
                    )
                }
                None => Item::Entries(expression(&keyword.value).needed(Need::Present)),
            });
            Form::Call {
                callee: boxed(&call.func),
                arguments: call.args.iter().map(element).chain(keywords).collect(),
            }
        }
        E::List(ast::ExprList { elts, .. })
        | E::Tuple(ast::ExprTuple { elts, .. })
        | E::Set(ast::ExprSet { elts, .. }) => Form::List(elts.iter().map(element).collect()),
        E::Dict(dict) => Form::Object(
            dict.keys.iter().zip(&dict.values).map(|(key, value)| entry(key.as_ref(), value)).collect(),
        ),
        E::ListComp(ast::ExprListComp { elt, generators, .. })
        | E::SetComp(ast::ExprSetComp { elt, generators, .. })
        | E::GeneratorExp(ast::ExprGeneratorExp { elt, generators, .. }) => {
            comprehension(generators, Form::List(vec![element(elt)]), at)
        }
        E::DictComp(dict) => {
            comprehension(&dict.generators, Form::Object(vec![entry(Some(&dict.key), &dict.value)]), at)
        }
        E::Lambda(lambda) => {
            Form::Function(function(&lambda.args, None, vec![Stmt::Return(expression(&lambda.body))]).into())
        }
        E::IfExp(choice) => {
            let chosen =
                Form::Choice([&choice.test, &choice.body, &choice.orelse].map(|it| expression(it)).into());
            let versioned = asks_for_a_version(&choice.test).then_some(Stmt::Versioned(at));
            Form::After(versioned.into_iter().collect(), chosen.at(at).into())
        }
        E::BoolOp(chain) => {
            let joined = chain.values.iter().map(expression).reduce(|first, second| match chain.op {
                ast::BoolOp::Or => Form::Fallback([first, second].into()).at(at),
                ast::BoolOp::And => Form::And([first, second].into()).at(at),
            });
            return joined.unwrap_or_else(|| Expr::unknown(at));
        }
        E::NamedExpr(walrus) => Form::After(
            bind(&walrus.target, expression(&walrus.value), Place::Elsewhere),
            boxed(&walrus.target),
        ),
        E::Compare(compare) => match (&compare.ops[..], &compare.comparators[..]) {
            (
                [operator @ (ast::CmpOp::Eq | ast::CmpOp::NotEq | ast::CmpOp::Is | ast::CmpOp::IsNot)],
                [other],
            ) => {
                let is_unequal = matches!(operator, ast::CmpOp::NotEq | ast::CmpOp::IsNot);
                let class_of = compare
                    .left
                    .as_call_expr()
                    .filter(|it| last_name(&it.func) == "type")
                    .and_then(|it| it.args.first());
                return match is_none(other) {
                    _ if let Some(value) = class_of => {
                        Form::Instance([expression(value), example(other)].into())
                            .at(at)
                            .negated_if(is_unequal)
                    }
                    true => Form::Test(boxed(&compare.left)).at(at).negated_if(!is_unequal),
                    false => Form::Comparison([expression(&compare.left), expression(other)].into())
                        .at(at)
                        .negated_if(is_unequal),
                };
            }
            ([ast::CmpOp::Lt | ast::CmpOp::LtE | ast::CmpOp::Gt | ast::CmpOp::GtE], [other]) => {
                Form::Other([&*compare.left, other].map(|side| expression(side).needed(Need::Operand)).into())
            }
            ([operator @ (ast::CmpOp::In | ast::CmpOp::NotIn)], [all]) => {
                return membership(&compare.left, all, at).negated_if(*operator == ast::CmpOp::NotIn);
            }
            (_, others) => Form::Other([&*compare.left].into_iter().chain(others).map(expression).collect()),
        },
        E::UnaryOp(unary) if unary.op == ast::UnaryOp::Not => Form::Not(boxed(&unary.operand)),
        E::UnaryOp(unary) if unary.operand.is_constant_expr() => match expression(&unary.operand).form {
            Form::Plain(Type::Literal(Primitive::Integer, digits)) if unary.op == ast::UnaryOp::USub => {
                Form::Plain(Type::Literal(Primitive::Integer, format!("-{digits}").into()))
            }
            Form::Plain(number) => Form::Plain(number.widened()),
            other => other,
        },
        E::BinOp(binary) => operation(&binary.left, binary.op, &binary.right),
        E::Await(awaited) => Form::Await(expression(&awaited.value).needed(Need::Awaitable).into()),
        E::JoinedStr(text) => template(&Template { fields: &text.values, is_string: true }, at),
        E::UnaryOp(ast::ExprUnaryOp { operand: value, .. })
        | E::FormattedValue(ast::ExprFormattedValue { value, .. })
        | E::Starred(ast::ExprStarred { value, .. }) => Form::Other(vec![expression(value)]),
        E::Yield(given) => {
            yielded(Form::List(given.value.as_deref().map(element).into_iter().collect()).at(at))
        }
        E::YieldFrom(given) => yielded(expression(&given.value)),
        E::Slice(slice) => Form::Other(
            [&slice.lower, &slice.upper].into_iter().flatten().map(|end| expression(end)).collect(),
        ),
    };
    form.at(at)
}

pub(super) fn named(name: &str, at: Span, value: Expr, place: Place) -> Stmt {
    match place {
        Place::Class => Stmt::Assign(Expr::name(THIS, at).member(name, at), value),
        Place::Elsewhere => Stmt::Declare(name.into(), value),
    }
}

pub(super) fn bind(target: &ast::Expr, value: Expr, place: Place) -> Vec<Stmt> {
    use ast::Expr as E;
    match target {
        E::Name(name) => vec![named(name.id.as_str(), span(name), value, place)],
        E::Tuple(ast::ExprTuple { elts, .. }) | E::List(ast::ExprList { elts, .. }) => {
            let whole = temporary(span(target)) + "[]";
            let parts = elts.iter().enumerate().flat_map(|(position, part)| {
                let all = Expr::name(&whole, span(part));
                match part {
                    E::Starred(rest) => bind(&rest.value, all, place),
                    _ => bind(part, all.nth(position, span(part)), place),
                }
            });
            let value = if elts.iter().any(ast::Expr::is_starred_expr) {
                value
            } else {
                value.needed(Need::Length(elts.len()))
            };
            [Stmt::Declare(whole.clone(), value)].into_iter().chain(parts).collect()
        }
        _ => vec![Stmt::Assign(expression(target), value)],
    }
}

pub(super) fn function(arguments: &ast::Arguments, returns: Option<&ast::Expr>, body: Vec<Stmt>) -> Function {
    let parameters = parser::parameters_of(arguments).map(|(argument, default, passing)| Parameter {
        name: argument.arg.as_str().into(),
        at: span(argument),
        passing,
        is_required: default.is_none() && !matches!(passing, Passing::Rest | Passing::Keywords),
        example: argument
            .annotation
            .as_deref()
            .filter(|_| !matches!(passing, Passing::Rest | Passing::Keywords))
            .map(example),
        default: default.map(expression),
    });
    Function { parameters: parameters.collect(), returns: returns.map(example), body, ..Function::default() }
}
