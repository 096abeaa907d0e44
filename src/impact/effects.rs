//! Takes a change, and says what it does to each way in which a program can use its subject.
//!
//! This is the one place where `impact` looks at the kind of a change. The rest follows the program, and asks here.

use super::report::Verdict;
use crate::compare::{Change, ChangeKind, Restriction, Through};
use crate::model::{Accepts, Kind, Side};

/// What is left at its default is not affected.
#[derive(Default)]
pub(super) struct Effects {
    /// Its name leads nowhere any more.
    pub is_gone: bool,
    /// Where the program writes the symbol's name.
    pub when_named: Option<Verdict>,
    /// Where it calls or constructs the symbol.
    pub when_called: Option<Verdict>,
    pub when_passed: Passed,
    pub when_left_out: Option<Verdict>,
    pub when_assigned: Option<Verdict>,
    pub when_read: Option<Verdict>,
    /// What reading it gives now, where that may be more than the program is ready for.
    pub gives: Option<Gives>,
    /// The position of the first argument that now goes to another parameter.
    pub shifts_from: Option<usize>,
    /// Programs must now give it.
    pub is_newly_required: bool,
    /// Some value that was in order for it may now be refused.
    pub may_reject_input: bool,
}

/// What becomes of a value that is passed for it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Passed {
    #[default]
    Unaffected,
    Always(Verdict),
    /// It breaks if it is given by position, or if it is given by name.
    BreaksOneWay {
        by_position: bool,
    },
    /// It breaks by name, and by position if it does not fit the new type.
    Renamed,
    MustFitNewType,
    /// It breaks if it has this form.
    MustNotBe(Accepts),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gives {
    NewType,
    MaybeNothing,
    Promise,
}

pub(super) fn effects(Change { subject, kind }: &Change) -> Effects {
    use Verdict::{Breaks, Check, Risky};
    let none = Effects::default();
    let is_input = subject.judged_as != Side::Output;
    let gone = |when_passed| Effects {
        is_gone: true,
        when_passed,
        may_reject_input: is_input && subject.member.is_some(),
        ..Effects::default()
    };
    match kind {
        ChangeKind::Removed(_) => gone(Passed::Always(Breaks)),
        ChangeKind::Renamed { .. } | ChangeKind::PackageRenamed(_) => gone(Passed::Renamed),
        ChangeKind::Added { required: true, .. } | ChangeKind::NowRequired(_) => Effects {
            is_newly_required: is_input,
            may_reject_input: is_input,
            when_left_out: is_input.then_some(Breaks),
            ..none
        },
        ChangeKind::Retyped { retype, .. } => Effects {
            // Without a new type to hold its uses against, each may be affected.
            when_named: (kind.types().new.is_none() && subject.kind != Kind::Function).then_some(Check),
            when_passed: if retype.is_safe(Side::Input) {
                Passed::Unaffected
            } else {
                Passed::MustFitNewType
            },
            may_reject_input: is_input && !retype.is_safe(Side::Input),
            gives: (!retype.is_safe(Side::Output) || retype.through == Through::Any)
                .then_some(Gives::NewType),
            ..none
        },
        ChangeKind::NowOptional(_) => Effects { gives: Some(Gives::MaybeNothing), ..none },
        ChangeKind::NoLongerSynchronous => Effects { gives: Some(Gives::Promise), ..none },
        ChangeKind::ResourceKind { .. } => Effects { when_named: Some(Check), ..none },
        // No program is written against a schema.
        ChangeKind::InSdks(..) => none,
        // Only a program's recorded or mocked requests would notice.
        ChangeKind::Wire(_) => none,
        ChangeKind::Default(_) => Effects { when_left_out: Some(Risky), ..none },
        ChangeKind::ParametersShifted { kept, .. } => Effects { shifts_from: Some(*kept), ..none },
        &ChangeKind::PassingLost { by_position } => {
            Effects { when_passed: Passed::BreaksOneWay { by_position }, may_reject_input: is_input, ..none }
        }
        ChangeKind::FormLost { form, .. } => {
            Effects { when_passed: Passed::MustNotBe(*form), may_reject_input: is_input, ..none }
        }
        ChangeKind::WireName(_) => Effects { when_passed: Passed::Always(Check), ..none },
        ChangeKind::Secrecy { .. } => {
            Effects { when_passed: Passed::Always(Risky), when_read: Some(Risky), ..none }
        }
        ChangeKind::Replacement { gained, .. } if gained.is_empty() => none,
        ChangeKind::Replacement { .. } | ChangeKind::Absorbed { .. } => {
            Effects { when_passed: Passed::Always(Risky), ..none }
        }
        ChangeKind::NowReadOnly(_) => Effects { when_assigned: Some(Breaks), ..none },
        ChangeKind::Binding { .. } => {
            Effects { when_assigned: Some(Breaks), when_read: Some(Breaks), ..none }
        }
        ChangeKind::Restricted(Restriction::Types | Restriction::Itself) => {
            Effects { when_called: Some(Breaks), ..none }
        }
        ChangeKind::Restricted(Restriction::Values) => Effects { when_named: Some(Check), ..none },
        ChangeKind::Restricted(Restriction::Subclasses) => {
            Effects { when_read: Some(Check), when_assigned: Some(Check), ..none }
        }
        ChangeKind::TypeParameters(_) | ChangeKind::AbilityLost(_) => {
            Effects { when_named: Some(Check), ..none }
        }
        ChangeKind::BaseRemoved(_) => Effects { when_called: Some(Check), ..none },
        ChangeKind::NowAbstract => Effects { when_called: Some(Breaks), ..none },
        ChangeKind::Token { .. } if subject.kind == Kind::Resource => {
            Effects { when_called: Some(Breaks), ..none }
        }
        ChangeKind::Token { .. } | ChangeKind::AliasRemoved(_) => {
            Effects { when_called: Some(Risky), ..none }
        }
        ChangeKind::Added { .. }
        | ChangeKind::Deprecated(_)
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
