//! Takes a change, and says what it does to each way in which a program can use its subject.
//!
//! Whether a name is there and whether a value fits is asked of the new version itself. Here is what that does not show,
//! and which changes explain what it does show. This is the one place where `impact` looks at the kind of a change.

use super::changes::Row;
use super::report::Verdict;
use crate::compare::{Change, ChangeKind, Restriction};
use crate::model::{Accepts, Kind, Side};

/// What is left at its default is not affected.
#[derive(Default)]
pub(super) struct Effects {
    /// Its name leads nowhere any more.
    pub is_gone: bool,
    /// It gives, or takes, other values than before.
    pub is_retyped: bool,
    /// Programs must now give it.
    pub is_newly_required: bool,
    /// Some value that was in order for it may now be refused.
    pub may_reject_input: bool,
    /// Its result must now be awaited, though its type does not say so.
    pub is_deferred: bool,
    /// Where the program writes the symbol's name.
    pub when_named: Option<Verdict>,
    /// Where it calls or constructs the symbol.
    pub when_called: Option<Verdict>,
    pub when_passed: Option<Verdict>,
    pub when_left_out: Option<Verdict>,
    pub when_assigned: Option<Verdict>,
    pub when_read: Option<Verdict>,
    /// A value that is passed in this form breaks.
    pub lost_form: Option<Accepts>,
    /// The position of the first argument that now goes to another parameter.
    pub shifts_from: Option<usize>,
}

/// Those of the findings that can be why the new version refuses a use.
pub(super) fn causes<'r, 'a: 'r>(rows: impl IntoIterator<Item = &'r Row<'a>>) -> Vec<usize> {
    let explains =
        |it: Effects| it.is_gone || it.is_retyped || it.may_reject_input || it.shifts_from.is_some();
    rows.into_iter().filter(|(_, change)| explains(effects(change))).map(|(finding, _)| *finding).collect()
}

pub(super) fn effects(Change { subject, kind }: &Change) -> Effects {
    use Verdict::{Breaks, Check, Deprecated, Risky};
    let none = Effects::default();
    let is_input = subject.judged_as != Side::Output;
    match kind {
        ChangeKind::Removed(_) | ChangeKind::Renamed { .. } | ChangeKind::PackageRenamed(_) => {
            Effects { is_gone: true, may_reject_input: is_input && subject.member.is_some(), ..none }
        }
        ChangeKind::Added { required: true, .. } | ChangeKind::NowRequired(_) => {
            Effects { is_newly_required: is_input, may_reject_input: is_input, ..none }
        }
        ChangeKind::Retyped { retype, .. } => {
            Effects { is_retyped: true, may_reject_input: is_input && !retype.is_safe(Side::Input), ..none }
        }
        ChangeKind::NowOptional(_) | ChangeKind::TypeParameters(_) | ChangeKind::AbilityLost(_) => {
            Effects { is_retyped: true, ..none }
        }
        ChangeKind::NoLongerSynchronous => Effects { is_retyped: true, is_deferred: true, ..none },
        ChangeKind::Deprecated(_) => Effects {
            when_named: Some(Deprecated),
            when_passed: Some(Deprecated),
            when_read: Some(Deprecated),
            when_called: Some(Deprecated),
            ..none
        },
        ChangeKind::Default(_) => Effects { when_left_out: Some(Risky), ..none },
        ChangeKind::ParametersShifted { kept, .. } => Effects { shifts_from: Some(*kept), ..none },
        ChangeKind::PassingLost { .. } => Effects { may_reject_input: is_input, ..none },
        ChangeKind::FormLost { form, .. } => {
            Effects { lost_form: Some(*form), may_reject_input: is_input, ..none }
        }
        ChangeKind::WireName(_) => Effects { when_passed: Some(Check), ..none },
        ChangeKind::Secrecy { .. } => Effects { when_passed: Some(Risky), when_read: Some(Risky), ..none },
        ChangeKind::Replacement { gained, .. } if gained.is_empty() => none,
        ChangeKind::Replacement { .. } | ChangeKind::Absorbed { .. } => {
            Effects { when_passed: Some(Risky), ..none }
        }
        ChangeKind::NowReadOnly(_) => Effects { when_assigned: Some(Breaks), ..none },
        ChangeKind::Binding { .. } => {
            Effects { when_assigned: Some(Breaks), when_read: Some(Breaks), ..none }
        }
        ChangeKind::Restricted(Restriction::Types | Restriction::Itself) | ChangeKind::NowAbstract => {
            Effects { when_called: Some(Breaks), ..none }
        }
        ChangeKind::Restricted(
            Restriction::Values
            | Restriction::OtherSystems(_)
            | Restriction::OtherRuntimes { .. }
            | Restriction::SomeSetups,
        ) => Effects { when_named: Some(Check), ..none },
        ChangeKind::Restricted(Restriction::Subclasses) => {
            Effects { when_read: Some(Check), when_assigned: Some(Check), ..none }
        }
        ChangeKind::Token { .. } if subject.kind == Kind::Resource => {
            Effects { when_called: Some(Breaks), ..none }
        }
        ChangeKind::Token { .. } | ChangeKind::AliasRemoved(_) | ChangeKind::ResourceKind { .. } => {
            Effects { when_called: Some(Risky), ..none }
        }
        // No program is written against a schema, and only recorded or mocked requests would notice another route.
        ChangeKind::InSdks(..) | ChangeKind::Wire(_) => none,
        ChangeKind::Added { .. }
        | ChangeKind::BaseRemoved(_)
        | ChangeKind::Undeprecated(_)
        | ChangeKind::Stability(_)
        | ChangeKind::OverloadAdded(_)
        | ChangeKind::TypeScriptRequiredness { .. }
        | ChangeKind::DependencyAdded(_)
        | ChangeKind::DependencyRemoved(_)
        | ChangeKind::FloorRaised { .. }
        | ChangeKind::FloorLowered(_)
        | ChangeKind::Packaging(_)
        | ChangeKind::Docs(_)
        | ChangeKind::Generator { .. } => none,
    }
}
