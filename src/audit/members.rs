//! Takes one symbol as each source has it, and gives the ways in which its members disagree.

use super::agreement::{Checker, Subject, Visit};
use super::grouping::{Group, deprecation, group, presence, present, requiredness, stem};
use super::types::{Agreement, Typed, agreement};
use crate::model::{Kind, Location, Member, Name, Primitive, Requiredness, Side, Symbol, Type, join, loose};
use crate::rules::audit as rules;

impl<'a> Checker<'a> {
    pub fn members(&mut self, visit: &Visit<'a>) {
        let Some((_, holder)) =
            present(&visit.symbols).next().filter(|_| present(&visit.symbols).count() > 1)
        else {
            return;
        };
        let is_enum = holder.kind() == Kind::Enum;
        let listed = |symbol: &Option<&'a Symbol>| {
            let mut members: Vec<_> = symbol.iter().flat_map(|symbol| symbol.members()).collect();
            // An enum may have several names for one value.
            if is_enum {
                members.sort_by_key(|value| &value.ty);
                members.dedup_by_key(|value| &value.ty);
            }
            members
        };
        let members = visit.symbols.iter().map(listed).collect();
        let by_wire = |member: &Member| {
            if is_enum { Some(member.ty.to_string().into()) } else { member.wire_name.clone() }
        };
        let by_name = |member: &Member| (!is_enum).then(|| loose(&member.name));
        for members in group(members, &[&by_wire, &by_name]) {
            let Some((source, first)) = present(&members).next() else { continue };
            let name = present(&members)
                .find_map(|(_, member)| by_wire(member))
                .unwrap_or_else(|| first.name.clone());
            let path = join(&visit.path, if is_enum { name.trim_matches('"') } else { &name });
            let location = visit.symbols[source]
                .map(|symbol| (source, Location { file: symbol.location.file.clone(), line: first.line }));
            let subject =
                Subject { symbol: Some(&visit.root), member: Some(&path), side: Some(visit.side), location };
            self.presence(visit, &subject, &members, first);
            if !is_enum {
                self.property(visit, &subject, &members, holder);
            }
        }
    }

    fn presence(&mut self, visit: &Visit, subject: &Subject, members: &Group<Member>, first: &Member) {
        let is_provider = present(&visit.symbols)
            .any(|(_, s)| s.token().is_some_and(|token| token.starts_with("pulumi:providers:")));
        let only_in_schema = present(members).all(|(source, _)| self.surfaces[source].rules.pulumi.is_schema);
        if is_provider
            && visit.side == Side::Output
            && only_in_schema
            && first.ty != Type::Primitive(Primitive::String)
        {
            return self.note(subject, "provider outputs that no SDK has, as they are not strings");
        }
        let cells = visit
            .symbols
            .iter()
            .zip(members)
            .map(|(symbol, member)| symbol.map(|_| presence(member.is_some())));
        let (rule, noun) = if visit.side == Side::Enum {
            (rules::ENUM_VALUE_MISSING, "The enum value ")
        } else {
            (rules::PROPERTY_MISSING, "The property ")
        };
        self.expect_same(rule, subject, noun, cells.collect());
    }

    fn property(
        &mut self,
        visit: &Visit<'a>,
        subject: &Subject,
        members: &Group<'a, Member>,
        holder: &Symbol,
    ) {
        let each = |value: &dyn Fn(usize, &Member) -> Option<String>| -> Vec<_> {
            members.iter().enumerate().map(|(source, member)| value(source, (*member)?)).collect()
        };
        let (kind, side) = (holder.kind(), visit.side);
        let wire_names = each(&|_, member| Some(member.wire_name.as_ref()?.to_string()));
        // Python marks no argument of a function, no state and no config as deprecated.
        let is_marked_everywhere =
            matches!((kind, side), (Kind::Resource | Kind::Type, Side::Input) | (_, Side::Output))
                && kind != Kind::Config;
        let deprecations = each(&|source, member| {
            let can_say = (is_marked_everywhere || self.surfaces[source].rules.pulumi.deprecates_every_input)
                && (side != Side::Output || self.coverage[source].deprecates_outputs);
            can_say.then(|| deprecation(member.deprecated.is_some()))
        });
        let secrets = each(&|_, member| {
            member
                .secret
                .filter(|_| side != Side::State)
                .map(|secret| if secret { "secret" } else { "not secret" }.to_owned())
        });
        let has_defaults =
            matches!((kind, side), (Kind::Resource | Kind::Type, Side::Input) | (Kind::Config, _));
        let defaults = each(&|source, member| {
            let can_say = has_defaults
                && visit.symbols[source]?.states_defaults
                && !matches!(*member.ty, Type::Literal(..));
            can_say.then(|| member.default.as_deref().unwrap_or("none").to_owned())
        });
        self.expect_same(rules::WIRE_NAME_DIFFERS, subject, "The wire name of ", wire_names);
        self.expect_same(rules::DEPRECATION_DIFFERS, subject, "", deprecations);
        self.expect_same(rules::SECRECY_DIFFERS, subject, "", secrets);
        self.expect_same(rules::DEFAULT_DIFFERS, subject, "The default of ", defaults);
        if side != Side::State && kind != Kind::Config {
            self.requiredness(visit, subject, members, kind);
        }
        self.types(
            visit,
            subject,
            &members.iter().map(|member| member.map(|member| &*member.ty)).collect::<Vec<_>>(),
            kind,
        );
    }

    fn requiredness(&mut self, visit: &Visit, subject: &Subject, members: &Group<Member>, kind: Kind) {
        let of = |wanted| {
            present(members)
                .find(|(source, _)| self.surfaces[*source].rules.pulumi.requiredness == wanted)
                .map(|(_, member)| member)
        };
        let (lenient, overridable, schema) =
            (of(Requiredness::UnlessDefaulted), of(Requiredness::Overridable), of(Requiredness::AsListed));
        let stated = |member: Option<&Member>| member?.required;
        let differ = |a: Option<bool>, b: Option<bool>| a.zip(b).is_some_and(|(a, b)| a != b);
        // Python lets a required input be left out where it has a default.
        let is_defaulted =
            lenient.is_some_and(|member| member.default.is_some() && member.required == Some(false));
        let in_lenient = stated(lenient).filter(|_| !is_defaulted);
        let is_wrong = match schema {
            Some(schema) => {
                differ(in_lenient, schema.required)
                    || differ(stated(overridable), schema.required_in_typescript.or(schema.required))
            }
            None => {
                let is_overridden = visit.side == Side::Output
                    && in_lenient == Some(false)
                    && self.coverage.iter().any(|coverage| coverage.requires_all_outputs);
                differ(in_lenient, stated(overridable)) && kind != Kind::Type && !is_overridden
            }
        };
        if is_wrong {
            let cell = |member: &Member| match member
                .required_in_typescript
                .filter(|_| overridable.is_some())
                .filter(|own| Some(*own) != member.required)
            {
                Some(own) => {
                    Some(format!("{} (TypeScript: {})", requiredness(member.required?), requiredness(own)))
                }
                None => member.required.map(requiredness),
            };
            self.record(
                rules::REQUIREDNESS_DIFFERS,
                subject,
                "",
                members.iter().map(|member| cell((*member)?)).collect(),
            );
        } else if differ(stated(lenient), stated(overridable)) {
            self.note(subject, "properties that are required in one language only");
        }
    }

    /// Compares one property's types, and queues the nested types that they name.
    pub fn types(&mut self, visit: &Visit<'a>, subject: &Subject, types: &[Option<&'a Type>], kind: Kind) {
        let surfaces = self.surfaces;
        let typed: Vec<_> =
            present(types).map(|(source, ty)| Typed { surface: &surfaces[source], ty }).collect();
        let pairs =
            typed.iter().enumerate().flat_map(|(at, a)| typed[at + 1..].iter().map(move |b| (*a, *b)));
        match pairs.map(|(a, b)| agreement(a, b, visit.side, kind)).max() {
            Some(Agreement::Different) => self.record(
                rules::TYPE_DIFFERS,
                subject,
                "The type of ",
                types.iter().map(|ty| ty.map(Type::to_string)).collect(),
            ),
            Some(Agreement::ByDesign(what)) => self.note(subject, what),
            Some(Agreement::Same) | None => {}
        }
        let named = types.iter().zip(surfaces).map(|(ty, surface)| {
            let references = ty.map(Type::references).unwrap_or_default();
            let symbols = references.into_iter().filter_map(|reference| surface.referent(reference));
            symbols.filter(|symbol| matches!(symbol.kind(), Kind::Type | Kind::Enum)).collect::<Vec<_>>()
        });
        let named: Vec<_> = named.collect();
        let is_union = named.iter().any(|symbols| symbols.len() > 1);
        let key = |symbol: &Symbol| {
            Some((symbol.kind(), if is_union { stem(&symbol.name) } else { Name::default() }))
        };
        for symbols in group(named, &[&key]) {
            let is_enum = present(&symbols).any(|(_, symbol)| symbol.kind() == Kind::Enum);
            let side = if is_enum {
                Side::Enum
            } else if visit.side == Side::State {
                Side::Input
            } else {
                visit.side
            };
            self.pending.push_back(Visit {
                symbols,
                root: visit.root.clone(),
                path: subject.member.unwrap_or_default().into(),
                side,
            });
        }
    }
}
