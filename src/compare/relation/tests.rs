//! Holds the relation of types to its laws, on generated types.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::{
    Enum, Item, Language, Location, Member, Package, PulumiRole, Reference, Symbol, SymbolId,
};

const STRING: Type = Type::Primitive(Primitive::String);
const INTEGER: Type = Type::Primitive(Primitive::Integer);
const NUMBER: Type = Type::Primitive(Primitive::Number);

fn named(name: &str) -> Type {
    let id = (0..)
        .zip(["Chain", "Mode", "Rope", "Wire"])
        .find(|(_, own)| *own == name)
        .map(|(id, _)| SymbolId(id));
    Type::Named(Reference { name: name.into(), id })
}

/// An enum, two recursive types of one shape, and one with a further required member.
fn surface(language: Language) -> Surface {
    let symbol = |name: &str, side, members: Vec<(&str, Type, bool)>| {
        let member = |(name, ty, required)| Member { required: Some(required), ..Member::new(name, ty, 1) };
        let members = members.into_iter().map(member).collect();
        let item = match side {
            Side::Enum => Item::Enum(Enum { values: members, is_nominal: Some(false), is_constant: false }),
            _ => Item::pulumi(PulumiRole::Type, members),
        };
        Symbol::new(name, item, side, Location { file: "a".into(), line: 1 })
    };
    let mut symbols = vec![
        symbol("Chain", Side::Input, vec![("next", named("Chain"), false)]),
        symbol(
            "Mode",
            Side::Enum,
            vec![("A", Type::string_literal("a"), true), ("B", Type::string_literal("b"), true)],
        ),
        symbol("Rope", Side::Input, vec![("next", named("Rope"), false)]),
        symbol("Wire", Side::Input, vec![("next", named("Wire"), false), ("gauge", NUMBER, true)]),
    ];
    symbols.iter_mut().for_each(Symbol::sort_members);
    let mut surface = Surface::new(crate::lang::rules(language), Package::unnamed(language), String::new());
    surface.set_symbols(symbols.into_iter().collect());
    surface
}

fn relation_in(language: Language, side: Side, old: &Type, new: &Type) -> Relation {
    let surface = surface(language);
    relate(Both { old, new }, side, &Matching::new(&surface, &surface), &mut Default::default()).relation
}

#[test]
fn known_pairs() {
    let cases = [
        (INTEGER, NUMBER, Relation::Wider),
        (INTEGER, STRING, Relation::Unrelated),
        (STRING, Type::list(STRING), Relation::Unrelated),
        (Type::map(Type::Any), Type::map(STRING), Relation::Narrower),
        (named("Mode"), STRING, Relation::Wider),
        (Type::union([named("Mode"), STRING]), STRING, Relation::Same),
        (Type::list(Type::Unstated), Type::list(named("Chain")), Relation::Same),
        (Type::map(Type::Unstated), named("Chain"), Relation::Same),
        (Type::map(Type::Unstated), Type::list(Type::Unstated), Relation::Unrelated),
        (named("other.Role"), named("other.User"), Relation::Unknown),
        (named("other.Role"), Type::list(named("other.Role")), Relation::Unrelated),
        (Type::Opaque("A<B>".into()), STRING, Relation::Unknown),
    ];
    for (old, new, expected) in cases {
        for language in [Language::Python, Language::TypeScript] {
            assert_eq!(
                relation_in(language, Side::Input, &old, &new),
                expected,
                "{language}: {old} to {new}"
            );
        }
    }
}

#[test]
fn python_compares_names_and_typescript_structure() {
    let (chain, rope, wire) = (named("Chain"), named("Rope"), named("Wire"));
    assert_eq!(relation_in(Language::Python, Side::Input, &chain, &rope), Relation::Unrelated);
    assert_eq!(relation_in(Language::TypeScript, Side::Input, &chain, &rope), Relation::Same);
    assert_eq!(relation_in(Language::TypeScript, Side::Input, &chain, &wire), Relation::Unrelated);
    assert_eq!(relation_in(Language::TypeScript, Side::Output, &chain, &wire), Relation::Narrower);
}

fn any_type() -> impl Strategy<Value = Type> {
    let literals = ["a", "b", "c"].map(Type::string_literal);
    let names = ["Chain", "Mode", "Rope", "Wire"].map(named);
    let leaves = [&[Type::Any, STRING, INTEGER, NUMBER][..], &literals, &names].concat();
    proptest::sample::select(leaves).prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(Type::list),
            inner.clone().prop_map(Type::map),
            proptest::collection::vec(inner, 2..4).prop_map(Type::union),
        ]
    })
}

fn any_context() -> impl Strategy<Value = (Language, Side)> {
    (
        prop_oneof![Just(Language::Python), Just(Language::TypeScript)],
        prop_oneof![Just(Side::Input), Just(Side::Output)],
    )
}

fn fits(relation: Relation) -> bool {
    matches!(relation, Relation::Same | Relation::Wider)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_type_is_the_same_as_itself((language, side) in any_context(), ty in any_type()) {
        prop_assert_eq!(relation_in(language, side, &ty, &ty), Relation::Same);
    }

    #[test]
    fn swapping_turns_wider_into_narrower((language, side) in any_context(), a in any_type(), b in any_type()) {
        let mirrored = match relation_in(language, side, &a, &b) {
            Relation::Wider => Relation::Narrower,
            Relation::Narrower => Relation::Wider,
            same => same,
        };
        prop_assert_eq!(relation_in(language, side, &b, &a), mirrored);
    }

    #[test]
    fn fitting_is_transitive((language, side) in any_context(), a in any_type(), b in any_type(), c in any_type()) {
        let wider = Type::union([a.clone(), b]);
        prop_assert!(fits(relation_in(language, side, &a, &wider)));
        if fits(relation_in(language, side, &wider, &c)) {
            prop_assert!(fits(relation_in(language, side, &a, &c)));
        }
    }

    #[test]
    fn a_list_relates_as_its_elements_do((language, side) in any_context(), a in any_type(), b in any_type()) {
        let lists = relation_in(language, side, &Type::list(a.clone()), &Type::list(b.clone()));
        prop_assert_eq!(lists, relation_in(language, side, &a, &b));
    }
}
