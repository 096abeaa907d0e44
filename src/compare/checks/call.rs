//! The checks of how something is called: a function, the constructor of a record, or a provider's function.

use crate::compare::change::{Change, ChangeKind};
use crate::compare::positions::positions;
use crate::compare::site::Site;
use crate::model::{Both, Name, Parameter};

type ParameterCheck = fn(&Site, Both<&Parameter>) -> Option<Change>;

/// Asked of every parameter that both versions have, once its types have been compared.
pub(in crate::compare) const OF_EVERY_PARAMETER: [ParameterCheck; 3] = [requiredness, passing, default];

/// `f(a=1)` → `f(a)`, or the other way round.
fn requiredness(site: &Site, parameters: Both<&Parameter>) -> Option<Change> {
    let kind = if parameters.new.required { ChangeKind::NowRequired } else { ChangeKind::NowOptional };
    (parameters.old.required != parameters.new.required)
        .then(|| site.change(kind(parameters.map(|parameter| parameter.ty.clone()))))
}

/// `f(a)` → `f(*, a)` or `f(a, /)`.
fn passing(site: &Site, Both { old, new }: Both<&Parameter>) -> Option<Change> {
    let by_position = old.passing.is_by_position() && !new.passing.is_by_position();
    let by_name = old.passing.is_by_name() && !new.passing.is_by_name();
    (by_position || by_name).then(|| site.change(ChangeKind::PassingLost { by_position }))
}

/// `f(a=1)` → `f(a=2)`.
fn default(site: &Site, parameters: Both<&Parameter>) -> Option<Change> {
    let defaults = parameters.map(|parameter| parameter.default.as_deref().map(Into::into));
    (defaults.as_ref().all(Option::is_some) && defaults.old != defaults.new)
        .then(|| site.change(ChangeKind::Default(defaults)))
}

/// `f(a, b)` → `f(a, new, b)`, with the new position of the first parameter that moved. `renamed` gives the new name of
/// a parameter. A shift that only a removal causes is part of that removal.
pub(in crate::compare) fn shifted<'n>(
    names: Both<&'n [Name]>,
    renamed: impl Fn(&'n Name) -> &'n Name,
) -> Option<(ChangeKind, usize)> {
    let positions = positions(names.new);
    let position = |name| positions.get(renamed(name)).copied();
    let kept = names.old.iter().enumerate().filter_map(|(was, name)| Some((was, position(name)?)));
    let (kept, (_, moved_to)) =
        kept.enumerate().find(|&(among_kept, (was, is))| is != was && is != among_kept)?;
    Some((
        ChangeKind::ParametersShifted { names: names.map(<[Name]>::to_vec), kept, is_refused: false },
        moved_to,
    ))
}
