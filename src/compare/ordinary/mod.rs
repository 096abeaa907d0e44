//! Compares classes, interfaces, functions, aliases and constants by what programs can write.
//!
//! Inherited members count as a type's own, and a type without a public name is compared where it is
//! used: a key of an inline options type is the member `retries` of `Client.get.options`.

mod bases;
mod members;
mod overloads;
mod parameters;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, ChangeKind};
use super::drafts::{deprecation, draft, typed};
use super::matching::{Matching, unpacks};
use super::relation::{Relation, Retype, own_arms, relate};
use crate::model::{Both, Kind, Location, Name, Side, Surface, Symbol, Type, Version, display_name, join};
use crate::types::{Shape, standard};

/// How far inline and private types are followed before they are compared as wholes.
const DEEPEST: usize = 8;
/// The same for one symbol in all, as overloads multiply the ways at each level.
const MOST_DESCENTS: usize = 100_000;

pub(super) fn changes<'a>(
    symbols: Both<&'a Symbol>,
    surfaces: Both<&'a Surface>,
    matching: &'a Matching<'a>,
) -> Vec<Change> {
    let mut changes: Vec<_> =
        deprecation(symbols.old.deprecated.as_deref(), symbols.new.deprecated.as_deref())
            .into_iter()
            .collect();
    if !matching.is_untouched(symbols) {
        let mut comparer = Comparer {
            surfaces,
            matching,
            entered: FxHashSet::default(),
            descents: 0,
            shapes: FxHashMap::default(),
        };
        changes.extend(comparer.symbols(symbols));
    }
    changes
}

struct Comparer<'a> {
    surfaces: Both<&'a Surface>,
    matching: &'a Matching<'a>,
    /// The private types that were opened for the member at hand, each of which is told once.
    entered: FxHashSet<(Type, Type, Side)>,
    descents: usize,
    shapes: FxHashMap<(Version, &'a str), Rc<Shape<'a>>>,
}

/// What is being compared.
#[derive(Clone)]
struct Spot {
    symbol: Name,
    member: Option<(Name, &'static str)>,
    side: Side,
    locations: Both<Location>,
    depth: usize,
    /// Whether it may be `undefined` in both versions, whatever its types say.
    is_optional: bool,
}

impl Spot {
    /// Where the members or parameters of what is here belong.
    fn inner(&self, name: &str, noun: &'static str, side: Side) -> Self {
        let symbol = join(&self.symbol, self.member.as_ref().map_or("", |(member, _)| member));
        Self {
            symbol,
            member: Some((name.into(), noun)),
            side,
            locations: self.locations.clone(),
            depth: self.depth + 1,
            is_optional: false,
        }
    }

    fn on(&self, side: Side) -> Self {
        Self { side, ..self.clone() }
    }

    fn tie(&self, change: Change) -> Change {
        let version = if change.what == ChangeKind::Removed { Version::Old } else { Version::New };
        let (member, member_noun) = self.member.clone().unzip();
        Change {
            symbol: Some(self.symbol.clone()),
            member,
            member_noun,
            side: self.side,
            judged_as: if change.judged_as == Side::None { self.side } else { change.judged_as },
            location: Some((version, self.locations.get(version).clone())),
            ..change
        }
    }

    fn typed(&self, what: ChangeKind, types: Both<&Type>) -> Change {
        self.tie(typed(what, Some(types.old), Some(types.new)))
    }
}

impl<'a> Comparer<'a> {
    fn symbols(&mut self, declared: Both<&'a Symbol>) -> Vec<Change> {
        // A declaration that became an alias of another is compared with that other.
        let targets = Both {
            old: self.surfaces.old.unaliased(declared.old),
            new: self.surfaces.new.unaliased(declared.new),
        };
        let are_aliases = declared.old.kind() == declared.new.kind() && !declared.old.has_members();
        let are_ordinary = targets.old.kind().is_ordinary() && targets.new.kind().is_ordinary();
        let symbols = if are_aliases || !are_ordinary { declared } else { targets };
        let is_value = symbols.map(|symbol| matches!(symbol.kind(), Kind::Function | Kind::Constant));
        let spot = Spot {
            symbol: display_name(&declared.old.name).into(),
            member: None,
            side: if is_value.old {
                Side::Output
            } else {
                Some(declared.old.side).filter(|&side| side != Side::None).unwrap_or(Side::Both)
            },
            locations: symbols.map(|symbol| symbol.location.clone()),
            depth: 0,
            is_optional: false,
        };
        let mut changes = self.type_parameters(&spot, symbols.map(|symbol| &*symbol.type_parameters()));
        let types = symbols.map(|symbol| symbol.value().cloned().unwrap_or_else(|| symbol.as_type()));
        if is_value.old != is_value.new {
            changes.extend(self.value_against_type(&spot, symbols, types));
            return changes;
        }
        let shapes = (symbols.old.has_members() || symbols.new.has_members())
            .then(|| self.surfaces.old.shape(&types.old).zip(self.surfaces.new.shape(&types.new)));
        changes.extend(match shapes.flatten() {
            Some((old, new)) => self.members(&spot, Both { old: &old, new: &new }, Some(symbols)),
            None => self.types(&spot, types.as_ref()),
        });
        changes
    }

    /// A class can stand in for a function, and a value without a type for anything.
    fn value_against_type(&mut self, spot: &Spot, symbols: Both<&Symbol>, types: Both<Type>) -> Vec<Change> {
        if types.old == Type::Unstated || types.new == Type::Unstated {
            return Vec::new();
        }
        let is_callable = symbols.new.kind() == Kind::Class && self.surfaces.new.rules.classes.are_callable;
        let constructor = self
            .surfaces
            .new
            .shape(&types.new)
            .filter(|_| is_callable)
            .and_then(|shape| self.constructor(symbols.new, &shape));
        if let Some(constructor) = constructor {
            return self.types(spot, Both { old: &types.old, new: &constructor.ty });
        }
        let is_sure = [symbols.old, symbols.new]
            .iter()
            .all(|symbol| !matches!(symbol.kind(), Kind::Constant | Kind::Alias))
            || (self.surfaces.new.rules.types.values_are_named_apart
                && symbols.new.kind() == Kind::Interface);
        let retype = if is_sure { Retype::UNRELATED } else { Retype::UNKNOWN };
        vec![
            spot.tie(
                draft(ChangeKind::Retyped(retype))
                    .between(Some(symbols.old.kind().noun()), Some(symbols.new.kind().noun())),
            ),
        ]
    }

    fn types(&mut self, spot: &Spot, types: Both<&Type>) -> Vec<Change> {
        if self.matching.is_unchanged(types.old, types.new) && !unpacks(types.old) {
            return Vec::new();
        }
        let opened = self.opened(types);
        let core = self.core(opened.clone());
        self.descents += 1;
        if spot.depth < DEEPEST && self.descents < MOST_DESCENTS {
            if let (Type::Function(old), Type::Function(new)) = (&core.old, &core.new)
                && matches!(spot.side, Side::Output | Side::Both)
            {
                // A private function type may return itself.
                if core.old != *types.old
                    && !self.entered.insert((core.old.clone(), core.new.clone(), spot.side))
                {
                    return Vec::new();
                }
                let mut changes = self.overloads(&spot.on(Side::Output), Both { old, new });
                if spot.side == Side::Both
                    && changes.iter().all(overloads::is_safe)
                    && let ([old], [new]) = (&**old, &**new)
                {
                    // Programs that write such a function themselves may break where callers do not. TypeScript
                    // lets the parameters of their methods be narrower.
                    let is_method = self.surfaces.old.rules.classes.method_parameters_are_bivariant
                        && spot.member.as_ref().is_some_and(|(_, noun)| *noun == "method");
                    let written = if is_method {
                        Both { old: &old.returns, new: &new.returns }
                    } else {
                        opened.as_ref()
                    };
                    let for_authors = self
                        .retype(&spot.on(Side::Input), written)
                        .filter(|change| !overloads::is_safe(change));
                    changes.extend(for_authors.map(|change| Change { is_of_result: is_method, ..change }));
                }
                return changes;
            }
            if let Some(shapes) = self.inline_shapes(core.as_ref()) {
                let is_first = self.entered.insert((core.old.clone(), core.new.clone(), spot.side));
                return if is_first { self.members(spot, shapes.as_ref(), None) } else { Vec::new() };
            }
        }
        self.retype(spot, opened.as_ref()).into_iter().collect()
    }

    /// With what private aliases stand for in their place.
    fn opened(&self, types: Both<&Type>) -> Both<Type> {
        fn open(surface: &Surface, ty: &Type, depth: usize) -> Type {
            Type::union(ty.arms().iter().map(|arm| {
                let is_private = surface
                    .declaration(arm)
                    .map_or(arm.as_opaque().is_some(), |(symbol, _)| symbol.is_inlined());
                let meaning = (is_private && depth > 0).then(|| surface.expand_once(arm)).flatten();
                meaning.map_or_else(|| arm.clone(), |meaning| open(surface, &meaning, depth - 1))
            }))
        }
        Both {
            old: open(self.surfaces.old, types.old, DEEPEST / 2),
            new: open(self.surfaces.new, types.new, DEEPEST / 2),
        }
    }

    /// The one part in which two types differ, below the arms and containers that they share.
    fn core(&self, mut types: Both<Type>) -> Both<Type> {
        for _ in 0..DEEPEST {
            let mut own = own_arms(types.as_ref());
            for old in types.old.arms().iter().filter(|arm| !self.matching.is_settled(arm)) {
                if let Some(new) = types.new.arm_like(old) {
                    own.old.push(old);
                    own.new.push(new);
                }
            }
            let ([old], [new]) = (&own.old[..], &own.new[..]) else { break };
            let is_container =
                |(name, arguments): (&Name, &[Type])| standard::is_known(name) && arguments.len() == 1;
            let inner = match (old, new) {
                (Type::List(old), Type::List(new)) | (Type::Map(old), Type::Map(new)) => {
                    Both { old: &**old, new: &**new }
                }
                _ => match (old.parts(), new.parts()) {
                    ([a, inner_old], [b, inner_new])
                        if a == b && old.as_named().is_some_and(is_container) =>
                    {
                        Both { old: inner_old, new: inner_new }
                    }
                    _ => return Both { old: (*old).clone(), new: (*new).clone() },
                },
            };
            types = self.opened(inner);
        }
        types
    }

    /// The shapes of two object types, if one of them has no name under which its changes are told.
    fn inline_shapes(&self, types: Both<&Type>) -> Option<Both<Shape<'a>>> {
        let declared =
            |version| self.surfaces.get(version).declaration(types.get(version)).map(|(symbol, _)| symbol);
        let declared = [Version::Old, Version::New].map(declared);
        let is_object = |ty: &Type| !matches!(ty, Type::Function(_) | Type::Map(_));
        let is_inline = declared.iter().any(|symbol| symbol.is_none_or(Symbol::is_inlined))
            && declared.iter().flatten().all(|symbol| matches!(symbol.kind(), Kind::Interface | Kind::Alias))
            && is_object(types.old)
            && is_object(types.new);
        let shape = |version| {
            self.surfaces.get(version).shape(types.get(version)).filter(|shape| !shape.members.is_empty())
        };
        let shapes =
            is_inline.then(|| Some(Both { old: shape(Version::Old)?, new: shape(Version::New)? }))??;
        (shapes.old.unknown_bases.len() == shapes.new.unknown_bases.len()).then_some(shapes)
    }

    /// A type that flows both ways is judged for each, and the way that it harms is the one that is told.
    fn retype(&self, spot: &Spot, types: Both<&Type>) -> Option<Change> {
        let sides = if spot.side == Side::Both {
            &[Side::Output, Side::Input][..]
        } else {
            std::slice::from_ref(&spot.side)
        };
        let whole = types.map(|ty| {
            Type::union([ty.clone()].into_iter().chain(spot.is_optional.then_some(Type::UNDEFINED)))
        });
        let verdicts =
            sides.iter().map(|&side| (side, relate(whole.as_ref(), side, self.surfaces, self.matching)));
        let (judged_as, retype) = verdicts
            .filter(|(_, retype)| retype.relation != Relation::Same)
            .max_by_key(|(side, retype)| (!retype.is_safe(*side), retype.relation != Relation::Unknown))?;
        Some(Change { judged_as, ..spot.typed(ChangeKind::Retyped(retype), types) })
    }
}
