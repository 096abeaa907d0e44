//! Takes what a program passes to the SDK, and finds the changes to inputs that it runs into.

use super::effects::{Passed, effects};
use super::report::Verdict;
use super::sdk::Row;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Typed, Value, named, nth};
use crate::compare::{Category, Change, MemberKind};
use crate::model::{Accepts, Both, Kind, Member, Name, Type, Version, join};
use crate::types::Fit;
use crate::types::Shape;

/// The keys of an object or the parameters of a function.
pub(super) struct Form<'m> {
    pub members: &'m [Member],
    /// The symbols under which findings tell of them.
    pub names: Vec<Name>,
    pub positional: Vec<Name>,
    /// Whether it is in order to leave out what is required.
    pub is_partial: bool,
}

impl<'m> Form<'m> {
    pub fn new(members: &'m [Member], names: Vec<Name>) -> Self {
        Self { members, names, positional: Vec::new(), is_partial: false }
    }

    fn slot(&self, member: &Member) -> Typed {
        let absent = (member.required == Some(false)).then_some(Type::UNDEFINED);
        Typed::new(
            Type::union([Type::clone(&member.ty)].into_iter().chain(absent)),
            self.names.iter().map(|name| join(name, &member.name)).collect(),
        )
    }
}

impl Tracer<'_> {
    /// Runs `work` with the entry as the place where its value is passed, unless that is further out.
    fn passing(&mut self, entry: &Entry, work: impl FnOnce(&mut Self)) {
        let outer = self.frame.passed_at;
        self.frame.passed_at = outer.filter(|outer| !outer.contains(entry.through)).or(Some(entry.through));
        self.deeper(work);
        self.frame.passed_at = outer;
    }

    pub fn pass(&mut self, entry: &Entry, wanted: &Typed) {
        self.passing(entry, |tracer| {
            let (arms, aliases) = tracer.sdk.open(&wanted.ty);
            aliases.into_iter().for_each(|row| tracer.judge(row, entry));
            for value in entry.value.arms() {
                tracer.check_pending_read(value, &wanted.ty, entry.value_at);
                for plain in value.unlifted().arms() {
                    tracer.pass_value(&Entry { value: plain.clone(), ..entry.clone() }, wanted, &arms);
                }
            }
        });
    }

    fn pass_value(&mut self, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        match &entry.value {
            value if value.is_unknown() => self.pass_unknown(wanted, entry.value_at),
            Value::Plain(literal) => self.pass_literal(literal, arms, entry.value_at),
            Value::Function(_) => {
                if let Some(Type::Function(overloads)) =
                    arms.iter().find(|arm| matches!(arm, Type::Function(_)))
                {
                    overloads
                        .iter()
                        .take(1)
                        .for_each(|signature| self.call_back(entry, signature, &wanted.names));
                }
            }
            // A container may hold itself.
            Value::Container(container) if self.open.insert(*container) => {
                self.pass_container(&self.containers[*container].clone(), wanted, arms);
                self.open.remove(container);
            }
            _ => {}
        }
    }

    fn pass_unknown(&mut self, wanted: &Typed, at: Site) {
        self.sdk.reachable(wanted).into_iter().for_each(|finding| self.hit((at, finding), Verdict::Check));
    }

    /// A literal may stand for a value of an enum.
    pub fn pass_literal(&mut self, literal: &Type, arms: &[Type], at: Site) {
        let is_open = arms.iter().any(|arm| *arm == Type::Any || *arm == literal.clone().widened());
        let enums = arms
            .iter()
            .filter_map(|arm| self.sdk.old().declaration(arm))
            .filter(|(symbol, _)| symbol.kind() == Kind::Enum);
        for (finding, change) in
            enums.flat_map(|(symbol, _)| self.sdk.rows(&self.sdk.names(symbol))).collect::<Vec<_>>()
        {
            let Both { old, new } = change.kind.types();
            if old == Some(literal) && old != new {
                self.hit((at, finding), if is_open { Verdict::Check } else { Verdict::Breaks });
            }
        }
    }

    fn pass_container(&mut self, container: &Container, wanted: &Typed, arms: &[Type]) {
        let old = self.sdk.old();
        let shapes = arms
            .iter()
            .filter(|arm| container.sort != Sort::List && !matches!(arm, Type::Map(_)))
            .filter_map(|arm| Some((arm, old.shape(arm)?)));
        let shapes: Vec<_> = shapes.collect();
        if let Some((arm, shape)) =
            shapes.iter().rev().max_by_key(|(_, shape)| self.likeness(container, shape))
        {
            // A class of the program's own was checked against its bases where it is declared.
            if container.sort == Sort::Class
                && old.declaration(arm).is_some_and(|(symbol, _)| symbol.kind() != Kind::Interface)
            {
                return;
            }
            let as_dict = arm
                .as_named()
                .filter(|_| old.rules.pulumi.has_dict_twins && self.sdk.is_generated)
                .map(|(name, _)| name.clone() + "Dict");
            let names = as_dict.into_iter().chain(self.sdk.holders(wanted, arm, shape)).collect();
            return self.pass_entries(
                &container.entries,
                &Form { is_partial: wanted.is_partial, ..Form::new(&shape.members, names) },
                container.at,
            );
        }
        let holders = arms.iter().filter(|arm| {
            matches!(arm, Type::Map(_)) == (container.sort != Sort::List) || arm.as_named().is_some()
        });
        let Some(element) = holders.filter_map(Type::element).next() else { return };
        for entry in &container.entries {
            let value = match entry.key {
                Key::Elements | Key::Entries => self.element(&entry.value, entry.value_at),
                _ => entry.value.clone(),
            };
            self.pass(&Entry { value, ..entry.clone() }, &wanted.part(&element));
        }
    }

    /// Higher for the arm of a union that an object is more likely meant as.
    fn likeness(&self, object: &Container, shape: &Shape) -> (bool, usize) {
        let known = || {
            object
                .entries
                .iter()
                .filter_map(|entry| Some((entry, self.sdk.member(&shape.members, entry.name()?)?)))
        };
        let is_excluded = known().any(|(entry, member)| matches!((&entry.value, &*member.ty), (Value::Plain(given @ Type::Literal(..)), tag @ Type::Literal(..)) if given != tag));
        (!is_excluded, known().count())
    }

    /// `at` is what a missing key is reported at.
    pub fn pass_entries(&mut self, entries: &[Entry], form: &Form, at: Site) {
        let mut rows = self.sdk.rows(&form.names);
        rows.retain(|(_, change)| change.subject.member.is_some());
        let mut given = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let by_position = || nth(entries, position).and(form.positional.get(position)).map(Name::as_str);
            let Some(key) = entry.name().or_else(by_position) else { continue };
            let member = self.sdk.member(form.members, key);
            let name = member.map_or(key, |member| &member.name);
            given.extend((!entry.value.is_absent() || !self.sdk.is_generated).then_some(name));
            let own: Vec<_> = rows
                .iter()
                .copied()
                .filter(|(_, change)| change.subject.member.as_deref() == Some(name))
                .collect();
            self.passing(entry, |tracer| own.iter().for_each(|&row| tracer.judge(row, entry)));
            let is_replaced =
                own.iter().any(|(_, change)| change.is(Category::Removed) || change.kind.retype().is_some());
            if let Some(member) = member.filter(|_| !is_replaced) {
                self.pass(entry, &form.slot(member));
            }
        }
        for &(finding, change) in rows.iter().chain(&self.sdk.rows_of_function(&form.names)) {
            if let Some(moved) = effects(change).shifts_from.and_then(|position| nth(entries, position)) {
                self.hit((moved.value_at, finding), Verdict::Breaks);
            }
        }
        rows.retain(|(_, change)| {
            !change.subject.member.as_deref().is_some_and(|name| given.contains(&name))
        });
        let unlisted: Vec<_> = entries
            .iter()
            .filter(|entry| matches!(entry.key, Key::Computed | Key::Elements | Key::Entries))
            .collect();
        // A value of the SDK's own type has whatever that type requires.
        let is_typed = |entry: &&Entry| matches!(&entry.value, Value::Typed(typed) if !typed.is_partial);
        for spread in unlisted.iter().filter(|entry| !is_typed(entry)) {
            let is_partial = matches!(spread.value, Value::Typed(_));
            for &(finding, _) in rows.iter().filter(|(_, change)| {
                effects(change).is_newly_required || (!is_partial && effects(change).may_reject_input)
            }) {
                self.hit((spread.through, finding), Verdict::Check);
            }
            for member in
                form.members.iter().filter(|member| !is_partial && !given.contains(&member.name.as_str()))
            {
                self.pass_unknown(&form.slot(member), spread.through);
            }
        }
        for (finding, change) in rows.into_iter().filter(|_| unlisted.is_empty() && !form.is_partial) {
            let verdict = self.sdk.is_renamed_to_required(change).then_some(Verdict::Breaks);
            verdict
                .or(effects(change).when_left_out)
                .into_iter()
                .for_each(|verdict| self.hit((at, finding), verdict));
        }
    }

    /// What one change to an input does to a value that is passed for it.
    fn judge(&mut self, (finding, change): Row, entry: &Entry) {
        let is_by_position = entry.key == Key::Position;
        let (at, verdict) = match effects(change).when_passed {
            Passed::Unaffected => return,
            Passed::Always(verdict) => (entry.key_at, Some(verdict)),
            Passed::BreaksOneWay { by_position } => {
                (entry.key_at, (by_position == is_by_position).then_some(Verdict::Breaks))
            }
            Passed::Renamed if !is_by_position => (entry.key_at, Some(Verdict::Breaks)),
            Passed::Renamed | Passed::MustFitNewType => {
                (entry.value_at, self.against_new_type(change, &entry.value))
            }
            Passed::MustNotBe(form) => (entry.value_at, self.uses_form(&entry.value, form)),
        };
        verdict.into_iter().for_each(|verdict| self.hit((at, finding), verdict));
    }

    fn against_new_type(&mut self, change: &Change, value: &Value) -> Option<Verdict> {
        let is_retyped = change.kind.retype().is_some();
        let Both { old: Some(old), new: Some(new) } = change.kind.types() else {
            return is_retyped.then_some(Verdict::Check);
        };
        match self.fits(value, (Version::New, new)) {
            _ if old == new && !is_retyped => None,
            Fit::Yes => None,
            // What did not seem to fit before is not understood well enough.
            Fit::No if self.fitted(value, old) != Fit::No => Some(Verdict::Breaks),
            Fit::No | Fit::Unknown => Some(Verdict::Check),
        }
    }

    /// Whether a value is given in a form that the input no longer takes.
    fn uses_form(&self, value: &Value, form: Accepts) -> Option<Verdict> {
        let elements = |value: &Value| match value {
            Value::Container(list) => {
                self.containers[*list].entries.iter().flat_map(|entry| entry.value.arms()).cloned().collect()
            }
            _ => Vec::new(),
        };
        let plain = value.unlifted();
        let parts = match form {
            Accepts::OUTPUT => value.arms().to_vec(),
            Accepts::DICT => {
                plain.arms().iter().flat_map(elements).chain(plain.arms().iter().cloned()).collect()
            }
            _ => plain
                .arms()
                .iter()
                .flat_map(elements)
                .chain(plain.arms().iter().filter(|arm| arm.is_unknown()).cloned())
                .collect(),
        };
        let verdict = |part: &Value| match part {
            Value::Container(dict)
                if form == Accepts::DICT && self.containers[*dict].sort == Sort::Object =>
            {
                Some(Verdict::Breaks)
            }
            Value::Output(_) if form != Accepts::DICT => Some(Verdict::Breaks),
            _ => part.is_unknown().then_some(Verdict::Check),
        };
        parts.iter().filter_map(verdict).max()
    }

    /// An assignment to a member of one of the SDK's values.
    pub fn set(&mut self, of: &Typed, entry: &Entry) {
        for arm in self.sdk.open(&of.ty).0 {
            let Some(shape) = self.sdk.old().shape(&arm) else { continue };
            let form =
                Form { is_partial: true, ..Form::new(&shape.members, self.sdk.holders(of, &arm, &shape)) };
            self.hit_each(entry.key_at, &self.sdk.rows_of(&form.names, entry.name()), |effects| {
                effects.when_assigned
            });
            self.pass_entries(std::slice::from_ref(entry), &form, entry.key_at);
        }
    }

    /// A class of the program must have what its base now demands.
    pub fn inherit(&mut self, base: &Typed, own: &[Entry], at: Site) {
        let Some(shape) = self.sdk.old().shape(&base.ty) else { return };
        let is_interface =
            self.sdk.old().declaration(&base.ty).is_some_and(|(symbol, _)| symbol.kind() == Kind::Interface);
        for (finding, change) in self.sdk.rows(&self.sdk.holders(base, &base.ty, &shape)) {
            let is_owed = effects(change).is_newly_required
                && (change.subject.member_kind == Some(MemberKind::Method)
                    || (is_interface && self.sdk.rules.types.is_structural));
            match change.subject.member.as_deref().map(|name| named(own, name)) {
                Some(None) if is_owed => self.hit((at, finding), Verdict::Breaks),
                Some(Some(overriding)) if !is_owed => self.hit((overriding.key_at, finding), Verdict::Check),
                _ => {}
            }
        }
    }
}
