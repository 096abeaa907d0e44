//! Takes a module's statements, and says which of its names, classes and code are Pulumi's.

use rustc_hash::FxHashMap;

use crate::lang::python::lines::Line;
use crate::lang::python::syntax::{Class, Expr, Simple, Stmt};
use crate::link::file_api::Target;
use crate::model::{Name, head_and_rest, join, last_segment};

pub(super) const PACKAGE: &str = "pulumi";
/// The generator gives `self` this name, so that a property may be called `self`.
pub(super) const GENERATED_RECEIVER: &str = "__self__";

pub(super) type Scope = FxHashMap<Name, Target>;

/// Whether the module imports Pulumi, or extends one of its classes.
pub(in crate::lang::python) fn uses_pulumi(statements: &[&Stmt]) -> bool {
    let is_pulumi = |path: &str| head_and_rest(path).0 == PACKAGE;
    statements.iter().any(|statement| match statement {
        Stmt::Simple { simple, .. } => {
            matches!(&**simple, Simple::Import { module, .. } | Simple::From { level: 0, module, .. } if is_pulumi(module))
        }
        Stmt::Class(class) => {
            class.bases.iter().chain(class.decorators.iter().map(AsRef::as_ref)).filter_map(Expr::as_path).any(is_pulumi)
        }
        Stmt::Docstring(_) | Stmt::Block { .. } | Stmt::Function(_) => false,
    })
}

/// A guess at [`uses_pulumi`] before the statements are known. A wrong one only costs time.
pub(in crate::lang::python) fn seems_to_use_pulumi(lines: &[Line]) -> bool {
    lines.iter().any(|line| line.text == "import pulumi")
}

/// `Input` for `pulumi.Input`, however it was imported. `None` for a name that is not Pulumi's.
pub(super) fn pulumi_name(scope: &Scope, path: &str) -> Option<Name> {
    let (head, rest) = head_and_rest(path);
    let full = match scope.get(head) {
        Some(Target::Absolute(full)) => join(full, rest),
        Some(_) => return None,
        // A star import may have bound it.
        None if rest.is_empty() => return Some(path.into()),
        None => path.into(),
    };
    (head_and_rest(&full).0 == PACKAGE).then(|| last_segment(&full).into())
}

/// The name of the resource class of Pulumi's that a class extends.
pub(super) fn resource_base(scope: &Scope, class: &Class) -> Option<Name> {
    let mut bases = class.bases.iter().filter_map(|base| pulumi_name(scope, base.as_path()?));
    bases.find(|base| matches!(base.as_str(), "CustomResource" | "ComponentResource" | "ProviderResource"))
}

/// For a resource. The generator always writes a constructor for a component.
pub(super) fn is_hand_written(scope: &Scope, class: &Class) -> bool {
    let mut receivers =
        class.functions().filter(|f| f.name == "__init__").filter_map(|f| f.parameters.first()).peekable();
    match receivers.peek() {
        Some(_) => receivers.any(|receiver| receiver.name != GENERATED_RECEIVER),
        None => resource_base(scope, class).is_some_and(|base| base == "ComponentResource"),
    }
}
