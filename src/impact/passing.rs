//! Takes a value of the program and the type that it is passed as, and finds where it does not fit.

use std::rc::Rc;

use super::effects::causes;
use super::fault::{Fault, Refusal};
use super::inputs::Form;
use super::members::Lookup;
use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Typed, Value};
use crate::model::{Both, Kind, Member, Operator, Primitive, STRING_INDEX, Type, Version};
use crate::types::{Fit, Shape, standard};

/// Of the arms of a union, how many are tried for one list or object.
const MOST_TRIES: usize = 8;

impl<'a> Tracer<'a> {
    /// Runs `work` with the entry as the place where its value is passed, unless that is further out.
    pub fn passing(&mut self, entry: &Entry, work: impl FnOnce(&mut Self)) {
        let outer = self.frame.passed_at;
        self.frame.passed_at = outer.filter(|outer| !outer.contains(entry.through)).or(Some(entry.through));
        self.deeper(work);
        self.frame.passed_at = outer;
    }

    pub fn pass(&mut self, entry: &Entry, wanted: &Typed) {
        self.passing(entry, |tracer| {
            let (arms, aliases) = tracer.sdk.open(&wanted.ty);
            let wanted = Typed { causes: [&causes(&aliases)[..], &wanted.causes].concat(), ..wanted.clone() };
            for value in tracer.as_value(&entry.value.unlifted(), entry.value_at).arms() {
                tracer.pass_value(&Entry { value: value.clone(), ..entry.clone() }, &wanted, &arms);
            }
        });
    }

    fn pass_value(&mut self, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        let takes_all = |arm: &Type| {
            matches!(
                arm,
                Type::Any | Type::Unstated | Type::Variable(_) | Type::Primitive(Primitive::Unknown)
            )
        };
        match &entry.value {
            value if value.is_unknown() => {
                if let Value::Foreign(name) = value
                    && !arms.iter().any(takes_all)
                    && self.sdk.is_of_upgrade(wanted)
                {
                    self.sdk.lack(name);
                }
                self.pass_unknown(wanted, entry.value_at)
            }
            _ if arms.iter().any(takes_all) => {}
            Value::Plain(ty) => {
                self.pass_literal(ty, arms, entry.value_at);
                if ty.as_string().is_some()
                    && !self.sdk.is_generated
                    && self.sdk.takes_only_enum_values(&wanted.ty)
                {
                    return self.mismatch(entry, wanted, &[]);
                }
                self.pass_typed(&Typed::new(ty.clone(), Vec::new()), entry, wanted, arms);
            }
            Value::Typed(typed) => self.pass_typed(typed, entry, wanted, arms),
            Value::Function(closure) => self.pass_function(*closure, entry, wanted, arms),
            // A container may hold itself.
            Value::Container(container) if self.open.insert(*container) => {
                self.pass_container(*container, entry, wanted, arms);
                self.open.remove(container);
            }
            _ => {}
        }
    }

    pub fn mismatch(&mut self, entry: &Entry, wanted: &Typed, of_value: &[usize]) {
        let causes = if wanted.causes.is_empty() { of_value } else { &wanted.causes };
        let refusal = Refusal::Value(wanted.ty.clone());
        self.refuse(Fault::new(entry.blamed(), refusal, &wanted.names, None, causes.to_vec()));
    }

    fn pass_typed(&mut self, given: &Typed, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        let sdk = self.sdk;
        // The program's own promises stand for what they give, and so do Pulumi's Outputs.
        let settled = arms.iter().map(|arm| match arm.as_named() {
            Some((name, [inner])) if name.ends_with("pulumi.Output") => inner.clone(),
            _ if given.names.is_empty() => sdk.awaited(arm),
            _ => arm.clone(),
        });
        // A template of the program is some string, which may well match a pattern.
        let is_pattern = |arm: &Type| matches!(arm.as_operation(), Some((Operator::Template(_), _)));
        let patterns = (entry.value.as_typed().is_none()
            && arms.iter().any(is_pattern)
            && given.ty.as_string().is_none())
        .then_some(Type::Primitive(Primitive::String));
        let taken = Type::union(settled.chain([wanted.ty.clone()]).chain(patterns));
        let is_left_over = wanted.ty == Type::NEVER
            && !sdk.open(&given.ty).0.iter().any(|arm| sdk.is_vague(arm) || *arm == Type::NEVER);
        if is_left_over && !given.is_narrowed {
            return self.mismatch(entry, wanted, &given.causes);
        }
        let fit = sdk.fits(&given.ty, &taken);
        if fit == Fit::Unknown && wanted.names.is_empty() && self.misses_foreign_type(given, arms) {
            return self.mismatch(entry, wanted, &given.causes);
        } else if fit != Fit::No || given.is_partial || wanted.is_partial {
            return;
        }
        let (own, aliases) = sdk.open(&given.ty);
        let (absent, present): (Vec<_>, Vec<_>) = own.iter().partition(|arm| arm.is_absence());
        let refused = present.iter().filter(|arm| sdk.fits(arm, &taken) == Fit::No).count();
        let trail = [&given.causes[..], &causes(&aliases)].concat();
        if refused > 0 && (refused == present.len() || !given.is_narrowed) {
            return self.mismatch(entry, wanted, &trail);
        }
        // Pulumi takes nothing for any input that may be left out.
        let is_left_out = sdk.is_generated && (present.is_empty() || arms.iter().any(Type::is_absence));
        if !given.is_narrowed && !is_left_out && absent.iter().any(|arm| sdk.fits(arm, &taken) == Fit::No) {
            let causes = if wanted.causes.is_empty() { trail } else { wanted.causes.clone() };
            self.refuse(Fault::new(entry.blamed(), Refusal::Absence, &wanted.names, None, causes));
        }
    }

    /// For a value that may or may not fit a type which the program takes from a third package. One that was of that very
    /// type and is now a primitive does not. Any other is refused in the old version too, which cancels out.
    fn misses_foreign_type(&self, given: &Typed, wanted: &[Type]) -> bool {
        let is_foreign = |arm: &Type| {
            arm.as_reference()
                .is_some_and(|(name, _)| name.id.is_none() && !standard::is_standard(&name.name))
        };
        let is_refused =
            |arm: &Type| matches!(arm, Type::Primitive(_)) && !arm.is_absence() && !wanted.contains(arm);
        wanted.iter().any(is_foreign)
            && (self.sdk.version == Version::Old || self.sdk.open(&given.ty).0.iter().any(is_refused))
    }

    pub fn pass_unknown(&mut self, wanted: &Typed, at: Site) {
        if !self.lists_doubts() {
            return;
        }
        for (finding, is_near) in self.sdk.reachable(wanted) {
            // Only data comes from outside a program. What has methods was made by the package, or is declared somewhere.
            let verdict = if is_near && self.sdk.is_generated { Verdict::Check } else { Verdict::Unfollowed };
            self.hit((at, finding), verdict);
        }
    }

    /// A literal may stand for a value of an enum.
    pub fn pass_literal(&mut self, literal: &Type, arms: &[Type], at: Site) {
        let sdk = self.sdk;
        let is_open = arms.iter().any(|arm| *arm == Type::Any || *arm == literal.clone().widened());
        let enums =
            arms.iter().filter_map(|arm| sdk.declared(arm)).filter(|symbol| symbol.kind() == Kind::Enum);
        for (finding, change) in enums.flat_map(|symbol| sdk.changes.rows(&sdk.names(symbol))) {
            let Both { old, new } = change.kind.types();
            if old == Some(literal) && old != new {
                self.hit((at, finding), if is_open { Verdict::Check } else { Verdict::Breaks });
            }
        }
    }

    fn pass_container(&mut self, index: usize, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        let container = self.containers[index].clone();
        if container.sort == Sort::Class {
            return self.pass_own_class(index, entry, wanted, arms);
        }
        if container.kind.is_some()
            && let Some(ty) = self.type_of(&entry.value)
            && !self.sdk.is_generated
        {
            return self.pass_typed(&Typed::new(ty, Vec::new()), entry, wanted, arms);
        }
        let arms: Vec<_> = arms.iter().flat_map(|arm| self.sdk.open(&self.sdk.awaited(arm)).0).collect();
        let fits: Vec<_> = arms.iter().map(|arm| (self.may_be(&container, arm), arm)).collect();
        let mut candidates: Vec<_> =
            fits.iter().filter(|(fit, _)| *fit == Fit::Yes).map(|(_, arm)| *arm).collect();
        let has_other_way = fits.iter().any(|(fit, _)| *fit == Fit::Unknown);
        if candidates.is_empty() && !has_other_way {
            return self.mismatch(entry, wanted, &[]);
        }
        candidates.sort_by_cached_key(|arm| {
            std::cmp::Reverse(self.sdk.shape(arm).map(|it| self.likeness(&container, &it)))
        });
        let fitting = (candidates.len() > 1 || has_other_way).then(|| {
            let mut tried = candidates.iter().take(MOST_TRIES);
            tried.find(|arm| self.trying(|tracer| tracer.pass_as(&container, entry, wanted, arm)) == 0)
        });
        if let Some(arm) = fitting.flatten().or(candidates.first().filter(|_| !has_other_way)) {
            self.pass_as(&container, entry, wanted, arm);
        }
    }

    /// A class of the program must extend the class that is wanted, or have the members of the interface.
    fn pass_own_class(&mut self, class: usize, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        let (sdk, lineage) = (self.sdk, self.lineage(class));
        let bases = lineage.iter().flat_map(|&class| &self.containers[class].bases).flat_map(Value::arms);
        let bases: Vec<_> = bases.filter(|it| it.as_container().is_none()).cloned().collect();
        if bases.iter().any(|base| base.stated_type().is_none_or(|ty| sdk.fits(ty, &wanted.ty) != Fit::No)) {
            return;
        }
        let is_nominal = |arm: &Type| {
            !sdk.rules.types.is_structural && sdk.declared(arm).is_some_and(|it| it.kind() == Kind::Class)
        };
        let has = |name: &str| {
            !self.own_members(class, name).is_empty()
                || bases
                    .iter()
                    .filter_map(Value::stated_type)
                    .any(|base| !matches!(sdk.look_up(base, name), Lookup::Missing))
        };
        let mut nearest = None;
        for arm in arms.iter().filter(|arm| !arm.is_absence() && !is_nominal(arm)) {
            // The class itself may be meant, and not an instance.
            let Some(shape) = sdk.shape(arm).filter(|it| {
                !it.members
                    .iter()
                    .any(|member| member.name.ends_with("()") || member.name == sdk.rules.classes.call)
            }) else {
                return;
            };
            let is_owed = |it: &&Member| {
                it.required != Some(false)
                    && sdk.surface.is_of_values(it)
                    && it.name != STRING_INDEX
                    && !has(&it.name)
            };
            let owed: Vec<_> = shape.members.iter().filter(is_owed).map(|it| it.name.clone()).collect();
            nearest = nearest
                .into_iter()
                .chain([(owed, sdk.holders(wanted, arm, &shape))])
                .min_by_key(|(owed, _)| owed.len());
        }
        let Some((owed, holders)) = nearest else { return self.mismatch(entry, wanted, &[]) };
        for name in owed {
            let causes = causes(&sdk.changes.rows_of(&holders, Some(&name)));
            self.refuse(Fault {
                heir: Some(class),
                ..Fault::new(entry.blamed(), Refusal::Unmet, &holders, Some(&name), causes)
            });
        }
    }

    /// Whether a list or an object is the right sort of value for this arm, whatever it holds.
    fn may_be(&self, container: &Container, arm: &Type) -> Fit {
        let (sdk, is_list) = (self.sdk, container.sort == Sort::List);
        let is_plain_class =
            |it: &crate::model::Symbol| it.kind() == Kind::Class && !sdk.rules.types.is_structural;
        match (arm, sdk.shape(arm)) {
            (Type::Primitive(Primitive::Object), _) => Fit::Unknown,
            (Type::Primitive(_) | Type::Literal(..), _) => Fit::No,
            (Type::Function(_), _) if !container.is_example => Fit::No,
            _ if sdk.is_map(arm) => (!is_list).into(),
            _ if arm.element().is_some() && sdk.declared(arm).is_none() => {
                if is_list {
                    Fit::Yes
                } else if matches!(arm, Type::List(_) | Type::Tuple(_)) {
                    Fit::No
                } else {
                    Fit::Unknown
                }
            }
            _ if sdk.declared(arm).is_some_and(|it| it.kind() == Kind::Enum) => Fit::No,
            (_, Some(shape)) if is_list && sdk.rules.types.is_structural && !sdk.is_generated => {
                sdk.may_stand_for(&Type::list(Type::Any), &shape)
            }
            (_, Some(shape)) if is_list || sdk.declared(arm).is_some_and(is_plain_class) => {
                let is_protocol =
                    sdk.declared(arm).is_some_and(|it| it.kind() == Kind::Interface && !it.is_record());
                if shape.unknown_bases.is_empty() && !(is_list && is_protocol && !sdk.is_generated) {
                    Fit::No
                } else {
                    Fit::Unknown
                }
            }
            (_, Some(_)) => Fit::Yes,
            (_, None) => Fit::Unknown,
        }
    }

    fn pass_as(&mut self, container: &Container, whole: &Entry, wanted: &Typed, arm: &Type) {
        let sdk = self.sdk;
        if let Some(shape) = sdk.shape(arm).filter(|_| container.sort == Sort::Object && !sdk.is_map(arm)) {
            return self.pass_object(container, whole, wanted, arm, &shape);
        }
        let is_listed = container.entries.iter().all(|entry| entry.key == Key::Position);
        for (position, entry) in container.entries.iter().enumerate() {
            let part = match arm {
                Type::Tuple(parts) if is_listed && parts.len() == container.entries.len() => {
                    parts.get(position).cloned()
                }
                Type::Tuple(_) => None,
                _ => arm.element(),
            };
            let value = match entry.key {
                Key::Elements | Key::Entries => self.element(&self.present(&entry.value), entry.value_at),
                _ => entry.value.clone(),
            };
            let entry = Entry { value, ..container.placed(entry, whole) };
            part.into_iter().for_each(|part| self.pass(&entry, &wanted.part(&part)));
        }
    }

    fn pass_object(
        &mut self,
        object: &Container,
        whole: &Entry,
        wanted: &Typed,
        arm: &Type,
        shape: &Rc<Shape>,
    ) {
        let sdk = self.sdk;
        let as_dict = arm.as_named().filter(|_| sdk.rules.pulumi.has_dict_twins && sdk.is_generated);
        let names =
            as_dict.map(|(name, _)| name.clone() + "Dict").into_iter().chain(sdk.holders(wanted, arm, shape));
        let is_member = |it: &&Member| {
            sdk.surface.is_of_values(it) && !it.name.starts_with('[') && !it.name.ends_with("()")
        };
        let members: Vec<_> = shape.members.iter().filter(is_member).cloned().collect();
        let is_open = object.is_example
            || members.is_empty()
            || shape.members.iter().any(|it| it.name.starts_with('['));
        let is_written_here = whole.value_at.contains(object.at);
        // A checker minds a further key only in a literal. Elsewhere it counts if the package has stopped reading it.
        let may_be_wider = sdk.rules.types.is_structural && !sdk.is_generated && !is_written_here;
        let form = Form {
            further_keys: shape
                .member(STRING_INDEX)
                .map(|it| Type::clone(&it.ty))
                .or(is_open.then_some(Type::Any)),
            may_have_more: may_be_wider || !shape.unknown_bases.is_empty(),
            is_partial: wanted.is_partial,
            causes: wanted.causes.clone(),
            ..Form::new(members, names.collect())
        };
        let entries: Vec<_> = object.entries.iter().map(|entry| object.placed(entry, whole)).collect();
        self.pass_entries(
            &entries,
            &form,
            if is_written_here || object.is_example { whole.blamed() } else { object.at },
        );
    }

    /// Higher for the arm of a union that an object is more likely meant as.
    fn likeness(&self, object: &Container, shape: &Shape) -> (bool, usize) {
        let known = || {
            object
                .entries
                .iter()
                .filter_map(|entry| Some((entry, self.sdk.member(&shape.members, entry.name()?)?)))
        };
        let is_excluded = known().any(|(entry, member)| {
            matches!((&entry.value, &self.sdk.surface.resolved(&member.ty)), (Value::Plain(given @ Type::Literal(..)), tag @ Type::Literal(..)) if given != tag)
        });
        (!is_excluded, known().count())
    }
}
