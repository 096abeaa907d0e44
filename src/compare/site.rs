//! Where the walk stands. A site knows all that a change there needs apart from what happened.

use super::change::{Change, ChangeKind, MemberKind, Role, Subject};
use super::matching::Matching;
use crate::model::{Both, Location, Member, Name, Side, Symbol, Version, display_name, join};

#[derive(Clone)]
pub(super) struct Site {
    pub subject: Subject,
    pub locations: Both<Location>,
    /// How many members, parameters and results lie between the declaration and here.
    pub depth: usize,
    /// Whether it may be `undefined` in both versions, whatever its types say.
    pub is_optional: bool,
}

impl Site {
    /// At the symbol in this position of a version. `successor` is what an old one became.
    pub fn of_symbol(matching: &Matching, version: Version, at: usize, successor: Option<&Symbol>) -> Self {
        let surface = matching.surfaces.get(version);
        let symbol = &surface.symbols[at];
        let (old, new) =
            if version == Version::Old { (Some(symbol), successor) } else { (None, Some(symbol)) };
        let owner = symbol.owner().and_then(|owner| surface.referent(owner));
        let subject = Subject {
            symbol: Some(display_name(&symbol.name).into()),
            declarations: Both { old, new }.map(|symbol| Some(symbol?.id)),
            role: match (symbol.twin(), symbol.owner()) {
                (Some(_), _) => Role::Twin,
                (None, Some(_)) => Role::Part,
                (None, None) => Role::Principal,
            },
            side: symbol.side,
            judged_as: matching.graphs.get(version).side(at),
            was_deprecated: old.and_then(|old| old.deprecated.clone().or_else(|| owner?.deprecated.clone())),
            stability: matching.graphs.get(version).stability(at),
            spell: surface.rules.spell,
            spell_value: surface.rules.spell_value,
            ..Subject::new(symbol.kind())
        };
        let locations = Both { old, new }.map(|declared| declared.unwrap_or(symbol).location.clone());
        Self { subject, locations, depth: 0, is_optional: false }
    }

    pub fn side(&self) -> Side {
        self.subject.side
    }

    /// At a member or parameter of what is here: `retries` within `Client.get.options`.
    pub fn inner(&self, name: &str, kind: Option<MemberKind>) -> Self {
        let mut inner = Self { depth: self.depth + 1, is_optional: false, ..self.clone() };
        let Subject { symbol, member, member_kind, cause, .. } = &mut inner.subject;
        if let Some((symbol, outer)) = symbol.as_mut().zip(member.replace(name.into())) {
            *symbol = join(symbol, &outer);
        }
        (*member_kind, *cause) = (kind, cause.take().map(|outer| join(&outer, name)));
        inner
    }

    /// At a member that `holder` declares itself in the new version, and that is known by its side.
    pub fn at_own_member(&self, holder: &Symbol, member: &Member) -> Self {
        let mut inner = self.inner(&member.name, None);
        inner.locations.new = Location { file: holder.location.file.clone(), line: member.line };
        inner
    }

    /// The same place, under another name of its symbol.
    pub fn named(mut self, name: &Name) -> Self {
        self.subject.symbol = Some(display_name(name).into());
        self
    }

    /// The same place, where values flow this way.
    pub fn on(mut self, side: Side) -> Self {
        (self.subject.side, self.subject.judged_as) = (side, side);
        self
    }

    /// A removal points into the old version, and any other change into the new.
    pub fn change(&self, kind: ChangeKind) -> Change {
        let version = if matches!(kind, ChangeKind::Removed(_)) { Version::Old } else { Version::New };
        let location = Some((version, self.locations.get(version).clone()));
        Change { subject: Subject { location, ..self.subject.clone() }, kind }
    }

    /// A change that harms only programs which use what is here in this way.
    pub fn change_for(&self, judged_as: Side, kind: ChangeKind) -> Change {
        let mut change = self.change(kind);
        change.subject.judged_as = judged_as;
        change
    }
}
