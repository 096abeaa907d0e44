//! Looks up what a program can write of the old version, and the findings about it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::effects;
use super::value::Typed;
use crate::compare::{self, Change, ChangeKind, Matching};
use crate::model::{
    Both, Kind, LanguageRules, Member, Name, Side, Surface, Symbol, SymbolId, TwinForm, Type, Version,
    ancestors, display_name, join, last_segment, parent_path,
};
use crate::report::Finding;
use crate::rules::Severity;
use crate::types::Fit;
use crate::types::Shape;

/// Aliases may go round in a circle.
const MOST_ALIASES: usize = 256;

/// A finding's position in the report, and its change.
pub(super) type Row<'a> = (usize, &'a Change);

pub(super) struct Sdk<'a> {
    matching: &'a Matching<'a>,
    pub versions: Both<&'a Surface>,
    pub rules: &'static LanguageRules,
    pub is_generated: bool,
    import_name: &'a str,
    findings: &'a [Finding],
    /// The findings about each symbol, and under "" those about the package.
    about: FxHashMap<&'a str, Vec<usize>>,
    /// Each class that some other no longer extends, and the finding that says so.
    lost_bases: Vec<(SymbolId, usize)>,
    old_paths: FxHashMap<Name, &'a Symbol>,
    new_paths: FxHashMap<Name, &'a Symbol>,
    modules: FxHashSet<Name>,
    /// The inputs and state of each resource or function, and whether that is the form which takes Outputs.
    parts: FxHashMap<(SymbolId, Side, bool), &'a Symbol>,
}

/// Every way to write each symbol: by its names, and through the file that declares it.
fn paths<'a>(surface: &'a Surface, import_name: &str) -> FxHashMap<Name, &'a Symbol> {
    let public = || surface.symbols.iter().filter(|symbol| symbol.is_public());
    let through_file = public().map(|symbol| {
        let file = surface.within_root(&symbol.location.file);
        let module = file.split('.').next().unwrap_or(file).replace('/', ".");
        let module =
            module.strip_prefix(import_name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&module);
        let is_nested = surface.get(parent_path(&symbol.name)).is_some();
        (if is_nested { symbol.name.clone() } else { join(module, last_segment(&symbol.name)) }, symbol)
    });
    let by_name = public().flat_map(|symbol| {
        symbol.names().chain(&symbol.incidental_names).map(move |name| (display_name(name).into(), symbol))
    });
    through_file.chain(by_name).collect()
}

impl<'a> Sdk<'a> {
    pub fn new(matching: &'a Matching<'a>, findings: &'a [Finding], import_name: &'a str) -> Self {
        let versions = matching.surfaces;
        let mut about: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, finding) in findings.iter().enumerate() {
            about.entry(finding.symbol().unwrap_or_default()).or_default().push(index);
        }
        let lost_base = |(index, finding): (usize, &Finding)| {
            let ChangeKind::BaseRemoved(base) = &finding.change.kind else { return None };
            Some((base.as_reference()?.0.id?, index))
        };
        let old_paths = paths(versions.old, import_name);
        let parts = versions
            .old
            .symbols
            .iter()
            .filter(|symbol| symbol.twin().is_none_or(|twin| twin.form != TwinForm::Constructor));
        Self {
            matching,
            versions,
            rules: versions.old.rules,
            is_generated: versions.old.is_generated(),
            import_name,
            findings,
            about,
            lost_bases: findings.iter().enumerate().filter_map(lost_base).collect(),
            modules: old_paths.keys().flat_map(|path| ancestors(path)).map(Name::from).collect(),
            old_paths,
            new_paths: paths(versions.new, import_name),
            parts: parts
                .filter_map(|part| Some(((part.owner()?.id?, part.side, part.twin().is_some()), part)))
                .collect(),
        }
    }

    pub fn old(&self) -> &'a Surface {
        self.versions.old
    }

    fn successor(&self, old: &Symbol) -> Option<&'a Symbol> {
        self.matching.counterpart(Version::Old, &old.reference())
    }

    /// Whether a value can be passed as a type, each being of either version.
    pub fn fits(&self, value: (Version, &Type), wanted: (Version, &Type)) -> Fit {
        compare::fits(self.matching, value, wanted)
    }

    /// The steps from the top of the SDK to an imported module, if it is the SDK's.
    pub fn steps_to<'s>(&self, specifier: &'s str) -> Option<impl Iterator<Item = &'s str> + use<'s>> {
        let separator = self.rules.modules.separator;
        let own = specifier
            .strip_prefix(self.import_name)
            .filter(|rest| rest.is_empty() || rest.starts_with(separator));
        let rest =
            own.or_else(|| self.is_further_package(specifier.split('.').next()?).then_some(specifier))?;
        let steps = rest.split(separator).map(|step| step.split('.').next().unwrap_or(step));
        let entry = self.rules.modules.entry;
        Some(steps.filter(move |step| !step.is_empty() && *step != entry))
    }

    /// Whether a wheel has this top-level package beside its main one.
    fn is_further_package(&self, name: &str) -> bool {
        let (old, prefix) = (self.old(), format!("{name}."));
        let first =
            old.symbols.get(old.symbols.partition_point(|symbol| symbol.name.as_str() < prefix.as_str()));
        let is_at_top = |symbol: &Symbol, top: &str| {
            old.within_root(&symbol.location.file).split(['/', '.']).next() == top.split('.').next()
        };
        self.rules.modules.submodules_are_attributes
            && first.is_some_and(|symbol| symbol.name.starts_with(&prefix) && is_at_top(symbol, name))
            && old.symbols.iter().any(|symbol| is_at_top(symbol, self.import_name))
    }

    pub fn symbol(&self, path: &str) -> Option<&'a Symbol> {
        self.old_paths.get(path).copied()
    }

    /// What `export =` most likely made of the whole package: the class or function that is named like it.
    pub fn main_export(&self) -> Option<&'a Symbol> {
        let name = self.import_name.rsplit('/').next()?.replace('-', "");
        self.old()
            .symbols
            .iter()
            .find(|symbol| symbol.is_public() && display_name(&symbol.name).eq_ignore_ascii_case(&name))
    }

    pub fn still_has(&self, path: &str) -> bool {
        self.new_paths.contains_key(path)
    }

    pub fn is_module(&self, path: &str) -> bool {
        self.modules.contains(path)
    }

    /// The inputs or state of a resource or function, or of one's twin.
    pub fn part(&self, owner: &'a Symbol, side: Side) -> Option<&'a Symbol> {
        let main = self.main_form(owner).id;
        [owner.twin().is_some(), false]
            .iter()
            .find_map(|&is_twin| self.parts.get(&(main, side, is_twin)).copied())
    }

    /// The new version's inputs of a function, where it declares them apart.
    pub fn gained_inputs(&self, function: &Symbol) -> Option<&'a Symbol> {
        let owner = self.successor(function).filter(|_| !self.rules.calls.have_keywords)?.id;
        self.versions.new.symbols.iter().find(|part| {
            part.owner().is_some_and(|own| own.id == Some(owner))
                && part.side == Side::Input
                && part.twin().is_none()
        })
    }

    /// One row tells of a renamed input, though it may have become required too.
    pub fn is_renamed_to_required(&self, change: &Change) -> bool {
        let new = || {
            self.successor(self.old().get(change.subject.symbol.as_ref()?)?)?.member(change.kind.rename()?.0)
        };
        change.subject.judged_as != Side::Output && new().is_some_and(|member| member.required == Some(true))
    }

    pub fn main_form(&self, symbol: &'a Symbol) -> &'a Symbol {
        symbol.twin().and_then(|twin| self.old().referent(&twin.of)).unwrap_or(symbol)
    }

    /// The names under which findings tell of a symbol.
    pub fn names(&self, symbol: &Symbol) -> Vec<Name> {
        [&symbol.name]
            .into_iter()
            .chain(symbol.twin().map(|twin| &twin.of.name))
            .map(|name| display_name(name).into())
            .collect()
    }

    /// The same for the members of one arm of a type.
    pub fn holders(&self, of: &Typed, arm: &Type, shape: &Shape) -> Vec<Name> {
        let declared = |ty| self.old().declaration(ty).map(|(symbol, _)| symbol);
        let mut names: Vec<_> = [arm]
            .into_iter()
            .chain(&shape.ancestors)
            .filter_map(declared)
            .flat_map(|symbol| self.names(symbol))
            .collect();
        if declared(arm).is_none_or(Symbol::is_inlined) {
            names.extend(of.names.iter().cloned());
        }
        names
    }

    /// Pulumi's Python takes wire names as keys too.
    pub fn member<'m>(&self, members: &'m [Member], key: &str) -> Option<&'m Member> {
        let on_the_wire =
            || members.iter().find(|member| self.is_generated && member.wire_name.as_deref() == Some(key));
        members.iter().find(|member| member.name == key).or_else(on_the_wire)
    }

    /// The breaking and risky findings about these symbols and their members. An earlier name speaks for a later one.
    pub fn rows(&self, names: &[Name]) -> Vec<Row<'a>> {
        let mut told = BTreeSet::new();
        let mut rows = Vec::new();
        for name in names {
            let own = self
                .about
                .get(name.as_str())
                .into_iter()
                .flatten()
                .map(|&index| (index, &self.findings[index].change));
            let own: Vec<_> = own
                .filter(|(_, change)| !told.contains(&(&change.subject.member, change.kind.category())))
                .collect();
            told.extend(own.iter().map(|(_, change)| (&change.subject.member, change.kind.category())));
            rows.extend(
                own.into_iter().filter(|(index, _)| self.findings[*index].severity() >= Severity::Risky),
            );
        }
        rows
    }

    /// Those about one member, or with `None` about the symbols themselves.
    pub fn rows_of(&self, names: &[Name], member: Option<&str>) -> Vec<Row<'a>> {
        self.rows(names)
            .into_iter()
            .filter(|(_, change)| change.subject.member.as_deref() == member)
            .collect()
    }

    /// Those about functions themselves. A method is a member of its class.
    pub fn rows_of_function(&self, names: &[Name]) -> Vec<Row<'a>> {
        let classes: Vec<Name> = names
            .iter()
            .map(|name| parent_path(name).into())
            .filter(|class: &Name| !class.is_empty())
            .collect();
        let mut rows = self.rows_of(&classes, Some(names.first().map_or("", |name| last_segment(name))));
        rows.extend(self.rows_of(names, None));
        rows
    }

    /// The findings that some class no longer extends this one.
    pub fn lost_heirs(&self, base: &Symbol) -> impl Iterator<Item = usize> {
        self.lost_bases.iter().filter(|(lost, _)| *lost == base.id).map(|(_, finding)| *finding)
    }

    /// The arms of an old type once its aliases are opened, and the findings that those aliases changed.
    pub fn open(&self, ty: &Type) -> (Vec<Type>, Vec<Row<'a>>) {
        let (mut pending, mut arms, mut rows) = (ty.arms().to_vec(), Vec::new(), Vec::new());
        let mut steps = 0..MOST_ALIASES;
        while let Some(arm) = pending.pop() {
            let symbol = self.old().declaration(&arm).map(|(symbol, _)| symbol);
            let is_opened = symbol.is_none_or(|symbol| !symbol.has_members() && symbol.kind() != Kind::Enum);
            match self.old().expand_once(&arm).filter(|_| is_opened && steps.next().is_some()) {
                Some(meaning) => {
                    let own =
                        symbol.map(|symbol| self.rows_of(&self.names(symbol), None)).unwrap_or_default();
                    rows.extend(own.into_iter().filter(|(_, change)| change.kind.retype().is_some()));
                    pending.extend(meaning.arms().iter().cloned());
                }
                None => arms.push(arm),
            }
        }
        arms.reverse();
        (arms, rows)
    }

    /// The findings that could break some value which is passed as this type.
    pub fn reachable(&self, wanted: &Typed) -> Vec<usize> {
        let (mut names, mut pending, mut seen) =
            (wanted.names.clone(), wanted.ty.references(), FxHashSet::default());
        while let Some(reference) = pending.pop() {
            // Programs make these by a call of their own, which is checked where it stands.
            let is_made = |symbol: &&Symbol| {
                symbol.kind() == Kind::Class || (symbol.kind() == Kind::Resource && symbol.is_principal())
            };
            if let Some(symbol) =
                self.old().referent(reference).filter(|symbol| !is_made(symbol) && seen.insert(symbol.id))
            {
                names.extend(self.names(symbol));
                pending.extend(symbol.types().flat_map(Type::references));
            }
        }
        let rows = names.into_iter().flat_map(|name| self.rows(&[name]));
        rows.filter(|(_, change)| effects(change).may_reject_input).map(|(index, _)| index).collect()
    }
}
