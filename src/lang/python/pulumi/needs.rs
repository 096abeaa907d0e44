//! Tells the skeleton what of Pulumi's code says something about the API, and what only repeats it.

use std::rc::Rc;

use super::body;
use crate::lang::python::lines::Line;
use crate::lang::python::skeleton::Needs;
use crate::lang::python::syntax::{Class, Expr};

/// The part of a file that is being cut.
#[derive(Clone, Copy)]
pub(in crate::lang::python) enum Generated {
    Module,
    InputType,
    OutputType,
}

impl Generated {
    pub(super) fn of_type(class: &Class) -> Self {
        let is_output =
            class.decorators.first().is_some_and(|decorator| decorator.last_name() == "output_type");
        if is_output { Self::OutputType } else { Self::InputType }
    }
}

impl Needs for Generated {
    fn statement(&self, text: &str) -> bool {
        body::may_matter(text)
    }

    /// A default is assigned under `if size is None:`.
    fn branch(&self, test: &str) -> bool {
        test.ends_with(" is None") && !test.contains('.')
    }

    fn definition(&self, name: &str, decorators: &[Line]) -> bool {
        let is_decorated = |ending: &str| decorators.iter().any(|line| line.text.ends_with(ending));
        match self {
            // A private state class repeats `get()`.
            Self::Module => {
                !(name.starts_with('_') && name.ends_with("State") && is_decorated("pulumi.input_type"))
            }
            // Setters repeat the getters.
            Self::InputType => !is_decorated(".setter"),
            // Its API is in its properties.
            Self::OutputType => decorators.iter().any(|line| line.text != "@staticmethod"),
        }
    }

    fn parameters(&self, method: &str) -> bool {
        match self {
            // These repeat the constructor's.
            Self::Module => method != "_internal_init",
            Self::InputType | Self::OutputType => method == "__init__",
        }
    }

    /// The other version may have read the same type already.
    fn defers(&self, name: &str, decorators: &[Rc<Expr>], bases: &[Expr]) -> bool {
        match (decorators, bases) {
            ([decorator], _) => matches!(decorator.last_name(), "input_type" | "output_type"),
            ([], [base]) => base.last_name() == "TypedDict" && name.ends_with("ArgsDict"),
            _ => false,
        }
    }
}
