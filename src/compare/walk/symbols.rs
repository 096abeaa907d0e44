//! The top of the walk. It takes two versions of a symbol, which may be of different kinds, and picks the way down.

use std::collections::BTreeSet;

use super::generics;
use super::overloads::is_safe;
use super::state::{Walk, WithinSymbol};
use crate::compare::change::{Change, ChangeKind, Contrast};
use crate::compare::checks::class;
use crate::compare::checks::member::deprecated;
use crate::compare::matching::Evidence;
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::model::{
    Both, Enum, Field, Item, Kind, Member, Primitive, Side, Symbol, Type, Version, display_name, join,
    last_segment, parent_path,
};
use crate::types::standard;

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
        if !self.matching.is_generated() && self.rules.types.values_are_named_apart {
            if let Some(lost) = class::now_value_only(site, declared, self.matching) {
                return [changes, vec![lost]].concat();
            }
            changes.extend(class::now_nominal(site, declared, self.matching));
        }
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
        if let Some(switch) = class::enum_or_class(site, declared, self.rules) {
            return [changes, vec![switch]].concat();
        }
        if let Some(found) = self.constant_objects(site, declared) {
            return [changes, found].concat();
        }
        let mut symbols = self.unaliased(declared);
        if symbols.old.kind() == Kind::Enum {
            symbols.new = self.surfaces.new.enum_beside(symbols.new).unwrap_or(symbols.new);
        }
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
        let is_alias_of_class = || {
            let aliased = symbols.old.value().and_then(|value| self.surfaces.old.declaration(value));
            aliased.is_some_and(|(class, _)| class.is_class())
        };
        let is_returned_class = symbols.new.kind() == Kind::Class && symbols.new.side == Side::Output;
        let side = match declared.old.side {
            _ if symbols.old.is_value() => Side::Output,
            // An alias of a class has become its subclass.
            _ if is_returned_class && is_alias_of_class() => Side::Output,
            Side::None => Side::Both,
            side => side,
        };
        let site =
            &Site { locations: symbols.map(|symbol| symbol.location.clone()), ..site.clone().on(side) };
        // What is passed on from another package has type parameters that are not known.
        let is_passed_on = |symbol: &Symbol| {
            symbol.type_parameters().is_empty()
                && matches!(symbol.value(), Some(Type::Named(foreign)) if foreign.id.is_none())
        };
        let mut changes = match symbols.any(is_passed_on) {
            true => Vec::new(),
            false => self.type_parameters(site, symbols.map(Symbol::type_parameters), &[]),
        };
        let arguments = generics::arguments(symbols);
        let are_listings = symbols.all(is_listing);
        let types = Both::from_fn(|version| {
            let (symbol, arguments) = (symbols.get(version), arguments.get(version));
            match symbol.value() {
                Some(value) if are_listings => Type::list(Type::union(value.parts().iter().cloned())),
                Some(value) if self.is_stamp(version, symbol) => widened_fields(value),
                Some(value) => symbol.instance(value, arguments),
                None => Type::generic(symbol.reference(), arguments.iter().cloned()),
            }
        });
        let types = Both { new: self.with_namespace(symbols.new, types.new, &types.old), old: types.old };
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
        // An alias of an object type is passed back as an interface is.
        let is_handle = symbols.old.is_passed_back && types.as_ref().all(|ty| matches!(ty, Type::Object(_)));
        changes.extend(match (symbols.any(Symbol::has_members) || is_handle).then(shapes).flatten() {
            Some(shapes) => self.shapes(site, shapes.as_ref(), Some(symbols)),
            None => self.types(site, types.as_ref()),
        });
        if symbols.old.is_inferred && !types.new.has_arm(&Type::NULL) {
            changes.retain(|change| symbols.new.is_inferred || !change.kind.is_widening());
        }
        // Swapping two type parameters retypes every member that mentions one.
        let parameters = symbols.map(Symbol::type_parameters);
        let names = parameters.map(|all| all.iter().map(|own| &own.name).collect::<Vec<_>>());
        let is_reordered =
            names.old != names.new && BTreeSet::from_iter(names.old) == BTreeSet::from_iter(names.new);
        if is_reordered && !changes.iter().all(is_safe) {
            return Vec::from_iter(class::arity(site, parameters, true, self.rules));
        }
        changes
    }

    /// The type of a function, with those members of the `old` type that the namespace of its name has.
    fn with_namespace(&self, function: &Symbol, ty: Type, old: &Type) -> Type {
        let shape = (function.kind() == Kind::Function).then(|| self.surfaces.old.shape(old)).flatten();
        let in_namespace = |member: &Member| {
            let mut names = function.names().chain(&function.incidental_names);
            let ty = names.find_map(|name| {
                self.matching.value_at(Version::New, &join(display_name(name), &member.name))
            })?;
            Some(Field { ty, ..Field::from(member.clone()) })
        };
        let members = shape
            .iter()
            .flat_map(|shape| &shape.members)
            .filter(|member| member.name != self.rules.classes.call);
        let fields: Vec<_> = members.filter_map(in_namespace).collect();
        if fields.is_empty() { ty } else { Type::intersection([ty, Type::Object(fields.into())]) }
    }

    /// Whether it is a constant of which no type is made, so that its values may change as a version does.
    fn is_stamp(&self, version: Version, symbol: &Symbol) -> bool {
        let is_constant =
            matches!(&symbol.item, Item::Constant(_) | Item::Enum(Enum { is_constant: true, .. }));
        is_constant
            && symbol.name == display_name(&symbol.name)
            && !self.matching.graphs.get(version).is_in_typeof(&symbol.name)
    }

    /// An object of literals is read as an enum. It is compared as a value where it is or becomes no more than that.
    fn constant_objects(&mut self, site: &Site, symbols: Both<&Symbol>) -> Option<Vec<Change>> {
        let is_stamp = Both::from_fn(|version| self.is_stamp(version, symbols.get(version))).any(|is| is);
        (!self.matching.is_generated() && (is_stamp || symbols.any(Symbol::is_value))).then_some(())?;
        let value = |version: Version| {
            let value = self.surfaces.get(version).value_named(display_name(&symbols.get(version).name))?;
            Some(if is_stamp { widened_fields(&value) } else { value })
        };
        let values = Both { old: value(Version::Old)?, new: value(Version::New)? };
        let mut site = site.clone().on(Side::Output);
        site.subject.kind = Kind::Constant;
        Some(self.types(&site, values.as_ref()))
    }

    /// For an old function or constant that no new symbol stands for. `None` unless its name still gives a value, as a
    /// static method or the key of an object does.
    pub fn value_in_other_form(&mut self, at: usize) -> Option<Vec<Change>> {
        let symbol = &self.surfaces.old.symbols[at];
        (symbol.is_public() && !self.matching.is_generated()).then_some(())?;
        let name = display_name(&symbol.name);
        if !self.rules.types.values_are_named_apart {
            // A class within a class may now be assigned there.
            let owner = self.matching.reached_by(Version::New, parent_path(name))?;
            owner.member(last_segment(name)).filter(|_| owner.is_class())?;
            let contrast = Contrast::Kinds(Both { old: symbol.kind(), new: Kind::Constant });
            let site = Site::of_symbol(self.matching, Version::Old, at, None);
            return Some(vec![site.change(ChangeKind::Retyped { retype: Retype::UNKNOWN, contrast })]);
        }
        // An object of literals is read as an enum, and stands beside a type of its name unless that is made from it.
        let old = &match symbol.kind() == Kind::Enum && symbol.name != name {
            true => self.surfaces.old.value_named(name)?,
            false => symbol.value().filter(|_| symbol.is_value())?.clone(),
        };
        // Every function and class has a prototype, whether or not it is declared.
        let owner = symbol.name.strip_suffix(".prototype");
        let owner = owner.and_then(|owner| self.matching.reached_by(Version::New, owner));
        if owner.is_some_and(|owner| matches!(owner.kind(), Kind::Class | Kind::Function)) {
            return Some(Vec::new());
        }
        let new = self.matching.value_at(Version::New, name)?;
        self.within_symbol = WithinSymbol::default();
        Some(self.types(
            &Site::of_symbol(self.matching, Version::Old, at, None).on(Side::Output),
            Both { old, new: &new },
        ))
    }

    /// A class may stand in for a function, and a value without a type for anything.
    fn value_against_type(&mut self, site: &Site, symbols: Both<&Symbol>, types: Both<&Type>) -> Vec<Change> {
        if types.any(|ty| *ty == Type::Unstated) {
            return Vec::new();
        }
        let is_callable = symbols.new.kind() == Kind::Class && self.rules.classes.are_callable;
        let shape = self.surfaces.new.shape(types.new).filter(|_| is_callable);
        if let Some(constructor) = shape.and_then(|shape| self.constructor(Version::New, symbols.new, &shape))
        {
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
                .is_some_and(|other| other.docs != member.docs && other.docs.digest() != member.docs.digest())
        };
        if old.docs.digest() != new.docs.digest() || old.members().iter().enumerate().any(is_redocumented) {
            self.redocumented.insert(display_name(new.principal_name()));
        }
    }
}

/// Whether it is a constant that lists texts. Programs go through those, and don't count on their number or places.
fn is_listing(symbol: &Symbol) -> bool {
    let is_text = |element: &Type| matches!(element, Type::Literal(Primitive::String, _));
    matches!(&symbol.item, Item::Constant(Type::Tuple(elements)) if !elements.is_empty() && elements.iter().all(is_text))
}

/// With the primitive of each literal that is the value of a key, or a number in a tuple.
fn widened_fields(ty: &Type) -> Type {
    // This is what `Object.freeze` gives.
    if let Some((name, [object])) = ty.as_reference().filter(|(name, _)| name.name == standard::READONLY) {
        return Type::generic(name.clone(), [widened_fields(object)]);
    }
    if let Type::Tuple(elements) = ty
        && elements
            .iter()
            .all(|element| matches!(element, Type::Literal(Primitive::Integer | Primitive::Number, _)))
    {
        return Type::Tuple(elements.iter().cloned().map(Type::widened).collect());
    }
    let Type::Object(fields) = ty else { return ty.clone() };
    Type::Object(
        fields
            .iter()
            .map(|field| Field { ty: widened_fields(&field.ty).widened(), ..field.clone() })
            .collect(),
    )
}
