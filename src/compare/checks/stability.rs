//! The checks of what a package promises: a name that is no longer stable, or now is, and the changes to what never was.

use super::pair::MemberPair;
use crate::compare::change::{Caveat, Change, ChangeKind};
use crate::compare::site::Site;
use crate::model::{Both, Stability};

/// `marks` are its own in each version. What holds it may have promised less already.
pub(in crate::compare) fn changed(site: &Site, marks: Both<Stability>) -> Option<Change> {
    let was = site.subject.stability;
    let is_told = match marks.new {
        Stability::Stable => marks.old != Stability::Stable,
        lower => lower > was,
    };
    let mut change = site.change(ChangeKind::Stability(Both { old: was, new: marks.new }));
    change.subject.stability = was.min(marks.new);
    is_told.then_some(change)
}

pub(super) fn of_member(pair: &MemberPair) -> Option<Change> {
    changed(pair.site, pair.members.map(|member| member.traits.into()))
}

/// Drops the changes to what is no API, and marks those to what is unstable.
pub(in crate::compare) fn weigh(changes: &mut Vec<Change>) {
    changes.retain(|change| change.subject.stability != Stability::Internal);
    for Change { subject, .. } in
        changes.iter_mut().filter(|change| change.subject.stability == Stability::Unstable)
    {
        subject.caveat = Some(Caveat::Unstable);
    }
}
