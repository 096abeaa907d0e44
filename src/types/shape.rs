//! Takes a type, and gives its [`Shape`]: all the members that its values have, wherever they are declared.

use rustc_hash::FxHashSet;

use super::budget;
use super::operators::key_name;
use super::standard::{GLOBAL, OBJECT};
use crate::model::{
    CONSTRUCT, Holes, Item, Kind, Location, Marks, Member, Name, Operator, Passing, STRING_INDEX, Surface,
    Symbol, Traits, Type,
};

/// The text of the opaque type that stands for whichever class a member is found on.
pub(crate) const SELF: &str = "Self";
const PROTOTYPE: &str = "prototype";
const DEEPEST: usize = 48;
/// Bases may be mentioned along exponentially many ways.
const MOST_STEPS: usize = 2000;

pub(crate) fn is_self(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(text) if text == SELF)
}

#[derive(Clone, Default)]
pub(crate) struct Shape<'a> {
    /// Sorted by name.
    pub members: Vec<Member>,
    /// For each of `members`.
    pub origins: Vec<Origin<'a>>,
    /// The types of this package that it inherits from, at any distance.
    pub ancestors: Vec<Type>,
    /// What else it inherits from, with members that are not known.
    pub unknown_bases: Vec<Type>,
    /// Whether it has left out or changed some of what it inherits, as `Partial` does.
    pub is_derived: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    /// `None` for a field of an object type.
    pub declared_in: Option<&'a Symbol>,
    /// The nearest public type through which it is inherited.
    pub via: Option<&'a Symbol>,
}

impl<'a> Shape<'a> {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.members.binary_search_by(|member| member.name.as_str().cmp(name)).ok()
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.position(name).map(|position| &self.members[position])
    }

    pub fn origin(&self, name: &str) -> Origin<'a> {
        self.position(name).map(|position| self.origins[position]).unwrap_or_default()
    }

    pub fn location(&self, member: &Member) -> Option<Location> {
        let file = self.origin(&member.name).declared_in?.location.file.clone();
        Some(Location { file, line: member.line })
    }

    pub fn inherits_from(&self, base: &Symbol) -> bool {
        self.ancestors.iter().filter_map(Type::as_reference).any(|(ancestor, _)| ancestor.id == Some(base.id))
    }

    fn of(members: impl IntoIterator<Item = Member>, declared_in: Option<&'a Symbol>) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        Self { origins: vec![Origin { declared_in, via: None }; members.len()], members, ..Self::default() }
    }

    fn take_members(&mut self) -> impl Iterator<Item = (Member, Origin<'a>)> + use<'a> {
        std::mem::take(&mut self.members).into_iter().zip(std::mem::take(&mut self.origins))
    }

    /// The members of a constructor, as a class that extends it has them.
    fn into_statics(mut self) -> Self {
        self.retain(|member| member.name != PROTOTYPE);
        self.members.iter_mut().for_each(|member| member.traits |= Traits::STATIC);
        Self { ancestors: Vec::new(), origins: vec![Origin::default(); self.members.len()], ..self }
    }

    /// The members of a base, as a class with a generated constructor has them.
    fn give_way_to_generated(&mut self, constructor: &str) {
        self.retain(|member| member.name != constructor);
        let is_plain = |class: &Symbol| !class.is_record() && !class.marks().contains(Marks::DECORATED);
        for (member, origin) in self.members.iter_mut().zip(&self.origins) {
            if origin.declared_in.is_some_and(is_plain) {
                member.traits -= Traits::FIELD;
            }
        }
    }

    fn retain(&mut self, wanted: impl Fn(&Member) -> bool) {
        (self.members, self.origins) = self.take_members().filter(|(member, _)| wanted(member)).unzip();
    }

    /// In an intersection, a member that both have has both types, or the overloads of both. Otherwise the one already there stays,
    /// unless `other` overrides it.
    fn absorb(&mut self, mut other: Self, intersects: bool) {
        let mut all: Vec<_> = self.take_members().chain(other.take_members()).collect();
        all.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        all.dedup_by(|(member, origin), (kept, kept_origin)| {
            if member.name != kept.name {
                return false;
            }
            if intersects {
                if !kept.ty.update(|overloads| overloads.add_overloads(&member.ty)) {
                    kept.ty = Type::intersection([Type::clone(&kept.ty), Type::clone(&member.ty)]).into();
                }
                (kept.required, kept_origin.via) = (kept.required.max(member.required), None);
            } else if (is_only_assigned(kept) && !is_only_assigned(member))
                || kept_origin.declared_in.zip(origin.declared_in).is_some_and(|(first, second)| {
                    first.id != second.id && self.inherits_from(first) && other.inherits_from(first)
                })
            {
                (*kept, *kept_origin) = (member.clone(), *origin);
            }
            true
        });
        (self.members, self.origins) = all.into_iter().unzip();
        self.is_derived |= other.is_derived;
        for (own, further) in
            [(&mut self.ancestors, other.ancestors), (&mut self.unknown_bases, other.unknown_bases)]
        {
            own.extend(further);
            own.sort();
            own.dedup();
        }
    }
}

/// `self.size = 1` does not declare again what a base has declared.
fn is_only_assigned(member: &Member) -> bool {
    member.traits.contains(Traits::ON_INSTANCES) && *member.ty == Type::Unstated
}

impl Surface {
    /// `None` for a type that has no members of its own to speak of, or that is not known.
    pub fn shape(&self, ty: &Type) -> Option<Shape<'_>> {
        self.flattened(ty, false)
    }

    /// The same, with the members of the language's own types in place of their names.
    pub fn whole_shape(&self, ty: &Type) -> Option<Shape<'_>> {
        self.flattened(ty, true)
    }

    /// A class and those of the package that it inherits from, the nearest first.
    pub fn lineage<'s>(&'s self, class: &'s Symbol) -> Vec<&'s Symbol> {
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![class]);
        while let Some(class) = pending.pop().filter(|_| found.len() < MOST_STEPS) {
            if seen.insert(class.id) {
                found.push(class);
                pending.extend(
                    class
                        .bases()
                        .iter()
                        .rev()
                        .filter_map(|base| Some(self.unaliased(self.declaration(base)?.0))),
                );
            }
        }
        found
    }

    pub fn has_mark(&self, class: &Symbol, mark: Marks) -> bool {
        self.lineage(class).iter().any(|class| class.marks().contains(mark))
    }

    /// The fields that a record's constructor takes by position, in order. Those of its bases come first.
    pub fn positional(&self, record: &Symbol) -> Vec<Name> {
        let mut seen = FxHashSet::default();
        let names = self.lineage(record).into_iter().rev().flat_map(Symbol::positional);
        names.filter(|name| seen.insert(*name)).cloned().collect()
    }

    /// The plain tuple that a named one also is.
    pub fn as_tuple(&self, ty: &Type) -> Option<Type> {
        let (record, _) = self.declaration(ty).filter(|(class, _)| self.has_mark(class, Marks::TUPLE))?;
        let (shape, names) = (self.shape(ty)?, self.positional(record));
        names
            .iter()
            .map(|name| Some(Type::clone(&shape.member(name)?.ty)))
            .collect::<Option<_>>()
            .map(Type::Tuple)
    }

    /// A member that every object has.
    pub fn member_of_object(&self, name: &str) -> Option<&'static Member> {
        self.builtin(&Type::Named(OBJECT.into()))?.0.member(name)
    }

    /// What `new` takes for one of the language's own classes.
    pub fn standard_constructor(&self, class: &Type) -> Option<Type> {
        let maker = Type::Named((class.as_named()?.0.clone() + "Constructor").into());
        Some(without_results(&self.builtin(&maker)?.0.member(CONSTRUCT)?.ty))
    }

    fn flattened(&self, ty: &Type, opens_builtins: bool) -> Option<Shape<'_>> {
        let mut shape = Flattening { surface: self, steps: MOST_STEPS, opens_builtins }.shape(ty, DEEPEST)?;
        for member in shape.members.iter_mut().filter(|member| member.ty.has(Holes::OPAQUE)) {
            let mut fill = |part: &mut Type| is_self(part).then(|| *part = ty.clone()).is_some();
            member.ty.update(|own| own.rewrite_holes(Holes::OPAQUE, &mut fill));
        }
        Some(shape)
    }
}

/// A construct signature as a class declares it.
pub(crate) fn without_results(construct: &Type) -> Type {
    let mut constructor = construct.clone();
    if let Type::Function(overloads) = &mut constructor {
        overloads.iter_mut().for_each(|overload| overload.returns = Type::Unstated);
    }
    constructor
}

/// A generic construct signature as a class that extends it with these arguments has it.
fn with_arguments(construct: &Type, arguments: &[Type]) -> Type {
    let Type::Function(overloads) = construct else { return construct.clone() };
    let applied = overloads.iter().cloned().map(|mut overload| {
        for (at, own) in std::mem::take(&mut overload.type_parameters).iter().enumerate().rev() {
            let argument = arguments.get(at).unwrap_or(own.usual());
            overload.types_mut().for_each(|ty| {
                ty.rewrite_in_place(&mut |part| if part.is_variable(own) { argument.clone() } else { part })
            });
        }
        overload
    });
    Type::Function(applied.collect())
}

fn takes_only_rest(constructor: &Type) -> bool {
    matches!(constructor, Type::Function(overloads)
        if overloads.iter().all(|own| matches!(&own.parameters[..], [only] if only.passing == Passing::Rest)))
}

struct Flattening<'a> {
    surface: &'a Surface,
    steps: usize,
    opens_builtins: bool,
}

impl<'a> Flattening<'a> {
    fn shape(&mut self, ty: &Type, depth: usize) -> Option<Shape<'a>> {
        let depth = depth.checked_sub(1)?;
        self.steps = self.steps.checked_sub(1).filter(|_| budget::spend(1))?;
        let lone = |name, ty: &Type, required| {
            Shape::of([Member { required: Some(required), ..Member::new(name, ty.clone(), 0) }], None)
        };
        let declared =
            self.surface.declaration(ty).or_else(|| self.surface.builtin(ty).filter(|_| self.opens_builtins));
        match (ty, declared) {
            (Type::Object(fields), _) => Some(Shape::of(fields.iter().cloned().map(Member::from), None)),
            (Type::Function(_), _) => Some(lone(self.surface.rules.classes.call, ty, true)),
            (Type::Map(value), _) if self.surface.rules.types.keys_are_members => {
                Some(lone(STRING_INDEX, value, false))
            }
            (Type::Intersection(parts), _) => {
                let mut shape = Shape::default();
                parts.iter().for_each(|part| shape.absorb(self.base(part, depth), true));
                Some(shape)
                    .filter(|shape| shape.unknown_bases.len() < parts.len() || !shape.members.is_empty())
            }
            (_, Some((symbol, arguments))) if symbol.has_members() => {
                let mut shape = Shape::of(symbol.members().iter().cloned(), Some(symbol));
                budget::spend(shape.members.len());
                let fill = symbol.filler(arguments);
                for member in shape.members.iter_mut().filter(|_| !symbol.type_parameters().is_empty()) {
                    if let Some(filled) = fill(&member.ty) {
                        member.ty = filled.into();
                    }
                    budget::spend(member.ty.size());
                }
                for base in symbol.bases() {
                    let mut inherited = self.base(&symbol.instance(base, arguments), depth);
                    if symbol.marks().contains(Marks::GENERATED) {
                        inherited.give_way_to_generated(self.surface.constructor_name());
                    }
                    shape.absorb(inherited, false);
                }
                Some(shape)
            }
            (_, Some((Symbol { item: Item::Enum(_), .. }, _))) => None,
            _ => self.utility(ty, depth).or_else(|| self.shape(&self.surface.expand_once(ty)?, depth)),
        }
    }

    /// What is inherited from a type.
    fn base(&mut self, ty: &Type, depth: usize) -> Shape<'a> {
        if let Some((constant, arguments)) = self.surface.declaration(ty)
            && let Item::Constant(maker) = &constant.item
            && let Some(shape) = self.instances(maker, arguments, depth)
        {
            return shape;
        }
        let Some(mut shape) = self.shape(ty, depth) else {
            let is_alias =
                self.surface.declaration(ty).is_some_and(|(symbol, _)| symbol.kind() == Kind::Alias);
            let unknown = is_alias.then(|| self.surface.expand_once(ty)).flatten();
            return Shape { unknown_bases: vec![unknown.unwrap_or_else(|| ty.clone())], ..Shape::default() };
        };
        let declared = self.surface.declaration(ty).filter(|(symbol, _)| symbol.kind() != Kind::Constant);
        let Some((symbol, _)) = declared else { return shape };
        shape.ancestors.push(ty.clone());
        if symbol.is_public() {
            shape.origins.iter_mut().for_each(|origin| origin.via = Some(symbol));
        }
        shape
    }

    /// What a class inherits from a value that can be constructed. The `arguments` go to the class that is behind it.
    fn instances(&mut self, maker: &Type, arguments: &[Type], depth: usize) -> Option<Shape<'a>> {
        let depth = depth.checked_sub(1)?;
        self.steps = self.steps.checked_sub(1)?;
        let constructor = self.surface.constructor_name();
        let class = maker.operand_of(&Operator::TypeOf).and_then(|named| self.surface.declaration(named));
        if let Some((class, _)) = class.filter(|(class, _)| class.is_class()) {
            return Some(self.base(&Type::generic(class.reference(), arguments.iter().cloned()), depth));
        }
        if let Type::Intersection(parts) = maker {
            let mut shapes: Vec<_> = parts.iter().map(|part| self.mixed_in(part, arguments, depth)).collect();
            // A mixin's constructor takes anything, and passes it on to the other's.
            let is_mixin =
                |shape: &Shape| shape.member(constructor).is_some_and(|own| takes_only_rest(&own.ty));
            shapes.sort_by_key(is_mixin);
            return shapes.into_iter().reduce(|mut whole, mut further| {
                further.retain(|member| member.name != constructor);
                whole.absorb(further, true);
                whole
            });
        }
        if let Some(meaning) = self.surface.expand_once(maker) {
            return self.instances(&meaning, arguments, depth);
        }
        let mut statics = self.shape(maker, depth)?;
        let construct = with_arguments(&statics.member(CONSTRUCT)?.ty, arguments);
        let Type::Function(overloads) = &construct else { return None };
        let mut shape = self.base(&overloads.first()?.returns, depth);
        shape.retain(|member| member.name != constructor);
        shape.absorb(Shape::of([Member::new(constructor, without_results(&construct), 0)], None), false);
        statics.retain(|member| member.name != CONSTRUCT);
        shape.absorb(statics.into_statics(), false);
        Some(shape)
    }

    /// The same for one part of an intersection, which may only add static members.
    fn mixed_in(&mut self, part: &Type, arguments: &[Type], depth: usize) -> Shape<'a> {
        self.instances(part, arguments, depth).unwrap_or_else(|| self.base(part, depth).into_statics())
    }

    fn utility(&mut self, ty: &Type, depth: usize) -> Option<Shape<'a>> {
        let (name, arguments) = ty.as_named()?;
        let surface = self.surface;
        let keys = |keys: &Type| surface.values(keys).iter().map(key_name).collect::<Option<Vec<_>>>();
        let utility = name.strip_prefix(GLOBAL)?;
        let mut shape = match (utility, arguments) {
            ("Record", [key, value]) => {
                let mut keys = keys(key)?;
                keys.sort();
                let member = |name: Name| Member {
                    required: Some(!name.starts_with('[')),
                    ..Member::new(name, value.clone(), 0)
                };
                return Some(Shape::of(keys.into_iter().map(member), None));
            }
            ("Partial" | "Required" | "Readonly", [object]) | ("Pick" | "Omit", [object, _]) => {
                self.base(object, depth)
            }
            _ => return None,
        };
        shape.retain(|member| surface.is_of_values(member));
        shape.is_derived |= !matches!(utility, "Readonly" | "Required");
        // What is unknown stays so, under the same operation.
        for base in &mut shape.unknown_bases {
            *base =
                Type::generic(name.clone(), [base.clone()].into_iter().chain(arguments[1..].iter().cloned()));
        }
        match utility {
            "Pick" | "Omit" => {
                let keys: FxHashSet<_> = keys(&arguments[1])?.into_iter().collect();
                shape.retain(|member| keys.contains(&member.name) == (utility == "Pick"));
            }
            "Readonly" => shape.members.iter_mut().for_each(|member| member.traits |= Traits::READ_ONLY),
            _ => {
                for member in &mut shape.members {
                    if member.name == STRING_INDEX && utility == "Partial" {
                        member.ty = Type::union([Type::clone(&member.ty), Type::UNDEFINED]).into();
                    }
                    member.required = Some(utility == "Required");
                }
            }
        }
        Some(shape).filter(|shape| !shape.members.is_empty() || shape.unknown_bases.is_empty())
    }
}
