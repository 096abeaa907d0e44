//! Takes the pattern of a `case`, and gives its test and what it binds.

use rustpython_parser::ast;

use super::expressions::{example, expression, span};
use crate::lang::program::{Expr, Form, Stmt};
use crate::model::Type;

pub(super) fn matching(subject: &ast::Expr, case: &ast::Pattern) -> Expr {
    use ast::Pattern as P;
    let at = span(case);
    let form = match case {
        P::MatchValue(value) => Form::Comparison([expression(subject), expression(&value.value)].into()),
        P::MatchSingleton(single) if single.value.is_none() => {
            Form::Not(expression(subject).wrapped(Form::Test).into())
        }
        P::MatchClass(class) => {
            let instance = Form::Instance([expression(subject), example(&class.cls)].into());
            let takes_all = class
                .patterns
                .iter()
                .chain(&class.kwd_patterns)
                .all(|it| it.as_match_as().is_some_and(|it| it.pattern.is_none()));
            if takes_all {
                instance
            } else {
                Form::And([instance.at(at), expression(subject).inspected()].into())
            }
        }
        P::MatchOr(any) => {
            let tests = any.patterns.iter().map(|one| matching(subject, one));
            return tests
                .reduce(|first, second| Form::Fallback([first, second].into()).at(at))
                .unwrap_or_else(|| Expr::unknown(at));
        }
        P::MatchAs(ast::PatternMatchAs { pattern: Some(inner), .. }) => return matching(subject, inner),
        P::MatchAs(_) => Form::Plain(Type::boolean_literal(true)),
        _ => return expression(subject).inspected(),
    };
    form.at(at)
}

/// The values and classes that a `case` mentions.
pub(super) fn pattern(case: &ast::Pattern, out: &mut Vec<Stmt>) {
    use ast::Pattern as P;
    let inner = match case {
        P::MatchValue(value) => return out.push(Stmt::Evaluate(expression(&value.value))),
        P::MatchClass(class) => {
            out.push(Stmt::Evaluate(expression(&class.cls)));
            let attributes = class.kwd_attrs.iter().zip(&class.kwd_patterns);
            out.extend(
                attributes.map(|(name, at)| Stmt::Evaluate(example(&class.cls).member(name, span(at)))),
            );
            &class.kwd_patterns[..]
        }
        P::MatchSequence(ast::PatternMatchSequence { patterns, .. })
        | P::MatchMapping(ast::PatternMatchMapping { patterns, .. })
        | P::MatchOr(ast::PatternMatchOr { patterns, .. }) => patterns,
        P::MatchAs(named) => {
            let class = named.pattern.as_deref().and_then(P::as_match_class).map(|class| example(&class.cls));
            let value = class.unwrap_or_else(|| Expr::unknown(span(case)));
            out.extend(named.name.as_ref().map(|name| Stmt::Declare(name.as_str().into(), value)));
            named.pattern.as_deref().map_or(&[][..], std::slice::from_ref)
        }
        P::MatchSingleton(_) | P::MatchStar(_) => &[],
    };
    inner.iter().for_each(|inner| pattern(inner, out));
}
