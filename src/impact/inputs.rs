//! Takes the arguments of a call or the keys of an object, and binds them to what the package declares.

use super::changes::Row;
use super::effects::{causes, effects};
use super::fault::{Fault, Refusal};
use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value, nth};
use crate::model::{Accepts, Member, Name, Operator, STRING_INDEX, Traits, Type, join};

/// The keys of an object or the parameters of a function.
#[derive(Default)]
pub(super) struct Form {
    pub members: Vec<Member>,
    /// The symbols under which findings tell of them.
    pub names: Vec<Name>,
    /// The findings that made it what it is.
    pub causes: Vec<usize>,
    pub positional: Vec<Name>,
    /// How many of those cannot be given by name.
    pub unnamed: usize,
    /// The types of any further arguments. `None` if there may be none.
    pub further_positions: Option<Type>,
    pub further_keys: Option<Type>,
    /// Whether it inherits keys that are not known.
    pub may_have_more: bool,
    /// Whether it is in order to leave out what is required.
    pub is_partial: bool,
}

impl Form {
    pub fn new(members: Vec<Member>, names: Vec<Name>) -> Self {
        Self { members, names, ..Self::default() }
    }

    fn slot(&self, name: &str, ty: Type, causes: Vec<usize>) -> Typed {
        let causes = if causes.is_empty() { self.causes.clone() } else { causes };
        Typed { causes, ..Typed::new(ty, self.names.iter().map(|holder| join(holder, name)).collect()) }
    }

    fn fault(&self, at: Site, refusal: Refusal, member: Option<&str>, causes: Vec<usize>) -> Fault {
        Fault::new(
            at,
            refusal,
            &self.names,
            member,
            if causes.is_empty() { self.causes.clone() } else { causes },
        )
    }
}

/// The findings about a member, by its old name or its new one.
fn about<'a>(rows: &[Row<'a>], name: &str) -> Vec<Row<'a>> {
    let is_about = |(_, change): &&Row| {
        change.subject.member.as_deref() == Some(name)
            || change.kind.rename().is_some_and(|(to, _)| to == name)
    };
    rows.iter().filter(is_about).copied().collect()
}

impl Tracer<'_> {
    /// `at` is what a missing key is reported at.
    pub fn pass_entries(&mut self, entries: &[Entry], form: &Form, at: Site) {
        let mut rows = self.sdk.changes.rows(&form.names);
        rows.retain(|(_, change)| change.subject.member.is_some());
        let mut given = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let is_counted = nth(entries, position).is_some();
            let key = entry
                .name()
                .or_else(|| form.positional.get(position).filter(|_| is_counted).map(Name::as_str));
            let member = key.and_then(|key| self.sdk.member(&form.members, key));
            let member =
                member.filter(|it| is_counted || !form.positional[..form.unnamed].contains(&it.name));
            // Pulumi takes nothing for no input at all.
            let is_given = !entry.value.is_absent() || !self.sdk.is_generated;
            given.extend(member.map(|member| member.name.as_str()).or(key).filter(|_| is_given));
            let has_place = member.is_some()
                || if key.is_some() {
                    form.further_keys.is_some() || form.may_have_more
                } else {
                    form.further_positions.is_some()
                };
            if !has_place {
                self.lose_context(entry);
            }
            self.passing(entry, |tracer| match (member, key) {
                (Some(member), _) => tracer.pass_member(entry, member, form, &about(&rows, &member.name)),
                (None, Some(key)) => tracer.pass_further_key(entry, key, form, &about(&rows, key)),
                (None, None) => match &form.further_positions {
                    Some(ty) if is_counted => tracer.pass(entry, &form.slot("", ty.clone(), Vec::new())),
                    None if is_counted && position == form.positional.len() => {
                        let lost = rows.iter().filter(|(_, change)| !effects(change).is_retyped);
                        tracer.refuse(form.fault(entry.value_at, Refusal::Position, None, causes(lost)));
                    }
                    _ => {}
                },
            });
        }
        for &(finding, change) in rows.iter().chain(&self.sdk.changes.rows_of_function(&form.names)) {
            if let Some(moved) = effects(change).shifts_from.and_then(|position| nth(entries, position)) {
                self.hit((moved.value_at, finding), Verdict::Breaks);
            }
        }
        rows.retain(|(_, change)| {
            !change.subject.member.as_deref().is_some_and(|name| given.contains(&name))
        });
        let mut unlisted = entries
            .iter()
            .filter(|it| matches!(it.key, Key::Computed | Key::Elements | Key::Entries))
            .peekable();
        if unlisted.peek().is_some() {
            return unlisted.for_each(|spread| self.pass_spread(spread, &rows));
        } else if form.is_partial {
            return;
        }
        self.hit_each(at, &rows, |effects| effects.when_left_out);
        for member in
            form.members.iter().filter(|it| it.required == Some(true) && !given.contains(&it.name.as_str()))
        {
            self.refuse(form.fault(
                at,
                Refusal::LeftOut,
                Some(&member.name),
                causes(&about(&rows, &member.name)),
            ));
        }
    }

    fn pass_member(&mut self, entry: &Entry, member: &Member, form: &Form, rows: &[Row]) {
        self.hit_each(entry.key_at, rows, |effects| effects.when_passed);
        for &(finding, change) in rows {
            let effects = effects(change);
            let lost = effects.lost_form.and_then(|lost| self.uses_form(&entry.value, lost));
            let is_narrower =
                effects.is_retyped && effects.may_reject_input && self.sdk.changes.is_breaking(finding);
            let is_unknown =
                entry.value.arms().iter().all(Value::is_unknown) && !entry.value.arms().is_empty();
            // Any value may be passed for some types, and most are in order.
            let doubt = if self.sdk.is_generated { Verdict::Check } else { Verdict::Unfollowed };
            lost.or((is_narrower && is_unknown).then_some(doubt))
                .into_iter()
                .for_each(|it| self.hit((entry.value_at, finding), it));
        }
        let may_be_absent = member.required != Some(true)
            && (self.sdk.rules.types.optional_is_undefined || self.sdk.is_generated);
        let taken = match member.ty.as_operation() {
            Some((Operator::Accessor, [_, written])) => written,
            _ => &member.ty,
        };
        let ty = Type::union([taken.clone()].into_iter().chain(may_be_absent.then_some(Type::UNDEFINED)));
        self.pass(entry, &form.slot(&member.name, ty, causes(rows)));
    }

    fn pass_further_key(&mut self, entry: &Entry, key: &str, form: &Form, rows: &[Row]) {
        match &form.further_keys {
            Some(ty) => self.pass(entry, &form.slot(key, ty.clone(), causes(rows))),
            None if form.may_have_more && !self.is_surely_gone(rows, entry.key_at) => {}
            None => self.refuse(form.fault(entry.key_at, Refusal::Key, Some(key), causes(rows))),
        }
    }

    /// A value of the package's own type has whatever that type requires. Any other may have, or lack, any key.
    fn pass_spread(&mut self, spread: &Entry, rows: &[Row]) {
        let typed = if let Value::Typed(typed) = &spread.value { Some(typed) } else { None };
        for &(finding, change) in rows.iter().filter(|(finding, _)| self.sdk.changes.is_breaking(*finding)) {
            let effects = effects(change);
            let verdict = match typed {
                Some(typed) => (typed.is_partial && effects.is_newly_required).then_some(Verdict::Check),
                None if effects.is_newly_required || (effects.is_gone && self.sdk.is_generated) => {
                    Some(Verdict::Check)
                }
                None => effects.may_reject_input.then_some(Verdict::Unfollowed),
            };
            verdict.into_iter().for_each(|verdict| self.hit((spread.through, finding), verdict));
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
        let (sdk, Some(name)) = (self.sdk, entry.name()) else { return };
        let (arms, trail) = self.present_arms(of, entry.key_at, true);
        let [arm] = &arms[..] else { return };
        let Some(shape) = sdk.shape(arm).filter(|_| !sdk.is_map(arm)) else { return };
        let names = sdk.holders(of, arm, &shape);
        let rows = sdk.changes.rows_of(&names, Some(name));
        self.hit_each(entry.key_at, &rows, |effects| effects.when_assigned);
        match sdk.member(&shape.members, name).or_else(|| shape.member(STRING_INDEX)) {
            Some(member) if member.traits.contains(Traits::READ_ONLY) => {
                let causes = rows
                    .iter()
                    .filter(|(_, it)| effects(it).when_assigned.is_some())
                    .map(|row| row.0)
                    .collect();
                self.refuse(Fault::new(entry.key_at, Refusal::Assignment, &names, Some(name), causes));
            }
            Some(member) => {
                let form = Form { causes: trail, ..Form::new(Vec::new(), names) };
                self.passing(entry, |tracer| tracer.pass_member(entry, member, &form, &rows));
            }
            None => drop(self.read(&Typed { is_narrowed: true, ..of.clone() }, name, entry.key_at, false)),
        }
    }
}
