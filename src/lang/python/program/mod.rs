//! Takes the text of a user's Python file, and gives its statements in the form of a `program`.

mod expressions;
mod patterns;

use rustpython_parser::ast;

use super::{newer_syntax, parser};
use crate::lang::program::{Exit, Expr, Form, Need, Span, Stmt, THIS, temporary};
use crate::model::Name;
use expressions::{Place, asks_for_a_version, bind, example, expression, function, last_name, named, span};
use patterns::{matching, pattern};

pub(super) fn read(source: &str) -> Result<Vec<Stmt>, String> {
    Ok(statements(&parser::module(source, 1)?, Place::Elsewhere))
}

/// The parser has two types with the same fields for each of these.
macro_rules! twin {
    (def $f:ident, $place:ident, $out:ident) => {{
        let is_static = $f.decorator_list.iter().any(|decorator| last_name(decorator) == "staticmethod");
        let mut function = function(&$f.args, $f.returns.as_deref(), statements(&$f.body, Place::Elsewhere));
        if $place == Place::Class && !is_static && !function.parameters.is_empty() {
            function.is_method = true;
            let receiver = function.parameters.remove(0).name;
            function.body.insert(0, Stmt::Declare(receiver, Expr::name(THIS, span($f))));
        }
        function.decorators = $f.decorator_list.iter().map(expression).collect();
        function.is_override = $f.decorator_list.iter().any(|decorator| last_name(decorator) == "override");
        $out.extend(type_parameters(&$f.type_params));
        function.is_getter =
            $f.decorator_list.iter().any(|decorator| last_name(decorator).ends_with("property"));
        $out.push(named(
            $f.name.as_str(),
            header(span($f), "def ", &$f.name),
            Form::Function(function.into()).at(span($f)),
            $place,
        ));
    }};
    (for $each:ident, $is_async:literal, $place:ident, $out:ident) => {{
        let mut body = bind(&$each.target, expressions::looped(&$each.iter, $is_async), $place);
        body.extend(statements(&$each.body, $place));
        $out.push(Stmt::repeated(|| Expr::unknown(span($each)), body, statements(&$each.orelse, $place)));
    }};
    (with $with:ident, $entry:literal, $place:ident, $out:ident) => {{
        for item in &$with.items {
            let value = expression(&item.context_expr).needed(Need::Method($entry)).wrapped(Form::Entered);
            $out.extend(match &item.optional_vars {
                Some(target) => bind(target, value, $place),
                None => vec![Stmt::Evaluate(value)],
            });
        }
        $out.extend(statements(&$with.body, $place));
    }};
    (try $attempt:ident, $place:ident, $out:ident) => {{
        attempt(&$attempt.body, &$attempt.handlers, $place, $out);
        $out.extend(statements(&$attempt.orelse, $place));
        $out.extend(statements(&$attempt.finalbody, $place));
    }};
}

/// The keyword and the name that a definition starts with.
fn header(whole: Span, keyword: &str, name: &str) -> Span {
    (whole.start..whole.start + keyword.len() + name.len()).into()
}

fn attempt(body: &[ast::Stmt], handlers: &[ast::ExceptHandler], place: Place, out: &mut Vec<Stmt>) {
    let only_imports = body.iter().all(|each| each.is_import_stmt() || each.is_import_from_stmt());
    let (mut body, mut fallback, mut others) = (statements(body, place), None, Vec::new());
    for ast::ExceptHandler::ExceptHandler(handler) in handlers {
        let caught = handler.type_.as_deref();
        let mut handling = Vec::from_iter(caught.map(example).map(|caught| match &handler.name {
            Some(name) => Stmt::Declare(name.as_str().into(), caught),
            None => Stmt::Evaluate(caught),
        }));
        handling.extend(statements(&handler.body, place));
        let classes =
            caught.map(|all| all.as_tuple_expr().map_or(std::slice::from_ref(all), |all| &all.elts));
        let catches =
            |names: &[&str]| classes.into_iter().flatten().any(|class| names.contains(&last_name(class)));
        let catches_missing_names = catches(&["ImportError", "ModuleNotFoundError", "AttributeError"])
            || (only_imports && (caught.is_none() || catches(&["Exception"])));
        match catches_missing_names && !handler.body.last().is_some_and(ast::Stmt::is_raise_stmt) {
            true => fallback.get_or_insert_with(Vec::new).extend(handling),
            false => others.push(Stmt::Branch(handling)),
        }
    }
    match fallback {
        Some(fallback) => out.push(Stmt::Attempt(body, fallback)),
        None => out.append(&mut body),
    }
    out.extend(others);
}

fn statements(body: &[ast::Stmt], place: Place) -> Vec<Stmt> {
    let mut lowered = Vec::new();
    for each in body {
        if let ast::Stmt::If(choice) = each
            && asks_for_a_version(&choice.test)
        {
            // After a side that returns, the rest of the block is the other side.
            let last = body
                .last()
                .filter(|_| choice.body.last().is_some_and(ast::Stmt::is_return_stmt))
                .unwrap_or(each);
            lowered.push(Stmt::Versioned((span(&*choice.test).end..span(last).end).into()));
        }
        statement(each, place, &mut lowered);
    }
    lowered
}

fn statement(statement: &ast::Stmt, place: Place, out: &mut Vec<Stmt>) {
    use ast::Stmt as S;
    let at = span(statement);
    let evaluate = |expr: &ast::Expr| Stmt::Evaluate(expression(expr));
    match statement {
        S::FunctionDef(f) => twin!(def f, place, out),
        S::AsyncFunctionDef(f) => twin!(def f, place, out),
        S::For(each) => twin!(for each, false, place, out),
        S::AsyncFor(each) => twin!(for each, true, place, out),
        S::With(with) => twin!(with with, "__enter__", place, out),
        S::AsyncWith(with) => twin!(with with, "__aenter__", place, out),
        S::Try(attempt) => twin!(try attempt, place, out),
        S::TryStar(attempt) => twin!(try attempt, place, out),
        S::ClassDef(class) => {
            out.extend(class.decorator_list.iter().map(evaluate));
            out.extend(type_parameters(&class.type_params));
            let bases = class.bases.iter().map(expression).collect();
            let value =
                Form::Class { bases, interfaces: Vec::new(), body: statements(&class.body, Place::Class) };
            let at = header(at, "class ", &class.name);
            out.push(named(class.name.as_str(), at, value.at(at), place));
        }
        S::Assign(assign) => {
            out.push(Stmt::Declare(temporary(at), expression(&assign.value)));
            for target in &assign.targets {
                out.extend(bind(target, Expr::name(&temporary(at), span(&*assign.value)), place));
            }
        }
        S::AnnAssign(assign) => {
            let value = assign.value.as_deref().map(expression);
            out.extend(bind(
                &assign.target,
                Expr::declared(value, Some(example(&assign.annotation)), at),
                place,
            ));
        }
        S::AugAssign(assign) => {
            let value = expressions::operation(&assign.target, assign.op, &assign.value).at(at);
            out.extend(bind(&assign.target, value, place));
        }
        S::TypeAlias(alias) => {
            out.extend(type_parameters(&alias.type_params));
            out.extend(bind(&alias.name, example(&alias.value), place));
        }
        S::If(choice) => out.push(Stmt::If(
            expression(&choice.test),
            [&choice.body, &choice.orelse].map(|side| statements(side, place)),
        )),
        S::While(again) => out.push(Stmt::repeated(
            || expression(&again.test),
            statements(&again.body, place),
            statements(&again.orelse, place),
        )),
        S::Match(choice) => {
            let case = |case: &ast::MatchCase| {
                let (mut steps, test) = (Vec::new(), matching(&choice.subject, &case.pattern));
                pattern(&case.pattern, &mut steps);
                let guard = case
                    .guard
                    .as_deref()
                    .map(expression)
                    .map(|guard| Form::After(std::mem::take(&mut steps), guard.into()).at(at));
                let test = guard.into_iter().fold(test, |test, guard| Form::And([test, guard].into()).at(at));
                steps.extend(statements(&case.body, place).into_iter().chain([Stmt::Exit(Exit::Case)]));
                Stmt::If(test, [steps, Vec::new()])
            };
            out.extend([
                evaluate(&choice.subject),
                Stmt::Block(Exit::Case, choice.cases.iter().map(case).collect()),
            ]);
        }
        S::Import(import) => {
            for alias in &import.names {
                let module = |name: &str| Form::import(name).at(span(alias));
                let top = alias.name.split('.').next().unwrap_or_default();
                out.extend(match &alias.asname {
                    Some(name) => vec![Stmt::Declare(name.as_str().into(), module(&alias.name))],
                    None => vec![Stmt::Evaluate(module(&alias.name)), Stmt::Declare(top.into(), module(top))],
                });
            }
        }
        S::ImportFrom(from) => {
            let dots = ".".repeat(from.level.map_or(0, |level| level.to_usize()));
            let path = Name::from(dots) + from.module.as_deref().unwrap_or_default();
            let module =
                || Form::import(path.clone()).at((at.start..at.start + "from ".len() + path.len()).into());
            out.extend(from.names.iter().map(|alias| match alias.name.as_str() {
                "*" => Stmt::Star(module()),
                name => Stmt::Declare(
                    alias.asname.as_deref().unwrap_or(name).into(),
                    module().member(name, span(alias)),
                ),
            }));
        }
        S::Return(result) => {
            out.extend(result.value.iter().map(|value| Stmt::Return(expression(value))).chain([Stmt::Leave]))
        }
        S::Raise(raise) => {
            out.extend(raise.exc.iter().chain(&raise.cause).map(|part| evaluate(part)).chain([Stmt::Leave]))
        }
        S::Assert(assert) => {
            let failure = assert.msg.as_deref().map(evaluate).into_iter().chain([Stmt::Leave]);
            out.push(Stmt::If(expression(&assert.test), [Vec::new(), failure.collect()]));
        }
        S::Break(_) => out.push(Stmt::Exit(Exit::Break)),
        S::Continue(_) => out.push(Stmt::Exit(Exit::Continue)),
        S::Expr(alone) => out.push(evaluate(&alone.value)),
        S::Delete(_) | S::Global(_) | S::Nonlocal(_) | S::Pass(_) => {}
    }
}

/// The types that bounds and defaults mention.
fn type_parameters(parameters: &[ast::TypeParam]) -> impl Iterator<Item = Stmt> {
    let types = newer_syntax::type_parameters(parameters).flat_map(|(_, bound, default)| [bound, default]);
    types.flatten().map(|mentioned| Stmt::Evaluate(example(mentioned)))
}
