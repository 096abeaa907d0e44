//! Takes source text, and gives its `syntax`, lowered from the tree of rustpython-parser.
//!
//! Only `tokens`, `newer_syntax` and `program` also know that parser.

use std::rc::Rc;

use rustpython_parser::Mode;
use rustpython_parser::ast::{self, Ranged};

use super::syntax::{Call, Class, Expr, Function, Parameter, Simple, Stmt, TypeParameter};
use super::{lines, newer_syntax, tokens};
use crate::lang::parsing::Unparsed;
use crate::line_index::LineIndex;
use crate::model::{Name, Passing, join};

/// Parses statements that start on `first_line` of their file.
pub(super) fn statements(source: &str, first_line: u32) -> Result<Vec<Stmt<'_>>, Unparsed> {
    let lowering = Lowering { source, lines: LineIndex::new(source, first_line) };
    Ok(lowering.statements(&module(source, first_line)?))
}

/// The parser's own tree, bodies and all.
pub(super) fn module(source: &str, first_line: u32) -> Result<Vec<ast::Stmt>, Unparsed> {
    let parsed = tokens::parse(source, Mode::Module, 0.into()).map_err(|error| Unparsed {
        line: LineIndex::new(source, first_line).line(error.offset.into()),
        cause: error.error.to_string(),
    })?;
    Ok(parsed.module().map(|module| module.body).unwrap_or_default())
}

/// An expression whose text starts at this offset of its file.
pub(super) fn expression_at(source: &str, offset: usize) -> Option<ast::Expr> {
    let parsed = tokens::parse(source, Mode::Expression, offset.try_into().ok()?);
    Some(*parsed.ok()?.expression()?.body)
}

/// Each parameter with its default.
pub(super) fn parameters_of(
    arguments: &ast::Arguments,
) -> impl Iterator<Item = (&ast::Arg, Option<&ast::Expr>, Passing)> {
    fn named(
        all: &[ast::ArgWithDefault],
        passing: Passing,
    ) -> impl Iterator<Item = (&ast::Arg, Option<&ast::Expr>, Passing)> {
        all.iter().map(move |each| (&each.def, each.default.as_deref(), passing))
    }
    named(&arguments.posonlyargs, Passing::Position)
        .chain(named(&arguments.args, Passing::Either))
        .chain(arguments.vararg.as_deref().map(|rest| (rest, None, Passing::Rest)))
        .chain(named(&arguments.kwonlyargs, Passing::Keyword))
        .chain(arguments.kwarg.as_deref().map(|rest| (rest, None, Passing::Keywords)))
}

pub(super) fn expression(source: &str) -> Option<Expr> {
    // Brackets let an expression span lines, as it may have in its file.
    let source = format!("({source}\n)");
    match tokens::parse(&source, Mode::Expression, 0.into()).ok()? {
        ast::Mod::Expression(parsed) => Some(lower(&parsed.body, &source)),
        _ => None,
    }
}

/// The parser has two types with the same fields for functions.
macro_rules! function {
    ($lowering:ident, $f:ident, $is_async:literal) => {{
        let body = $lowering.body(&$f.body);
        Stmt::Function(Box::new(Function {
            name: $f.name.as_str().into(),
            line: $lowering.line($f),
            decorators: $f.decorator_list.iter().map(|decorator| $lowering.shared(decorator)).collect(),
            is_async: $is_async,
            type_parameters: type_parameters(&$f.type_params, $lowering.source),
            parameters: $lowering.parameters(&$f.args),
            returns: $f.returns.as_deref().map(|returns| $lowering.shared(returns)),
            docstring: super::syntax::docstring(&body),
            body,
        }))
    }};
}

struct Lowering<'a> {
    source: &'a str,
    lines: LineIndex,
}

impl<'a> Lowering<'a> {
    fn line(&self, node: &impl Ranged) -> u32 {
        self.lines.line(node.start().into())
    }

    fn shared(&self, expr: &ast::Expr) -> Rc<Expr> {
        Rc::new(lower(expr, self.source))
    }

    fn statements(&self, body: &[ast::Stmt]) -> Vec<Stmt<'a>> {
        let mut lowered = Vec::new();
        body.iter().for_each(|statement| self.statement(statement, &mut lowered));
        lowered
    }

    fn statement(&self, statement: &ast::Stmt, out: &mut Vec<Stmt<'a>>) {
        use ast::Stmt as S;
        let block = |body: &[ast::Stmt]| Stmt::Block { test: None, body: self.statements(body) };
        let handler = |ast::ExceptHandler::ExceptHandler(handler): &ast::ExceptHandler| Stmt::Block {
            test: Some(Expr::raised().into()),
            body: self.statements(&handler.body),
        };
        match statement {
            S::FunctionDef(f) => out.push(function!(self, f, false)),
            S::AsyncFunctionDef(f) => out.push(function!(self, f, true)),
            S::ClassDef(class) => out.push(Stmt::Class(Box::new(Class {
                name: class.name.as_str().into(),
                line: self.line(class),
                decorators: class.decorator_list.iter().map(|d| self.shared(d)).collect(),
                type_parameters: type_parameters(&class.type_params, self.source),
                bases: class.bases.iter().map(|base| lower(base, self.source)).collect(),
                keywords: (class.keywords.iter())
                    .filter_map(|own| Some((own.arg.as_deref()?.into(), lower(&own.value, self.source))))
                    .collect(),
                body: self.statements(&class.body),
                unread: &[],
            }))),
            S::If(branch) => {
                let test = Some(self.shared(&branch.test));
                out.extend([
                    Stmt::Block { test, body: self.statements(&branch.body) },
                    block(&branch.orelse),
                ]);
            }
            S::Try(attempt) => {
                out.push(block(&attempt.body));
                out.extend(attempt.handlers.iter().map(handler));
                out.extend([block(&attempt.orelse), block(&attempt.finalbody)]);
            }
            S::With(with) => out.push(block(&with.body)),
            S::AsyncWith(with) => out.push(block(&with.body)),
            S::AsyncFor(each) => out.extend([block(&each.body), block(&each.orelse)]),
            S::TryStar(attempt) => {
                out.push(block(&attempt.body));
                out.extend(attempt.handlers.iter().map(handler));
                out.extend([block(&attempt.orelse), block(&attempt.finalbody)]);
            }
            S::For(each) => out.extend([block(&each.body), block(&each.orelse)]),
            S::While(repeat) => out.extend([block(&repeat.body), block(&repeat.orelse)]),
            S::Match(choice) => out.extend(choice.cases.iter().map(|case| block(&case.body))),
            _ => match lines::whole_string(text_of(statement, self.source)) {
                Some(text) => out.push(Stmt::Docstring(text)),
                None => out.extend(
                    simple(statement, self.source)
                        .into_iter()
                        .map(|simple| Stmt::Simple { line: self.line(statement), simple: Rc::new(simple) }),
                ),
            },
        }
    }

    fn parameters(&self, arguments: &ast::Arguments) -> Vec<Parameter> {
        let stars = |passing| match passing {
            Passing::Rest => "*",
            Passing::Keywords => "**",
            _ => "",
        };
        let parameters = parameters_of(arguments).map(|(argument, default, passing)| Parameter {
            name: Name::from(stars(passing)) + argument.arg.as_str(),
            line: self.line(argument),
            annotation: argument.annotation.as_deref().map(|annotation| self.shared(annotation)),
            default: default.map(|default| self.shared(default)),
            passing,
        });
        parameters.collect()
    }

    fn body(&self, body: &[ast::Stmt]) -> Vec<Stmt<'a>> {
        let mut statements = self.statements(body);
        if body.first().is_none_or(|first| lines::whole_string(text_of(first, self.source)).is_none()) {
            statements.retain(|statement| !matches!(statement, Stmt::Docstring(_)));
        }
        statements
    }
}

fn type_parameters(parameters: &[ast::TypeParam], source: &str) -> Vec<TypeParameter> {
    let shared = |expr| Rc::new(lower(expr, source));
    let lowered = newer_syntax::type_parameters(parameters).map(|(name, bound, default)| TypeParameter {
        name: name.into(),
        bound: bound.map(shared),
        default: default.map(shared),
    });
    lowered.collect()
}

fn simple(statement: &ast::Stmt, source: &str) -> Vec<Simple> {
    use ast::Stmt as S;
    let expr = |expr: &ast::Expr| lower(expr, source);
    let alias = |import: &ast::Alias| import.asname.as_deref().map(Name::from);
    let assign = |target, annotation: Option<&ast::Expr>, value: Option<&ast::Expr>| Simple::Assign {
        target: expr(target),
        annotation: annotation.map(expr).map(Rc::new),
        value: value.map(expr),
    };
    match statement {
        S::Import(import) => import
            .names
            .iter()
            .map(|i| Simple::Import { module: i.name.as_str().into(), alias: alias(i) })
            .collect(),
        S::ImportFrom(from) => (from.names.iter())
            .map(|import| Simple::From {
                level: from.level.map_or(0, |level| level.to_usize()),
                module: from.module.as_deref().unwrap_or_default().into(),
                name: import.name.as_str().into(),
                alias: alias(import),
            })
            .collect(),
        S::Assign(s) => s.targets.iter().map(|target| assign(target, None, Some(&s.value))).collect(),
        // Only `__all__ +=` says anything new.
        S::AugAssign(s) if expr(&s.target).as_path() == Some("__all__") => {
            vec![assign(&s.target, None, Some(&s.value))]
        }
        S::Delete(s) => s
            .targets
            .iter()
            .filter_map(|target| Some(Simple::Delete(expr(target).as_path()?.into())))
            .collect(),
        S::TypeAlias(s) => vec![Simple::Alias {
            name: expr(&s.name).last_name().into(),
            parameters: type_parameters(&s.type_params, source),
            value: Rc::new(expr(&s.value)),
        }],
        S::AnnAssign(s) => vec![assign(&s.target, Some(&s.annotation), s.value.as_deref())],
        S::Expr(s) => vec![Simple::Evaluate(expr(&s.value))],
        S::Return(ast::StmtReturn { value, .. }) | S::Raise(ast::StmtRaise { exc: value, .. }) => {
            value.iter().map(|value| Simple::Evaluate(expr(value))).collect()
        }
        _ => Vec::new(),
    }
}

fn text_of<'a>(node: &impl Ranged, source: &'a str) -> &'a str {
    source.get(node.start().to_usize()..node.end().to_usize()).unwrap_or_default()
}

fn lower(expr: &ast::Expr, source: &str) -> Expr {
    use ast::Expr as E;
    let one = |expr: &ast::Expr| lower(expr, source);
    let all = |exprs: &[ast::Expr]| exprs.iter().map(one).collect();
    let other = || Expr::Other(text_of(expr, source).split_whitespace().collect::<Vec<_>>().join(" ").into());
    match expr {
        E::Name(name) => Expr::Path(name.id.as_str().into()),
        E::Attribute(attribute) => match one(&attribute.value) {
            Expr::Path(path) => Expr::Path(join(&path, &attribute.attr)),
            value => Expr::Attribute(Box::new(value), attribute.attr.as_str().into()),
        },
        E::Constant(constant) => match &constant.value {
            ast::Constant::None => Expr::None,
            ast::Constant::Bool(value) => Expr::Bool(*value),
            ast::Constant::Str(text) => Expr::Str(text.as_str().into()),
            ast::Constant::Int(number) => number.to_string().parse().map_or_else(|_| other(), Expr::Number),
            ast::Constant::Bytes(value) => {
                Expr::Bytes { text: text_of(expr, source).into(), value: value[..].into() }
            }
            ast::Constant::Float(number) => Expr::Number(*number),
            _ => other(),
        },
        E::UnaryOp(unary) => match (unary.op, one(&unary.operand)) {
            (ast::UnaryOp::USub, Expr::Number(number)) => Expr::Number(-number),
            _ => other(),
        },
        E::Subscript(subscript) => {
            let arguments = match &*subscript.slice {
                E::Tuple(tuple) => all(&tuple.elts),
                single => vec![one(single)],
            };
            Expr::Subscript(Box::new(one(&subscript.value)), arguments)
        }
        E::List(ast::ExprList { elts, .. }) | E::Tuple(ast::ExprTuple { elts, .. }) => {
            Expr::Sequence(all(elts))
        }
        E::Dict(dict) => Expr::Dict(
            dict.keys
                .iter()
                .zip(&dict.values)
                .filter_map(|(key, value)| Some((one(key.as_ref()?), one(value))))
                .collect(),
        ),
        E::Call(call) if newer_syntax::template(call).is_some() => other(),
        E::Call(call) => Expr::Call(Box::new(Call {
            callee: one(&call.func),
            arguments: all(&call.args),
            keywords: call
                .keywords
                .iter()
                .filter_map(|k| Some((k.arg.as_deref()?.into(), one(&k.value))))
                .collect(),
        })),
        E::BinOp(binary) if binary.op == ast::Operator::BitOr => {
            let mut arms = match one(&binary.left) {
                Expr::BitOr(arms) => arms,
                first => vec![first],
            };
            arms.push(one(&binary.right));
            Expr::BitOr(arms)
        }
        E::BoolOp(boolean) if boolean.op == ast::BoolOp::Or => Expr::Or(all(&boolean.values)),
        E::BoolOp(boolean) => Expr::And(all(&boolean.values)),
        E::IfExp(choice) => Expr::Either(vec![one(&choice.body), one(&choice.orelse)]),
        E::Compare(compare) => {
            match (one(&compare.left), &compare.ops[..], compare.comparators.first().map(one)) {
                (Expr::Path(name), [ast::CmpOp::Is], Some(Expr::None)) => Expr::IsNone(name),
                (Expr::Path(name), [ast::CmpOp::IsNot], Some(Expr::None)) => Expr::IsNotNone(name),
                (Expr::Path(name), [ast::CmpOp::Eq], Some(Expr::Str(text)))
                    if name == "__name__" && &*text == "__main__" =>
                {
                    Expr::Bool(false)
                }
                _ => other(),
            }
        }
        _ => other(),
    }
}
