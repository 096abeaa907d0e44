//! Puts a change to a request or a response into words.

use crate::compare::WireChange;
use crate::model::{Both, Type};

pub(super) fn values(change: &WireChange) -> Both<Option<String>> {
    let way = |way: &Type| match way.parts() {
        [] => "none".to_owned(),
        needs => needs.iter().map(Type::to_string).collect::<Vec<_>>().join(" and "),
    };
    match change {
        WireChange::Bound { values, .. } => values.as_ref().map(|value| value.as_ref().map(Type::to_string)),
        WireChange::Security { ways, .. } => {
            ways.as_ref().map(|ways| Some(ways.arms().iter().map(way).collect::<Vec<_>>().join(", or ")))
        }
        WireChange::Route(routes) => routes.as_ref().map(|routes| Some(routes.join(", "))),
        WireChange::ErrorResponseRemoved => Both::default(),
    }
}

/// What has an old and a new value. `None` for what was removed.
pub(super) fn aspect(change: &WireChange) -> Option<&str> {
    match change {
        WireChange::Bound { keyword, .. } => Some(keyword),
        WireChange::Security { .. } => Some("security"),
        WireChange::Route(_) => Some("route"),
        WireChange::ErrorResponseRemoved => None,
    }
}

pub(super) fn advice(change: &WireChange, is_sent: bool) -> &'static str {
    match change {
        WireChange::Bound { .. } if is_sent => "Check the values that you send.",
        WireChange::Bound { .. } => "Check the code that reads it.",
        WireChange::Security { .. } => "Check the credentials that you send.",
        WireChange::Route(_) => "Update any mocks and proxy rules that match the old route.",
        WireChange::ErrorResponseRemoved => "",
    }
}
