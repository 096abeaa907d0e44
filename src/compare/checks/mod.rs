//! The checks, one function for each thing that can differ. Each takes both versions of a package, a symbol, a member
//! or a parameter, and gives the change if there is one. None goes any deeper: that is for the walk.

pub(super) mod abilities;
pub(super) mod bindings;
pub(super) mod call;
pub(super) mod class;
pub(super) mod http;
pub(super) mod loading;
pub(super) mod member;
pub(super) mod modules;
pub(super) mod names;
pub(super) mod package;
mod pair;
pub(super) mod pulumi;
pub(super) mod record;
pub(super) mod sdks;
pub(super) mod setups;
pub(super) mod stability;

use super::change::Change;
pub(super) use pair::{Holders, MemberPair, compared_types, was_and_is_maybe_undefined};

type MemberCheck = fn(&MemberPair) -> Option<Change>;

/// Asked of every member that both versions have, once its types have been compared.
pub(super) const OF_EVERY_MEMBER: [MemberCheck; 14] = [
    member::requiredness,
    class::member_now_abstract,
    class::now_read_only,
    class::binding,
    class::now_final,
    class::now_conditional,
    class::range_narrowed,
    class::now_protected,
    class::now_on_instances,
    class::no_longer_there,
    record::keyword_lost,
    pulumi::typescript_requiredness,
    pulumi::input_forms,
    pulumi::output_wrapper,
];

/// Not asked of a twin's members, which do not state these, or of a method whose own symbol does.
pub(super) const OF_MAIN_FORMS: [MemberCheck; 5] =
    [member::default, member::deprecation, stability::of_member, pulumi::wire_name, pulumi::secrecy];
