//! Takes a generic type of another package, and tells by its name whether it is that of a component.

use crate::model::{Operator, Type, last_segment};

fn is_component(name: &str) -> bool {
    matches!(last_segment(name), "FC" | "VFC")
        || ["Component", "ComponentClass", "ComponentType"].iter().any(|end| name.ends_with(end))
}

impl Type {
    /// By the custom of JSX, a component type of another package is a function of its first argument, the props. This gives
    /// that argument, and whether it flows the other way. It does not where it is a further component that is wrapped.
    pub fn component_argument(&self) -> Option<(&Self, bool)> {
        let (reference, [first, ..]) = self.as_reference()? else { return None };
        let is_wrapped = matches!(first, Self::Function(_))
            || first.operand_of(&Operator::TypeOf).is_some()
            || first.as_named().is_some_and(|(name, _)| is_component(name));
        // The library fills in a ref.
        let takes_it = is_component(&reference.name) || last_segment(&reference.name) == "RefAttributes";
        // What defines a component may be given a description of each prop, which says itself whether that is required.
        let is_described =
            last_segment(&reference.name).starts_with("Define") && matches!(first, Self::Object(_));
        (takes_it && !is_described && reference.id.is_none()).then_some((first, !is_wrapped))
    }
}
