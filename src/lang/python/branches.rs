//! Takes the statements of a module or class, and says which branches of its `if` and `try` statements give each name.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::conditions::extent;
use super::syntax::{Expr, Simple, Stmt};
use crate::model::{Extent, Setups, System};

type Pattern = LazyLock<Option<Regex>>;

static ASKS_FOR_SYSTEM: Pattern =
    LazyLock::new(|| Regex::new(r"version_info|sys\.platform|os\.name|platform\.system").ok());

fn never_runs(test: Option<&Expr>) -> bool {
    test.is_some_and(|test| *test == Expr::Bool(false) || extent(test) == Extent::NOWHERE)
}

fn asks_for_system(test: &Expr) -> bool {
    match test {
        Expr::Other(text) if text.starts_with("not ") => false,
        Expr::And(all) => all.iter().any(asks_for_system),
        Expr::Path(_) if extent(test) != Extent::UNKNOWN => true,
        test => ASKS_FOR_SYSTEM.as_ref().is_some_and(|pattern| pattern.is_match(&test.to_string())),
    }
}

/// `if not TYPE_CHECKING:`
fn is_for_run_time(test: Option<&Expr>) -> bool {
    matches!(test, Some(Expr::Other(test)) if test.starts_with("not ") && test.ends_with("TYPE_CHECKING"))
}

/// Whether it fails on the newest Python on Linux, with every package installed.
fn is_for_elsewhere(test: Option<&Expr>) -> bool {
    static LACKS: Pattern = LazyLock::new(|| {
        Regex::new(r"(?i)^not +([\w.]*[._])?(ha(s|ve)_\w+|\w*(available|installed))(\(\))?$").ok()
    });
    match test {
        Some(Expr::IsNone(_)) => true,
        Some(Expr::IsNotNone(_)) => test == Some(&Expr::raised()),
        Some(Expr::Other(text)) if LACKS.as_ref().is_some_and(|pattern| pattern.is_match(text)) => true,
        _ => test.is_some_and(|test| !extent(test).maybe.has(System::Linux, Setups::MINORS.end - 1)),
    }
}

/// Whether a test chooses among systems, versions of Python, or packages that may be missing.
pub(super) fn asks_for_surroundings(test: &Expr) -> bool {
    is_for_elsewhere(Some(test)) || asks_for_system(test)
}

/// Whether type checkers see these statements bind a name.
pub(super) fn bind_for_checkers(statements: &[Stmt], name: &str) -> bool {
    outside(statements, &is_for_run_time).into_iter().any(|statement| bound_name(statement) == Some(name))
}

pub(super) fn bound_name<'s>(statement: &'s Stmt) -> Option<&'s str> {
    match statement {
        Stmt::Class(class) => Some(&class.name),
        Stmt::Function(function) => Some(&function.name),
        Stmt::Simple { simple, .. } => match &**simple {
            Simple::Assign { target, .. } => target.as_path().filter(|name| *name != "__all__"),
            Simple::Import { module: name, alias } | Simple::From { name, alias, .. } => {
                Some(alias.as_deref().unwrap_or(name)).filter(|name| *name != "*")
            }
            Simple::Alias { name, .. } => Some(name),
            Simple::Evaluate(_) | Simple::Delete(_) => None,
        },
        Stmt::Docstring(_) | Stmt::Block { .. } => None,
    }
}

/// The statements outside the blocks whose test is `skipped`, and none of the blocks themselves.
fn outside<'s, 'a>(statements: &'s [Stmt<'a>], skipped: &dyn Fn(Option<&Expr>) -> bool) -> Vec<&'s Stmt<'a>> {
    let of_statement = |statement: &'s Stmt<'a>| match statement {
        Stmt::Block { test, .. } if skipped(test.as_deref()) => Vec::new(),
        Stmt::Block { body, .. } => outside(body, skipped),
        other => vec![other],
    };
    statements.iter().flat_map(of_statement).collect()
}

/// The statements with every branch that can run laid end to end.
///
/// A branch does not rebind what an earlier branch has bound: the first is the one for type checkers or for the usual
/// case, and the others are stand-ins. A branch for an old Python, another system or a missing package, as under
/// `except` or `if yaml is None:`, rebinds nothing.
pub(super) fn flatten<'s, 'a>(statements: &'s [Stmt<'a>]) -> Vec<&'s Stmt<'a>> {
    let (mut flat, mut bound) = (Vec::with_capacity(statements.len()), FxHashSet::default());
    let bound_here = std::cell::LazyCell::new(|| {
        outside(statements, &is_for_elsewhere).into_iter().filter_map(bound_name).collect::<FxHashSet<_>>()
    });
    for statement in statements {
        match statement {
            Stmt::Block { test, .. } if never_runs(test.as_deref()) => {}
            Stmt::Block { test, body } => {
                let is_run_time = is_for_run_time(test.as_deref());
                let gives_way = is_for_elsewhere(test.as_deref());
                let is_taken = |name| bound.contains(name) || (gives_way && bound_here.contains(name));
                let mut branch = flatten(body);
                branch.retain(|statement| {
                    !bound_name(statement).is_some_and(is_taken) || is_lazy_submodule(statement)
                });
                bound.extend(
                    branch.iter().filter(|_| !is_run_time).filter_map(|statement| bound_name(statement)),
                );
                flat.extend(branch);
            }
            other => flat.push(other),
        }
    }
    flat
}

/// `storage = _utilities.lazy_import("acme.storage")` is no stand-in. The branch for type checkers imports the same
/// module by its full name, which leads nowhere if the package's folder has another name.
fn is_lazy_submodule(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Simple { simple, .. }
        if matches!(&**simple, Simple::Assign { value: Some(Expr::Call(call)), .. }
            if call.callee.as_path() == Some("_utilities.lazy_import")))
}

/// What another version of Python or another system defines in place of the `chosen` statements.
pub(super) fn alternatives<'s, 'a>(statements: &'s [Stmt<'a>], chosen: &[&Stmt]) -> Vec<&'s Stmt<'a>> {
    let (mut found, mut is_in_choice) = (Vec::new(), false);
    for statement in statements {
        is_in_choice = match statement {
            Stmt::Block { test: None, .. } => is_in_choice,
            Stmt::Block { test: Some(test), .. } => asks_for_system(test),
            _ => false,
        };
        if is_in_choice {
            found.extend(outside(std::slice::from_ref(statement), &never_runs));
        }
    }
    let chosen: FxHashSet<_> =
        chosen.iter().filter(|_| !found.is_empty()).map(|own| std::ptr::from_ref(*own).addr()).collect();
    found.retain(|statement| !chosen.contains(&std::ptr::from_ref(*statement).addr()));
    found
}

/// The names that only `if TYPE_CHECKING:` binds. A star import may bind any.
pub(super) fn only_for_checkers<'s>(statements: &'s [Stmt]) -> FxHashSet<&'s str> {
    let run = outside(statements, &|test| test.is_some_and(|test| test.last_name() == "TYPE_CHECKING"));
    let is_star = |statement: &&Stmt| {
        matches!(statement, Stmt::Simple { simple, .. }
            if matches!(&**simple, Simple::From { name, module, .. } if name == "*" && module != "typing"))
    };
    let bound: FxHashSet<_> = run.iter().filter_map(|statement| bound_name(statement)).collect();
    let all = outside(statements, &|_| false).into_iter().filter_map(bound_name);
    if run.iter().any(is_star) {
        FxHashSet::default()
    } else {
        all.filter(|name| !bound.contains(name)).collect()
    }
}

/// The names that these statements bind, but not on every usual system with a Python that is still in use.
pub(super) fn not_everywhere<'s>(statements: &'s [Stmt]) -> FxHashSet<&'s str> {
    let bound_without = |skipped: &dyn Fn(Option<&Expr>) -> bool| {
        outside(statements, skipped).into_iter().filter_map(bound_name).collect::<FxHashSet<_>>()
    };
    if !statements.iter().any(|statement| matches!(statement, Stmt::Block { test: Some(_), .. })) {
        return FxHashSet::default();
    }
    let anywhere = bound_without(&never_runs);
    let lacking = System::USUAL.into_iter().flat_map(|system| {
        let fails = |test: &Expr| !extent(test).maybe.has(system, Setups::OLDEST_IN_USE);
        &anywhere - &bound_without(&|test| test.is_some_and(fails))
    });
    lacking.collect()
}
