//! Laws that hold for any resource, checked on seeded random ones.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::Tree;

#[derive(Clone, Debug)]
enum Type {
    Scalar(usize),
    List(Box<Type>),
    Map(Box<Type>),
    Union(Box<Type>, Box<Type>),
}

/// Each property's type, and whether it is required.
type Resource = BTreeMap<&'static str, (Type, bool)>;

fn any_resource() -> impl Strategy<Value = Resource> {
    let ty = (0..4_usize).prop_map(Type::Scalar).prop_recursive(3, 6, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|ty| Type::List(ty.into())),
            inner.clone().prop_map(|ty| Type::Map(ty.into())),
            (inner.clone(), inner).prop_map(|(a, b)| Type::Union(a.into(), b.into())),
        ]
    });
    let names = proptest::sample::select(&["name", "size", "zone", "tags", "mode"][..]);
    proptest::collection::btree_map(names, (ty, any::<bool>()), 0..5)
}

/// Each bit of `style` picks one of two spellings.
fn spell(ty: &Type, is_python: bool, style: u8) -> String {
    let inner = |ty: &Type| spell(ty, is_python, style.rotate_right(1));
    match (ty, is_python, style & 1 == 1) {
        (Type::Scalar(n), true, false) => ["str", "int", "float", "bool"][*n].to_owned(),
        (Type::Scalar(n), true, true) => format!("_builtins.{}", ["str", "int", "float", "bool"][*n]),
        (Type::Scalar(n), false, _) => ["string", "number", "pulumi.asset.Asset", "boolean"][*n].to_owned(),
        (Type::List(ty), true, false) => format!("Sequence[{}]", inner(ty)),
        (Type::List(ty), true, true) => format!("List[{}]", inner(ty)),
        (Type::List(ty), false, false) => format!("({})[]", inner(ty)),
        (Type::List(ty), false, true) => format!("Array<{}>", inner(ty)),
        (Type::Map(ty), true, false) => format!("Mapping[str, {}]", inner(ty)),
        (Type::Map(ty), true, true) => format!("typing.Dict[_builtins.str,\n {}]", inner(ty)),
        (Type::Map(ty), false, false) => format!("{{\n[key: string]: {};\n}}", inner(ty)),
        (Type::Map(ty), false, true) => format!("Record<string, {}>", inner(ty)),
        (Type::Union(a, b), true, false) => format!("Union[{}, {}]", inner(a), inner(b)),
        (Type::Union(a, b), _, _) if style & 2 == 0 => format!("{} | {}", inner(b), inner(a)),
        (Type::Union(a, b), _, _) => format!("({}) | {}", inner(a), inner(b)),
    }
}

fn source(resource: &Resource, is_python: bool, style: u8) -> Tree {
    let (mut inputs, mut outputs) = (String::new(), String::new());
    for (name, (ty, required)) in resource {
        let ty = spell(ty, is_python, style);
        let (input, output) = match (is_python, required, style & 128 == 0) {
            (true, true, _) => (format!("pulumi.Input[{ty}]"), ty),
            (true, false, true) => {
                (format!("Optional[pulumi.Input[{ty}]] = None"), format!("Optional[{ty}]"))
            }
            (true, false, false) => (format!("pulumi.Input[Optional[{ty}]] = None"), format!("None | {ty}")),
            (false, true, _) => (format!(": pulumi.Input<{ty}>"), ty),
            (false, false, true) => (format!("?: pulumi.Input<{ty}>"), format!("{ty} | undefined")),
            (false, false, false) => {
                (format!("?: pulumi.Input<{ty} | undefined>"), format!("undefined | {ty}"))
            }
        };
        if is_python {
            inputs += &format!("{name}: {input}, ");
            outputs += &format!("    @property\n    def {name}(self) -> pulumi.Output[{output}]: ...\n");
        } else {
            inputs += &format!("{name}{input};\n");
            outputs += &format!("readonly {name}: pulumi.Output<{output}>;\n");
        }
    }
    match is_python {
        // `count` tells that this generator knows integers.
        true => Tree::new().with("widget.py", format!(
            "import builtins as _builtins, typing, pulumi\n@pulumi.input_type\nclass WidgetArgs:\n    \
             def __init__(__self__, *, {inputs}count: int): ...\nclass Widget(pulumi.CustomResource):\n    \
             def __init__(__self__, name, args: WidgetArgs): ...\n{outputs}"
        )),
        false => Tree::new().with("widget.d.ts", format!(
            "export declare class Widget extends pulumi.CustomResource {{ {outputs} constructor(name: string, \
             args: WidgetArgs); }}\nexport interface WidgetArgs {{ {inputs} }}"
        )),
    }
}

/// Each finding above a note as its symbol, member and rule.
fn changes(old: &Tree, new: &Tree) -> Vec<[String; 3]> {
    let report = sdkdrift::diff(old.path(""), new.path(""), &sdkdrift::Options::default()).unwrap();
    let listed = report.findings().iter().filter(|finding| finding.severity() > sdkdrift::Severity::Note);
    let mut rows: Vec<_> =
        listed.map(|f| [f.symbol().unwrap(), f.member().unwrap(), f.rule_id()].map(String::from)).collect();
    rows.sort();
    rows
}

fn mirror(rule: &str) -> String {
    let opposites = [("added", "removed"), ("widened", "narrowed"), ("now-required", "now-optional")];
    let swapped =
        opposites.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|(from, _)| rule.ends_with(from));
    swapped.map_or_else(|| rule.to_owned(), |(from, to)| rule.replace(from, to))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn respelling_changes_nothing(resource in any_resource(), is_python: bool, styles: (u8, u8)) {
        let found = changes(&source(&resource, is_python, styles.0), &source(&resource, is_python, styles.1));
        prop_assert!(found.is_empty(), "{found:?}");
    }

    #[test]
    fn swapping_the_versions_mirrors_the_changes(a in any_resource(), b in any_resource(), is_python: bool, style: u8) {
        let (old, new) = (source(&a, is_python, 0), source(&b, is_python, style));
        let listed = |old, new, rule: fn(&str) -> String| {
            let rows = changes(old, new).into_iter();
            let mut rows: Vec<_> = rows.map(|[s, m, id]| [s, m, rule(id.trim_start_matches("required-"))]).collect();
            rows.sort();
            rows
        };
        let forward = listed(&old, &new, str::to_owned);
        prop_assert_eq!(&forward, &listed(&new, &old, mirror));
        for name in a.keys().filter(|name| !b.contains_key(*name)) {
            prop_assert!(forward.contains(&["WidgetArgs", name, "input-removed"].map(String::from)));
        }
    }
}
