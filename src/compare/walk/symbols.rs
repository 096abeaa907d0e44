//! The top of the walk. It takes two versions of a symbol, which may be of different kinds, and picks the way down.

use super::state::{Walk, WithinSymbol};
use crate::compare::change::{Change, ChangeKind, Contrast};
use crate::compare::checks::member::deprecated;
use crate::compare::matching::Evidence;
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::model::{Both, Kind, Member, Side, Symbol, Type, display_name};

impl<'a> Walk<'a> {
    /// Adds to `changes`, which are those to its names, all else that differs.
    pub fn symbols(
        &mut self,
        site: &Site,
        declared: Both<&'a Symbol>,
        evidence: Evidence,
        mut changes: Vec<Change>,
    ) -> Vec<Change> {
        self.within_symbol = WithinSymbol::default();
        if declared.all(|symbol| symbol.kind().is_ordinary()) {
            self.note_docs(declared);
            changes.extend(deprecated(site, declared.map(|symbol| &symbol.deprecated)));
            if !self.matching.is_untouched(declared) {
                changes.extend(self.ordinary_symbols(site, declared));
            }
            return changes;
        }
        if declared.any(|symbol| symbol.kind() == Kind::Function) {
            let contrast = Contrast::CallsProvider(declared.map(|symbol| symbol.kind().is_pulumi()));
            changes.push(site.change(ChangeKind::Retyped { retype: Retype::UNKNOWN, contrast }));
            return changes;
        }
        let symbols = self.unaliased(declared);
        if (symbols.old.kind() == Kind::Alias) != (symbols.new.kind() == Kind::Alias) {
            let types = symbols.map(|symbol| {
                let aliased = symbol.value().filter(|_| symbol.kind() == Kind::Alias);
                aliased.cloned().unwrap_or_else(|| Type::Named(symbol.reference()))
            });
            changes.extend(self.retype_generated(&site.clone().on(symbols.old.side), types.as_ref()));
            return changes;
        }
        self.provider_symbols(site, symbols, evidence, changes)
    }

    /// A declaration that became an alias of another is compared with that other.
    fn unaliased(&self, Both { old, new }: Both<&'a Symbol>) -> Both<&'a Symbol> {
        Both { old: self.surfaces.old.unaliased(old), new: self.surfaces.new.unaliased(new) }
    }

    /// Classes, interfaces, functions, aliases and constants.
    fn ordinary_symbols(&mut self, site: &Site, declared: Both<&'a Symbol>) -> Vec<Change> {
        let targets = self.unaliased(declared);
        let are_aliases = declared.old.kind() == declared.new.kind() && !declared.old.has_members();
        let symbols = if are_aliases || targets.any(|target| !target.kind().is_ordinary()) {
            declared
        } else {
            targets
        };
        let side = match declared.old.side {
            _ if symbols.old.is_value() => Side::Output,
            Side::None => Side::Both,
            side => side,
        };
        let site =
            &Site { locations: symbols.map(|symbol| symbol.location.clone()), ..site.clone().on(side) };
        let mut changes = self.type_parameters(site, symbols.map(Symbol::type_parameters));
        let types = symbols.map(|symbol| symbol.value().cloned().unwrap_or_else(|| symbol.as_type()));
        if symbols.old.is_value() != symbols.new.is_value() {
            changes.extend(self.value_against_type(site, symbols, types.as_ref()));
            return changes;
        }
        let shapes = || {
            Some(Both {
                old: self.surfaces.old.shape(&types.old)?,
                new: self.surfaces.new.shape(&types.new)?,
            })
        };
        changes.extend(match symbols.any(Symbol::has_members).then(shapes).flatten() {
            Some(shapes) => self.shapes(site, shapes.as_ref(), Some(symbols)),
            None => self.types(site, types.as_ref()),
        });
        changes
    }

    /// A class may stand in for a function, and a value without a type for anything.
    fn value_against_type(&mut self, site: &Site, symbols: Both<&Symbol>, types: Both<&Type>) -> Vec<Change> {
        if types.any(|ty| *ty == Type::Unstated) {
            return Vec::new();
        }
        let is_callable = symbols.new.kind() == Kind::Class && self.rules.classes.are_callable;
        let shape = self.surfaces.new.shape(types.new).filter(|_| is_callable);
        if let Some(constructor) = shape.and_then(|shape| self.constructor(symbols.new, &shape)) {
            return self.types(site, Both { old: types.old, new: &constructor.ty });
        }
        let kinds = symbols.map(Symbol::kind);
        let is_sure = kinds.all(|kind| !matches!(kind, Kind::Constant | Kind::Alias))
            || (self.rules.types.values_are_named_apart && kinds.new == Kind::Interface);
        let retype = if is_sure { Retype::UNRELATED } else { Retype::UNKNOWN };
        vec![site.change(ChangeKind::Retyped { retype, contrast: Contrast::Kinds(kinds) })]
    }

    pub(super) fn note_docs(&mut self, Both { old, new }: Both<&'a Symbol>) {
        let is_redocumented = |(at, member): (usize, &Member)| {
            let in_place = new.members().get(at).filter(|other| other.name == member.name);
            in_place
                .or_else(|| new.member(&member.name))
                .is_some_and(|other| other.docs.digest != member.docs.digest)
        };
        if old.docs.digest != new.docs.digest || old.members().iter().enumerate().any(is_redocumented) {
            self.redocumented.insert(display_name(new.principal_name()));
        }
    }
}
