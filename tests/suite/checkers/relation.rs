//! Generates pairs of types, and holds the verdict on each, as an input and as an output, against the checkers.
//!
//! A checker may reject what is called compatible only where the rule's explanation says why, and may accept what is
//! called breaking only where this program is too plain to show the break.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;

const PAIRS: usize = 1500;
const HOLE: &str = "%";

const PYTHON_TYPES: &[&str] = &[
    "str",
    "int",
    "float",
    "bool",
    "bytes",
    "None",
    "object",
    "Any",
    "Literal['a']",
    "Literal['b']",
    "Literal[1]",
    "Base",
    "Derived",
    "Other",
    "Mode",
    "Small",
    "Large",
    "Union[%, %]",
    "Optional[%]",
    "list[%]",
    "Sequence[%]",
    "Iterable[%]",
    "dict[str, %]",
    "Mapping[str, %]",
    "tuple[%, %]",
    "tuple[%, ...]",
    "Callable[[%], %]",
    "Callable[[], %]",
    "Awaitable[%]",
];
const PYTHON_NAMES: &str = "from enum import Enum; from typing import *
class Base: ...
class Derived(Base): ...
class Other: ...
class Mode(Enum): A = 'a'; B = 'b'
class Small(TypedDict): a: int
class Large(TypedDict): a: int; b: str
";
const TYPESCRIPT_TYPES: &[&str] = &[
    "string",
    "number",
    "boolean",
    "true",
    "null",
    "undefined",
    "unknown",
    "any",
    "'a'",
    "'b'",
    "1",
    "Base",
    "Derived",
    "Other",
    "Mode",
    "(% | %)",
    "(% | undefined)",
    "(%)[]",
    "ReadonlyArray<%>",
    "Record<string, %>",
    "[%, %]",
    "((a: %) => %)",
    "(() => %)",
    "Promise<%>",
    "{ a: % }",
    "{ a?: % }",
    "{ a: %; b: % }",
];
const TYPESCRIPT_NAMES: &str = "export declare class Base { base(): void }
export declare class Derived extends Base { derived(): void }
export declare class Other { other(): void }
export declare enum Mode { A = 'a', B = 'b' }
";

#[derive(Clone, PartialEq)]
struct Ty(&'static str, Vec<Ty>);

impl Ty {
    fn random(random: &mut impl Rng, forms: &[&'static str], depth: usize) -> Self {
        let fitting: Vec<_> = forms.iter().filter(|form| depth > 0 || !form.contains(HOLE)).collect();
        let form = fitting[random.random_range(0..fitting.len())];
        Self(form, form.matches(HOLE).map(|_| Self::random(random, forms, depth - 1)).collect())
    }

    /// Changes a part, or gives it another form with the parts that it has.
    fn edited(&self, random: &mut impl Rng, forms: &[&'static str]) -> Self {
        let mut edited = self.clone();
        if !self.1.is_empty() && random.random_bool(0.6) {
            let part = &mut edited.1[random.random_range(0..self.1.len())];
            *part = part.edited(random, forms);
            return edited;
        }
        let kept = if random.random_bool(0.5) { self.1.clone() } else { vec![self.clone()] };
        edited = Self::random(random, forms, 1);
        edited.1.iter_mut().zip(kept).for_each(|(part, kept)| *part = kept);
        edited
    }

    fn text(&self) -> String {
        self.1.iter().fold(self.0.to_owned(), |text, part| text.replacen(HOLE, &part.text(), 1))
    }
}

fn pairs(language: Language) -> Vec<[String; 2]> {
    let (random, forms) = (
        &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]),
        language.pick(PYTHON_TYPES, TYPESCRIPT_TYPES),
    );
    let mut pairs = BTreeSet::new();
    while pairs.len() < PAIRS {
        let old = Ty::random(random, forms, 2);
        let mut pair = [old.edited(random, forms).text(), old.text()];
        pair.rotate_left(random.random_range(0..2));
        pairs.extend((pair[0] != pair[1]).then_some(pair));
    }
    pairs.into_iter().collect()
}

/// The stated reason why a verdict may differ from the checker's, if one applies.
fn excuse(
    language: Language,
    [old, new]: &[String; 2],
    is_output: bool,
    rules: &[&str],
    is_rejected: bool,
) -> Option<&'static str> {
    let either_has = |words: &[&str]| words.iter().any(|word| old.contains(word) || new.contains(word));
    let both_have = |words: &[&str]| words.iter().any(|word| old.contains(word) && new.contains(word));
    match is_rejected {
        true if rules.contains(&"enum-value-added") => Some("a new literal"),
        true if language == Language::Python && both_have(&["list[", "dict["]) => {
            Some("an invariant container")
        }
        true if either_has(&["Small", "Large"]) && either_has(&["dict[", "Mapping["]) => {
            Some("an invariant container")
        }
        true if is_output
            && old
                .split(['[', ']', ',', ' '])
                .all(|word| matches!(word, "None" | "Optional" | "Union" | "")) =>
        {
            Some("an unused result")
        }
        // A value that is declared as `any` passes everywhere, and shows nothing of those that real programs have.
        false if either_has(&["Any", "any"]) => Some("any"),
        // The program would have to compare with the value, or use the key.
        false if rules.contains(&"enum-value-removed") => Some("a lost literal"),
        false if language == Language::TypeScript && either_has(&["{ a"]) => Some("a lost key"),
        false if language == Language::Python && either_has(&["Large"]) && either_has(&["Small"]) => {
            Some("a lost key")
        }
        _ => None,
    }
}

#[test]
#[ignore = "needs the checkers"]
fn the_type_relation_agrees_with_the_checkers() {
    let mut wrong = Vec::new();
    for language in Language::BOTH {
        let pairs = pairs(language);
        let lines = |template: &str, version: usize| -> String {
            pairs
                .iter()
                .enumerate()
                .map(|(at, pair)| template.replace('#', &at.to_string()).replace(HOLE, &pair[version]))
                .collect()
        };
        let api = language.pick(
            "def input#(value: %) -> None: ...\ndef output#() -> %: ...\n",
            "export declare function input#(value: %): void;\nexport declare function output#(): %;\n",
        );
        let (main, names) =
            language.pick(("sdk/__init__.py", PYTHON_NAMES), ("index.d.ts", TYPESCRIPT_NAMES));
        let [old, new] =
            [0, 1].map(|version| Tree::new().with(main, names.to_owned() + &lines(api, version)));
        let uses = language.pick(
            "def passes#(value: %) -> None: sdk.input#(value)\ndef reads#() -> %: return sdk.output#()\n",
            "function passes#(value: %) { sdk.input#(value); }\nfunction reads#(): % { return sdk.output#(); }\n",
        );
        let imports = language.pick(
            "import sdk; from typing import *; from sdk import *",
            "import * as sdk from 'sdk'; import { Base, Derived, Other, Mode } from 'sdk';",
        );
        let mut tree = Tree::new();
        for (project, package) in [("old", &old), ("new", &new)] {
            tree = tree
                .with_copy(
                    &format!("{project}/{}{}", language.packages(), language.pick("", "sdk/")),
                    package,
                )
                .with(&format!("{project}/{}", language.program()), format!("{imports}\n{}", lines(uses, 0)));
        }
        let rejected = language.rejected(tree, &["old".into(), "new".into()]);
        assert_eq!(rejected[0], BTreeSet::new());

        let report = diff(&old, &new);
        let mut tally = std::collections::BTreeMap::<&str, usize>::new();
        let uses = pairs
            .iter()
            .enumerate()
            .flat_map(|(at, pair)| ["input", "output"].map(|side| (format!("{side}{at}"), pair)));
        for (line, (function, pair)) in (2..).zip(uses) {
            let own = findings(&report).iter().filter(|finding| {
                finding["symbol"].as_str().and_then(|name| name.split('.').next()) == Some(&function)
            });
            let (rules, severities): (Vec<_>, Vec<_>) = own
                .map(|finding| (finding["rule"].as_str().unwrap(), finding["severity"].as_str().unwrap()))
                .unzip();
            let is_rejected = rejected[1].contains(&line);
            let outcome = match severities.contains(&"breaking") {
                false if severities.contains(&"risky") => Some("risky"),
                is_breaking if is_breaking == is_rejected => Some("agreed"),
                _ => excuse(language, pair, function.starts_with("output"), &rules, is_rejected),
            };
            *tally.entry(outcome.unwrap_or("wrong")).or_default() += 1;
            wrong.extend(outcome.is_none().then(|| {
                format!("{function}: {} → {}: rejected is {is_rejected}, but {rules:?}", pair[0], pair[1])
            }));
        }
        println!("{language:?}: {tally:?}");
        assert!(tally["agreed"] > PAIRS * 2 * 3 / 4, "{tally:?}");
    }
    assert!(wrong.is_empty(), "{} disagreements:\n{}", wrong.len(), wrong.join("\n"));
}
