//! Lines up the resources, functions and enums of several sources, and follows them into their types.
//!
//! Nested types have different names in each language, so they are paired by the property that reaches them.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::Coverage;
use super::grouping::{Group, deprecation, group, present, stem};
use super::report::{Joined, Observation};
use crate::model::{
    Kind, Location, Name, Provider, Side, Surface, Symbol, VersionNumber, display_name, last_segment, loose,
    parent_path,
};
use crate::rules::{Rule, audit as rules};
use crate::words::listed;

/// Symbols whose members are to be compared, and the way to them.
pub(super) struct Visit<'a> {
    pub symbols: Group<'a, Symbol>,
    pub root: Name,
    /// Empty for a resource's or function's own members.
    pub path: Name,
    pub side: Side,
}

type SymbolAndMember = (Option<Name>, Option<Name>);

pub(super) struct Checker<'a> {
    pub surfaces: &'a [Surface],
    pub coverage: Vec<Coverage>,
    pub pending: VecDeque<Visit<'a>>,
    /// Where each difference by design was seen.
    pub by_design: BTreeMap<&'static str, Vec<SymbolAndMember>>,
    /// The input, output and state of one property share a row, unless they show different things.
    rows: BTreeMap<(&'static str, Name, Vec<String>), Observation>,
    pub not_compared: Vec<(usize, Name)>,
}

#[derive(Default)]
pub(super) struct Agreement {
    pub observations: Vec<Observation>,
    pub not_compared: Vec<(usize, Name)>,
    /// Whether any symbol was found in two sources.
    pub has_common_ground: bool,
    pub joined: Option<Joined>,
}

/// `compare_hand_written` says whether it found anything to compare.
pub(super) fn check(
    surfaces: &[Surface],
    lists_by_design: bool,
    compare_hand_written: fn(&mut Checker) -> bool,
) -> Agreement {
    let mut checker = Checker::new(surfaces);
    checker.versions();
    checker.plugins();
    checker.entry_points();
    let has_components = compare_hand_written(&mut checker);
    checker.unreached_types();
    // Types can be cyclic, and one that many properties share is compared once, by its shortest path.
    let mut seen = FxHashSet::default();
    while let Some(visit) = checker.pending.pop_front() {
        if seen
            .insert(visit.symbols.iter().map(|symbol| symbol.map(|symbol| &symbol.name)).collect::<Vec<_>>())
        {
            checker.members(&visit);
        }
    }
    checker.finish(
        lists_by_design,
        has_components || seen.iter().any(|names| names.iter().flatten().count() > 1),
    )
}

/// Where an observation is.
pub(super) struct Subject<'p> {
    pub symbol: Option<&'p str>,
    pub member: Option<&'p str>,
    pub side: Option<Side>,
    pub location: Option<(usize, Location)>,
}

impl<'a> Checker<'a> {
    pub fn new(surfaces: &'a [Surface]) -> Self {
        let (pending, by_design, rows, not_compared) = Default::default();
        Self {
            surfaces,
            coverage: surfaces.iter().map(Coverage::of).collect(),
            pending,
            by_design,
            rows,
            not_compared,
        }
    }

    pub fn finish(mut self, lists_by_design: bool, has_common_ground: bool) -> Agreement {
        let width = self.surfaces.len();
        let note = |text| Observation::new(rules::BY_DESIGN, text, vec![String::new(); width]);
        let mut notes = Vec::new();
        for (what, mut places) in std::mem::take(&mut self.by_design) {
            notes.push(note(format!("By design: {what} ({}).", places.len())));
            places.sort();
            places.dedup();
            for (symbol, member) in places.into_iter().filter(|_| lists_by_design) {
                let row = Observation { symbol, member, ..note(String::new()) };
                notes
                    .push(Observation { message: format!("{} is one of the {what}.", row.subject()), ..row });
            }
        }
        self.not_compared.sort();
        Agreement {
            observations: self.rows.into_values().chain(notes).collect(),
            not_compared: self.not_compared,
            has_common_ground,
            joined: None,
        }
    }

    /// Counts a difference by design.
    pub fn note(&mut self, subject: &Subject, what: &'static str) {
        let place = (subject.symbol.map(Name::from), subject.member.map(Name::from));
        self.by_design.entry(what).or_default().push(place);
    }

    /// Records a row if the sources that have something to say do not all say the same.
    pub fn expect_same(
        &mut self,
        rule: &'static Rule,
        subject: &Subject,
        aspect: &str,
        values: Vec<Option<String>>,
    ) {
        let mut stated = values.iter().flatten();
        if stated.next().is_some_and(|first| stated.any(|other| other != first)) {
            self.record(rule, subject, aspect, values);
        }
    }

    pub fn record(
        &mut self,
        rule: &'static Rule,
        subject: &Subject,
        aspect: &str,
        values: Vec<Option<String>>,
    ) {
        let told = values
            .iter()
            .zip(self.surfaces)
            .filter_map(|(value, s)| Some(format!("{} in {}", value.as_ref()?, s.package.language)));
        let told = listed(&told.collect::<Vec<_>>());
        let mut row = Observation::new(
            rule,
            String::new(),
            values.into_iter().map(Option::unwrap_or_default).collect(),
        );
        (row.symbol, row.member, row.location) =
            (subject.symbol.map(Name::from), subject.member.map(Name::from), subject.location.clone());
        row.message = format!(
            "{aspect}{} is {told}.",
            if subject.symbol.is_some() { row.subject() } else { Name::default() }
        );
        self.rows
            .entry((rule.id, row.subject(), row.cells.clone()))
            .or_insert(row)
            .sides
            .extend(subject.side);
    }

    fn versions(&mut self) {
        let numbers: Vec<_> = self
            .surfaces
            .iter()
            .map(|s| VersionNumber::meaningful(s.package.version.as_deref(), s.rules.versions))
            .collect();
        let mut stated = numbers.iter().flatten();
        if stated.next().is_some_and(|first| stated.any(|other| other.order(first).is_ne())) {
            let subject = Subject { symbol: None, member: None, side: None, location: None };
            self.record(
                rules::VERSION_DIFFERS,
                &subject,
                "The version",
                numbers.iter().map(|number| Some(number.as_ref()?.to_string())).collect(),
            );
        }
    }

    fn plugins(&mut self) {
        let subject =
            |part| Subject { symbol: Some("plugin"), member: Some(part), side: None, location: None };
        let providers = || self.surfaces.iter().map(|surface| surface.provider.as_ref());
        let names = providers().map(|provider| provider?.plugin.clone()).collect();
        // A release build may fill in the version, which a checkout's schema leaves open.
        let mut stated = self.surfaces.iter().filter_map(|surface| surface.package.version.as_deref());
        let version = stated.find(|version| !version.contains('$')).unwrap_or("${VERSION}");
        let server = |provider: &Provider| match &provider.server {
            Some(server) => server.replace("${VERSION}", version).trim_end_matches('/').to_owned(),
            None => "Pulumi's own".to_owned(),
        };
        let servers = providers().map(|provider| provider.map(server)).collect();
        self.expect_same(rules::PLUGIN_DIFFERS, &subject("name"), "The ", names);
        self.expect_same(rules::PLUGIN_DIFFERS, &subject("server"), "The ", servers);
    }

    fn entry_points(&mut self) {
        let mut parts = FxHashMap::default();
        let mut roots = vec![Vec::new(); self.surfaces.len()];
        for (source, surface) in self.surfaces.iter().enumerate() {
            for symbol in surface.symbols.iter().filter(|symbol| symbol.twin().is_none()) {
                match (symbol.owner(), symbol.kind()) {
                    (Some(owner), _) => drop(parts.insert((source, &owner.name, symbol.side), symbol)),
                    (None, _) if !symbol.is_public() => {}
                    (None, Kind::Resource | Kind::Invoke | Kind::Method | Kind::Config)
                        if symbol.is_generated() =>
                    {
                        roots[source].push(symbol)
                    }
                    (None, Kind::Type | Kind::Enum) => {}
                    (None, _) if surface.get(parent_path(&symbol.name)).is_some() => {}
                    (None, _) => self.not_compared.push((source, symbol.name.clone())),
                }
            }
        }
        let has_lone_file = self.surfaces.iter().any(|surface| surface.is_partial);
        let by_token = |symbol: &Symbol| Some((symbol.kind(), symbol.token().cloned()?));
        let by_name = |symbol: &Symbol| Some((symbol.kind(), loose(&symbol.name)));
        // A lone file does not know its module.
        let by_own_name =
            |symbol: &Symbol| has_lone_file.then(|| (symbol.kind(), loose(last_segment(&symbol.name))));
        for symbols in group(roots, &[&by_token, &by_name, &by_own_name]) {
            self.entry_point(&symbols, &parts);
        }
    }

    fn entry_point(
        &mut self,
        symbols: &Group<'a, Symbol>,
        parts: &FxHashMap<(usize, &Name, Side), &'a Symbol>,
    ) {
        let Some((source, first)) = present(symbols).next() else { return };
        let subject = Subject {
            symbol: Some(&first.name),
            member: None,
            side: None,
            location: Some((source, first.location.clone())),
        };
        let presence = symbols.iter().enumerate().map(|(source, symbol)| match symbol {
            Some(_) => Some("present".to_owned()),
            None => self.should_have(source, first).then(|| "missing".to_owned()),
        });
        self.expect_same(
            rules::SYMBOL_MISSING,
            &subject,
            &format!("The {} ", first.kind().noun()),
            presence.collect(),
        );
        let each =
            |value: fn(&Symbol) -> Option<String>| symbols.iter().map(|symbol| value((*symbol)?)).collect();
        self.expect_same(
            rules::TOKEN_DIFFERS,
            &subject,
            "The token of ",
            each(|symbol| Some(symbol.token()?.to_string())),
        );
        self.expect_same(
            rules::DEPRECATION_DIFFERS,
            &subject,
            "",
            each(|symbol| Some(deprecation(symbol.deprecated.is_some()))),
        );

        let sides: &[Side] = match first.kind() {
            Kind::Config => &[Side::Output],
            _ => &[Side::Input, Side::Output, Side::State],
        };
        let mut has_result = false;
        for &side in sides {
            let holder = |(source, symbol): (usize, &Option<&'a Symbol>)| {
                let symbol = (*symbol)?;
                let own = (symbol.side == side || symbol.kind() == Kind::Config).then_some(symbol);
                parts.get(&(source, &symbol.name, side)).copied().or(own)
            };
            let holders: Group<Symbol> = symbols.iter().enumerate().map(holder).collect();
            has_result |= side == Side::Output && present(&holders).next().is_some();
            // Where one source has no state or result at all, every property of the others' is missing from it.
            let lacking = symbols.iter().zip(&holders).map(|(symbol, holder)| match holder {
                Some(holder) => (!holder.members().is_empty()).then(|| "present".to_owned()),
                None => symbol.map(|_| "missing".to_owned()),
            });
            self.expect_same(
                rules::SYMBOL_MISSING,
                &subject,
                &format!("The {} of ", side.word()),
                lacking.collect(),
            );
            self.pending.push_back(Visit {
                symbols: holders,
                root: first.name.clone(),
                path: Name::default(),
                side,
            });
        }
        if !has_result {
            let values: Vec<_> = symbols.iter().map(|symbol| (*symbol)?.value()).collect();
            let visit = Visit {
                symbols: symbols.clone(),
                root: first.name.clone(),
                path: Name::default(),
                side: Side::Output,
            };
            self.types(&visit, &subject, &values, first.kind());
        }
    }

    /// Whether a source's lack of a symbol means something. It does not if the source is incomplete,
    /// or has written its own in that place.
    fn should_have(&self, source: usize, symbol: &Symbol) -> bool {
        let (surface, coverage) = (&self.surfaces[source], &self.coverage[source]);
        let name = loose(&symbol.name);
        let is_own = |own: &str| coverage.hand_written.contains(own);
        let has_its_own =
            is_own(&name) || is_own(parent_path(&name)) || symbol.token().is_some_and(|token| is_own(token));
        !surface.is_partial && surface.gaps.is_empty() && coverage.is_generated && !has_its_own
    }

    /// Enums that no property uses, and the types of a lone file that has no resource, pair by name.
    fn unreached_types(&mut self) {
        let is_loose_types = |surface: &Surface| {
            surface.is_partial && !surface.symbols.iter().any(|symbol| symbol.kind().is_entry_point())
        };
        let wants_types = self.surfaces.iter().any(is_loose_types);
        let is_wanted = |symbol: &&Symbol| {
            symbol.twin().is_none()
                && (symbol.kind() == Kind::Enum || (wants_types && symbol.kind() == Kind::Type))
        };
        let types =
            self.surfaces.iter().map(|surface| surface.symbols.iter().filter(is_wanted).collect()).collect();
        let by_name = |symbol: &Symbol| Some((symbol.side, loose(&symbol.name)));
        let by_stem = |symbol: &Symbol| wants_types.then(|| (symbol.side, stem(&symbol.name)));
        for symbols in group(types, &[&by_name, &by_stem]) {
            let is_compared = |(source, symbol): (usize, &Symbol)| {
                symbol.kind() == Kind::Enum || self.surfaces[source].is_partial
            };
            let first = present(&symbols).next().filter(|_| present(&symbols).any(is_compared));
            if let Some((_, first)) = first {
                self.pending.push_back(Visit {
                    root: display_name(&first.name).into(),
                    path: Name::default(),
                    side: first.side,
                    symbols,
                });
            }
        }
    }
}
