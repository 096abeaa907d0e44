//! Picks the rule for a change, from what happened and which way its values flow.

use super::catalog::*;
use super::rule::{Rule, Severity};
use crate::compare::{
    Change, ChangeKind, Packaging, Relation, Restriction, Retype, SdkChange, Through, WireChange,
};
use crate::model::{Accepts, Kind, Offer, Side, Ways};
use crate::types::Tolerance;

pub(crate) fn judge(change: &Change) -> &'static Rule {
    let input = || rule(change, Flow::Passed);
    let output = || rule(change, Flow::Read);
    match change.subject.judged_as {
        Side::Input | Side::Enum | Side::None => input(),
        Side::Output => output(),
        Side::State if input().severity == Severity::Breaking => STATE_CHANGED,
        Side::State => input(),
        Side::Both => std::cmp::max_by_key(output(), input(), |rule| rule.severity),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Passed,
    Read,
}

fn rule(Change { subject, kind }: &Change, flow: Flow) -> &'static Rule {
    let by_flow = |input, output| if flow == Flow::Passed { input } else { output };
    let presence = |module, symbol, value, input, output| match (subject.kind, &subject.member) {
        (Kind::Module, _) => module,
        (_, None) => symbol,
        (Kind::Enum, Some(_)) => value,
        (_, Some(_)) => by_flow(input, output),
    };
    match kind {
        ChangeKind::Added { required, .. } => {
            let input = if *required { REQUIRED_INPUT_ADDED } else { INPUT_ADDED };
            presence(MODULE_ADDED, SYMBOL_ADDED, ENUM_VALUE_ADDED, input, OUTPUT_ADDED)
        }
        ChangeKind::Removed(_) => {
            presence(MODULE_REMOVED, SYMBOL_REMOVED, ENUM_VALUE_REMOVED, INPUT_REMOVED, OUTPUT_REMOVED)
        }
        ChangeKind::Renamed { .. } => {
            presence(MODULE_RENAMED, SYMBOL_RENAMED, ENUM_VALUE_RENAMED, INPUT_RENAMED, OUTPUT_RENAMED)
        }
        ChangeKind::Retyped { .. } if subject.kind == Kind::Enum => {
            // Code that gives the value may give the literal that stands in the other version.
            let is_code = kind.types().map(|value| value.is_some_and(|value| value.as_opaque().is_some()));
            if is_code.old == is_code.new { ENUM_VALUE_CHANGED } else { TYPE_UNKNOWN }
        }
        ChangeKind::Retyped { retype: Retype { relation, through }, .. } => match (relation, through) {
            (Relation::Same, _) => TYPE_EQUIVALENT,
            (_, Through::Gained(Tolerance::Literals)) => ENUM_VALUE_ADDED,
            (_, Through::Gained(Tolerance::Kinds)) => OUTPUT_KIND_ADDED,
            (_, Through::Gained(Tolerance::Any)) => OUTPUT_WIDENED_TO_ANY,
            (Relation::Unknown, _) => TYPE_UNKNOWN,
            (Relation::Unrelated, _) => by_flow(INPUT_RETYPED, OUTPUT_RETYPED),
            (Relation::Wider, Through::Literals) => ENUM_VALUE_ADDED,
            (Relation::Wider, Through::Any) => by_flow(INPUT_WIDENED, OUTPUT_WIDENED_TO_ANY),
            (Relation::Wider, Through::Unknown) => by_flow(INPUT_WIDENED, TYPE_UNKNOWN),
            (Relation::Wider, Through::Other) => by_flow(INPUT_WIDENED, OUTPUT_WIDENED),
            (Relation::Narrower, Through::Literals) => ENUM_VALUE_REMOVED,
            (Relation::Narrower, Through::Any) => by_flow(INPUT_NARROWED, OUTPUT_NARROWED_FROM_ANY),
            (Relation::Narrower, Through::Unknown) => by_flow(TYPE_UNKNOWN, OUTPUT_NARROWED),
            (Relation::Narrower, Through::Other) => by_flow(INPUT_NARROWED, OUTPUT_NARROWED),
        },
        ChangeKind::NowRequired(_) => by_flow(INPUT_NOW_REQUIRED, OUTPUT_NOW_REQUIRED),
        ChangeKind::NowOptional(_) => by_flow(INPUT_NOW_OPTIONAL, OUTPUT_NOW_OPTIONAL),
        ChangeKind::Default(_) => DEFAULT_CHANGED,
        ChangeKind::Deprecated(_) => DEPRECATED,
        ChangeKind::Undeprecated(_) => UNDEPRECATED,
        ChangeKind::ParametersShifted { is_refused: true, .. } => POSITIONAL_CALL_FAILS,
        ChangeKind::AbilityLost(_) => ABILITY_LOST,
        ChangeKind::ParametersShifted { .. } => PARAMETERS_SHIFTED,
        ChangeKind::PassingLost { .. } => PARAMETER_PASSING_NARROWED,
        ChangeKind::Absorbed { .. } => PARAMETER_ABSORBED,
        ChangeKind::OverloadAdded(_) => OVERLOAD_ADDED,
        ChangeKind::BaseRemoved(_) => BASE_REMOVED,
        ChangeKind::TypeParameters(_) => TYPE_PARAMETERS_CHANGED,
        ChangeKind::NowReadOnly(_) => NOW_READ_ONLY,
        ChangeKind::NowAbstract => NOW_ABSTRACT,
        ChangeKind::Restricted(Restriction::Types) => NOW_TYPE_ONLY,
        ChangeKind::Restricted(
            Restriction::OtherSystems(_) | Restriction::OtherRuntimes { .. } | Restriction::SomeSetups,
        ) => SYMBOL_REMOVED,
        ChangeKind::Restricted(Restriction::Values) => NOW_VALUE_ONLY,
        ChangeKind::Restricted(Restriction::Subclasses | Restriction::Itself) => NOW_PROTECTED,
        ChangeKind::Stability(marks) if marks.new > marks.old => STABILITY_LOWERED,
        ChangeKind::Stability(_) => STABILITY_RAISED,
        ChangeKind::Binding { .. } => STATIC_CHANGED,
        ChangeKind::FormLost { form: Accepts::DICT, .. } => DICT_NO_LONGER_ACCEPTED,
        ChangeKind::FormLost { .. } => INPUT_NOW_PLAIN,
        ChangeKind::TypeScriptRequiredness { .. } => TYPESCRIPT_REQUIREDNESS_CHANGED,
        ChangeKind::WireName(_) => WIRE_NAME_CHANGED,
        ChangeKind::Token { .. } if subject.kind != Kind::Resource => FUNCTION_TOKEN_CHANGED,
        ChangeKind::Token { aliased: true, .. } => TOKEN_ALIASED,
        ChangeKind::Token { aliased: false, .. } => TOKEN_CHANGED,
        ChangeKind::AliasRemoved(_) => ALIAS_REMOVED,
        ChangeKind::Secrecy { .. } => SECRECY_CHANGED,
        ChangeKind::Replacement { gained, .. } if gained.is_empty() => REPLACE_ON_CHANGE_REMOVED,
        ChangeKind::Replacement { .. } => REPLACE_ON_CHANGE_ADDED,
        ChangeKind::NoLongerSynchronous => RESULT_NO_LONGER_SYNCHRONOUS,
        ChangeKind::ResourceKind { .. } => RESOURCE_KIND_CHANGED,
        ChangeKind::InSdks(_, SdkChange::Renamed(_)) => SDK_NAME_CHANGED,
        ChangeKind::InSdks(_, SdkChange::Unwrapped) => SDK_TYPE_CHANGED,
        ChangeKind::InSdks(_, SdkChange::Wrapped | SdkChange::TakesArguments) => SDK_CALL_FAILS,
        ChangeKind::Wire(WireChange::Bound { relation, .. }) => match (relation, flow) {
            (Relation::Narrower | Relation::Unrelated, Flow::Passed) => BOUND_TIGHTENED,
            (Relation::Same, _) | (Relation::Wider, Flow::Passed) | (Relation::Narrower, Flow::Read) => {
                BOUND_EASED
            }
            (Relation::Unknown, _) | (Relation::Wider | Relation::Unrelated, Flow::Read) => BOUND_CHANGED,
        },
        ChangeKind::Wire(WireChange::Security { is_tighter: true, .. }) => SECURITY_TIGHTENED,
        ChangeKind::Wire(WireChange::Security { is_tighter: false, .. }) => SECURITY_EASED,
        ChangeKind::Wire(WireChange::Route(_)) => ROUTE_CHANGED,
        ChangeKind::Wire(WireChange::ErrorResponseRemoved) => ERROR_RESPONSE_REMOVED,
        ChangeKind::PackageRenamed(_) => PACKAGE_RENAMED,
        ChangeKind::DependencyAdded(_) => DEPENDENCY_ADDED,
        ChangeKind::DependencyRemoved(_) => DEPENDENCY_REMOVED,
        ChangeKind::FloorRaised { is_runtime: true, .. } => RUNTIME_FLOOR_RAISED,
        ChangeKind::FloorRaised { is_runtime: false, .. } => DEPENDENCY_FLOOR_RAISED,
        ChangeKind::FloorLowered(_) => FLOOR_LOWERED,
        ChangeKind::Packaging(change) => packaging(change),
        ChangeKind::Docs(_) => DOCS_CHANGED,
        ChangeKind::Generator { .. } => GENERATOR_CHANGED,
    }
}

fn packaging(change: &Packaging) -> &'static Rule {
    match change {
        Packaging::WaysLost { lost, .. } if lost.intersects(Ways::CODE) => ENTRY_POINT_LOST,
        Packaging::WaysLost { .. } => TYPES_LOST,
        Packaging::AssignmentLost => EXPORT_ASSIGNMENT_LOST,
        Packaging::NamesLostInOneFormat(_) => NAME_LOST_IN_ONE_FORMAT,
        Packaging::DeepPathsLost(_) | Packaging::DeepNameLost => DEEP_IMPORT_LOST,
        Packaging::Fails { is_sure: true, .. } => LOAD_FAILS,
        Packaging::Fails { is_sure: false, .. } => IMPORT_UNDECLARED,
        Packaging::OfferRemoved(Offer::Command) => COMMAND_REMOVED,
        Packaging::OfferRemoved(Offer::Plugin) => PLUGIN_REMOVED,
        Packaging::OfferRemoved(Offer::Extra) => EXTRA_REMOVED,
        Packaging::OfferRemoved(Offer::TypeMarker) => PY_TYPED_REMOVED,
        Packaging::OfferAdded(_) => OFFER_ADDED,
        Packaging::RangeNarrowed(_) => RANGE_NARROWED,
        Packaging::DependencyUpdated(_) => DEPENDENCY_UPDATED,
    }
}
