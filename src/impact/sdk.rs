//! One version of a package, as a program meets it: the paths that it can write, and what types mean.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, Row};
use super::effects::effects;
use super::graft::{Grafted, MARK, spellings};
use super::installation::after;
use super::value::Typed;
use crate::compare::Matching;
use crate::lang::Frontend;
use crate::model::{
    Kind, LanguageRules, Member, Name, Side, Surface, Symbol, SymbolId, TwinForm, Type, Version, ancestors,
    display_name, join, last_segment, parent_path,
};
use crate::types::{Answers, Assignability, Fit, Shape, Versions};

/// Aliases may go round in a circle.
const MOST_ALIASES: usize = 256;

pub(super) struct Sdk<'a> {
    matching: &'a Matching<'a>,
    pub version: Version,
    pub surface: &'a Surface,
    pub rules: &'static LanguageRules,
    pub frontend: &'static dyn Frontend,
    pub changes: &'a Changes<'a>,
    pub is_generated: bool,
    pub import_name: &'a str,
    paths: FxHashMap<Name, &'a Symbol>,
    /// The paths that have others below them.
    holders: FxHashSet<Name>,
    /// The inputs and state of each resource or function, and whether that is the form which takes Outputs.
    parts: FxHashMap<(SymbolId, Side, bool), &'a Symbol>,
    shapes: RefCell<FxHashMap<Type, Option<Rc<Shape<'a>>>>>,
    answers: RefCell<Answers>,
    grafted: Option<&'a Grafted>,
    /// The names in third packages that would have told more, had those been read.
    pub lacked: RefCell<BTreeSet<Name>>,
}

/// Every way to write each symbol. The surface of generated code does not list those through its files.
fn paths<'a>(surface: &'a Surface, import_name: &str) -> FxHashMap<Name, &'a Symbol> {
    let is_unlisted = |symbol: &&Symbol| symbol.is_public() && surface.importable.is_empty();
    let through_file = surface.symbols.iter().filter(is_unlisted).map(|symbol| {
        let file = surface.within_root(&symbol.location.file);
        let module = file.split('.').next().unwrap_or(file).replace('/', ".");
        let module =
            module.strip_prefix(import_name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&module);
        let is_nested = surface.get(parent_path(&symbol.name)).is_some();
        (if is_nested { symbol.name.clone() } else { join(module, last_segment(&symbol.name)) }, symbol)
    });
    let incidental =
        surface.symbols.iter().flat_map(|it| it.incidental_names.iter().map(move |name| (name, it)));
    let public = surface.symbols.iter().filter(|symbol| symbol.is_public());
    let public = public.flat_map(|symbol| symbol.names().map(move |name| (name, symbol)));
    through_file.chain(incidental.chain(public).map(|(name, symbol)| (name.clone(), symbol))).collect()
}

impl Versions for Sdk<'_> {
    fn surface(&self, _: Version) -> &Surface {
        self.surface
    }

    fn is_generated(&self) -> bool {
        self.matching.is_generated()
    }

    fn has_standard_member(&self, class: &Type, member: &str) -> Option<bool> {
        self.frontend.inherits(class, member)
    }
}

impl<'a> Sdk<'a> {
    pub fn new(
        matching: &'a Matching<'a>,
        version: Version,
        changes: &'a Changes<'a>,
        frontend: &'static dyn Frontend,
        import_name: &'a str,
        grafted: Option<&'a Grafted>,
    ) -> Self {
        let surface = grafted.map_or(*matching.surfaces.get(version), |it| &it.surface);
        let mut paths = paths(surface, import_name);
        let foreign = grafted.into_iter().flat_map(|it| &it.paths);
        paths.extend(
            foreign.filter_map(|(path, id)| {
                Some((path.clone(), &surface.symbols[surface.position_by_id(*id)?]))
            }),
        );
        let parts = surface
            .symbols
            .iter()
            .filter(|it| it.twin().is_none_or(|twin| twin.form != TwinForm::Constructor));
        let parts =
            parts.filter_map(|part| Some(((part.owner()?.id?, part.side, part.twin().is_some()), part)));
        Self {
            matching,
            version,
            surface,
            rules: surface.rules,
            frontend,
            changes,
            is_generated: surface.is_generated(),
            import_name,
            holders: paths
                .keys()
                .chain(surface.importable.keys())
                .flat_map(|path| ancestors(path))
                .map(Name::from)
                .collect(),
            paths,
            parts: parts.collect(),
            shapes: RefCell::default(),
            answers: RefCell::default(),
            grafted,
            lacked: RefCell::default(),
        }
    }

    pub fn other_surface(&self) -> &'a Surface {
        self.matching.surfaces.get(self.version.other())
    }

    pub fn fits(&self, value: &Type, wanted: &Type) -> Fit {
        let question = Assignability::new(self.version, self.version, Side::Input, self).plainly();
        let fit = question.ask(value, wanted, None, &mut self.answers.borrow_mut());
        if fit == Fit::Unknown {
            [value, wanted].into_iter().flat_map(|ty| self.open(ty).0).for_each(|arm| self.lack_types(&arm));
        }
        fit
    }

    pub fn lack(&self, name: &str) {
        if self.frontend.is_from_dependency(name) {
            self.lacked.borrow_mut().insert(name.into());
        }
    }

    /// Whether it is of a third package that was not read.
    pub fn is_third(&self, ty: &Type) -> bool {
        ty.as_reference().is_none_or(|(it, _)| it.id.is_none() && self.frontend.is_from_dependency(&it.name))
    }

    /// Whether it may stand for more than can be seen.
    pub fn is_vague(&self, ty: &Type) -> bool {
        let is_plain = matches!(
            ty,
            Type::Primitive(_) | Type::Literal(..) | Type::List(_) | Type::Map(_) | Type::Tuple(_)
        );
        !is_plain
            && self.declared(ty).is_none()
            && self.shape(ty).is_none()
            && ty.as_named().is_none_or(|(name, _)| self.surface.enum_around(name).is_none())
    }

    pub fn lack_types(&self, ty: &Type) {
        ty.references().into_iter().filter(|it| it.id.is_none()).for_each(|it| self.lack(&it.name));
    }

    /// Whether it mentions something of the upgraded package itself.
    pub fn is_of_upgrade(&self, typed: &Typed) -> bool {
        let declared = typed.ty.references().into_iter().filter(|it| it.id.is_some()).map(|it| &it.name);
        declared.chain(&typed.names).any(|name| !name.starts_with(MARK))
    }

    /// The path of a third package's module, if that package was read.
    pub fn third_module(&self, specifier: &str) -> Option<Name> {
        self.grafted?.imports.iter().find_map(|(import, (prefix, _))| {
            let paths = spellings(after(specifier, import)?).map(|path| join(prefix, &path));
            paths
                .into_iter()
                .find(|path| self.holds_names(path) || self.surface.importable.contains_key(path))
        })
    }

    pub fn symbol(&self, path: &str) -> Option<&'a Symbol> {
        self.paths.get(path).copied()
    }

    pub fn in_old_version(&self, path: &str) -> Option<&'a Symbol> {
        self.matching.reached_by(Version::Old, path)
    }

    /// Whether it is a module or a namespace.
    pub fn holds_names(&self, path: &str) -> bool {
        path.is_empty() || self.holders.contains(path)
    }

    /// Whether a star import of its module gives this, or did before the upgrade.
    pub fn is_starred(&self, path: &str) -> bool {
        let was_public = self.in_old_version(path).is_some_and(Symbol::is_public);
        was_public
            || self.symbol(path).is_some_and(Symbol::is_public)
            || (self.is_generated && self.holds_names(path))
    }

    /// The inputs or state of a resource or function, or of one's twin.
    pub fn part(&self, owner: &'a Symbol, side: Side) -> Option<&'a Symbol> {
        let main = self.main_form(owner).id;
        [owner.twin().is_some(), false]
            .iter()
            .find_map(|&is_twin| self.parts.get(&(main, side, is_twin)).copied())
    }

    pub fn main_form(&self, symbol: &'a Symbol) -> &'a Symbol {
        symbol.twin().and_then(|twin| self.surface.referent(&twin.of)).unwrap_or(symbol)
    }

    /// The names under which findings tell of a symbol, which are mostly its old ones.
    pub fn names(&self, symbol: &Symbol) -> Vec<Name> {
        let earlier = (self.version == Version::New)
            .then(|| self.matching.counterpart(Version::New, &symbol.reference()));
        let both = earlier.flatten().into_iter().chain([symbol]);
        let names =
            both.flat_map(|symbol| [&symbol.name].into_iter().chain(symbol.twin().map(|twin| &twin.of.name)));
        let mut names: Vec<Name> = names.map(|name| display_name(name).into()).collect();
        names.dedup();
        names
    }

    /// The same for the members of one arm of a type.
    pub fn holders(&self, of: &Typed, arm: &Type, shape: &Shape) -> Vec<Name> {
        let declared = |ty| self.surface.declaration(ty).map(|(symbol, _)| symbol);
        let lineage = [arm].into_iter().chain(&shape.ancestors).filter_map(declared);
        let mut names: Vec<_> = lineage.flat_map(|symbol| self.names(symbol)).collect();
        if declared(arm).is_none_or(Symbol::is_inlined) {
            names.extend(of.names.iter().cloned());
            names.extend(of.ty.arms().iter().filter_map(declared).flat_map(|alias| self.names(alias)));
        }
        names
    }

    pub fn shape(&self, ty: &Type) -> Option<Rc<Shape<'a>>> {
        let mut known = self.shapes.borrow_mut();
        if let Some(shape) = known.get(ty) {
            return shape.clone();
        }
        let shape = self.surface.whole_shape(ty).map(Rc::new);
        match &shape {
            Some(shape) => shape.unknown_bases.iter().for_each(|base| self.lack_types(base)),
            None => ty
                .as_reference()
                .filter(|(it, _)| it.id.is_none())
                .into_iter()
                .for_each(|(it, _)| self.lack(&it.name)),
        }
        known.entry(ty.clone()).or_insert(shape).clone()
    }

    /// Pulumi's Python takes wire names as keys too.
    pub fn member<'m>(&self, members: &'m [Member], key: &str) -> Option<&'m Member> {
        let is_on_the_wire = |member: &&Member| {
            member.keyword() == key || (self.is_generated && member.wire_name.as_deref() == Some(key))
        };
        members.iter().find(|member| member.name == key).or_else(|| members.iter().find(is_on_the_wire))
    }

    /// The arms of a type once its aliases are opened, and the findings that those aliases changed.
    pub fn open(&self, ty: &Type) -> (Vec<Type>, Vec<Row<'a>>) {
        let (mut pending, mut arms, mut rows) = (ty.arms().to_vec(), Vec::new(), Vec::new());
        let mut steps = 0..MOST_ALIASES;
        while let Some(arm) = pending.pop() {
            let symbol = self.surface.declaration(&arm).map(|(symbol, _)| symbol);
            let is_opened = symbol.is_none_or(|symbol| !symbol.has_members() && symbol.kind() != Kind::Enum);
            match (is_opened && steps.next().is_some()).then(|| self.surface.expand_once(&arm)).flatten() {
                Some(meaning) => {
                    let own = symbol.map(|symbol| self.changes.rows_of(&self.names(symbol), None));
                    rows.extend(own.into_iter().flatten().filter(|(_, change)| effects(change).is_retyped));
                    pending.extend(meaning.arms().iter().cloned());
                }
                None => arms.push(arm),
            }
        }
        arms.reverse();
        (arms, rows)
    }

    /// The breaks that some value which is passed as this type could meet, each with whether it is of the type itself
    /// and not of one within it.
    pub fn reachable(&self, wanted: &Typed) -> Vec<(usize, bool)> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let (mut names, mut level, mut is_near) = (wanted.names.clone(), wanted.ty.references(), true);
        while !(level.is_empty() && names.is_empty()) {
            // Programs make these by a call of their own, which is checked where it stands.
            let is_made =
                |it: &Symbol| it.kind() == Kind::Class || (it.kind() == Kind::Resource && it.is_principal());
            for symbol in std::mem::take(&mut level).into_iter().filter_map(|it| self.surface.referent(it)) {
                if !is_made(symbol) && seen.insert(symbol.id) {
                    names.extend(self.names(symbol));
                    level.extend(symbol.types().flat_map(Type::references));
                }
            }
            let rows = names.drain(..).flat_map(|name| self.changes.rows(&[name]));
            let rows = rows.filter(|(finding, change)| {
                effects(change).may_reject_input && self.changes.is_breaking(*finding)
            });
            found.extend(rows.map(|(finding, _)| (finding, is_near)));
            // One that is further in only makes the line count as not followed.
            if found.iter().any(|(_, is_near)| !is_near) {
                break;
            }
            is_near = false;
        }
        found
    }
}
