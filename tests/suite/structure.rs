//! Holds the source to the invariants of docs/architecture.md that the compiler cannot.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::support::*;

/// A module's path below the crate.
type Module = Vec<String>;

/// The code of each module, without its comments and its unit tests.
fn modules() -> BTreeMap<Module, String> {
    let module = |(path, bytes): (String, Vec<u8>)| {
        let path = path.strip_suffix(".rs")?.trim_end_matches("/mod");
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests").next()?.lines();
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (!["lib", "main"].contains(&path) && !path.ends_with("/tests"))
            .then(|| (path.split('/').map(str::to_owned).collect(), code.join("\n")))
    };
    files_in("src").into_iter().filter_map(module).collect()
}

/// Each path that starts with `crate` or `super`, with its braces multiplied out.
fn paths_in(code: &str) -> Vec<String> {
    let group = Regex::new(r"([\w:]+::)\{([^{}]*)\}").unwrap();
    // `pub(in crate::compare)` imports nothing.
    let mut code = code.replace("pub(in crate", "");
    while group.is_match(&code) {
        let spread = |found: &regex::Captures| {
            found[2]
                .split(',')
                .map(|item| format!("{}{}", &found[1], item.trim()))
                .collect::<Vec<_>>()
                .join(",")
        };
        code = group.replace_all(&code, spread).into_owned();
    }
    let path = Regex::new(r"\b(crate|super)(::\w+)+").unwrap();
    path.find_iter(&code).map(|found| found.as_str().to_owned()).collect()
}

/// Pairs of an importer and the module that it imports from.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let resolve = |from: &Module, path: &str| {
        let mut module = from.clone();
        for step in path.split("::") {
            match step {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if modules.contains_key(&[&module[..], &[step.to_owned()]].concat()) => {
                    module.push(step.to_owned())
                }
                _ => break,
            }
        }
        module
    };
    let of_module = |(from, code): (&Module, &String)| -> Vec<_> {
        paths_in(code).iter().map(|path| (from.clone(), resolve(from, path))).collect()
    };
    modules.iter().flat_map(of_module).collect()
}

/// Each import that closes a circle: from a folder's own `mod.rs`, or among the files and folders of one folder.
fn circles(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let (mut faults, mut edges) = (Vec::new(), BTreeSet::new());
    for (from, to) in imports.iter().filter(|(from, to)| !to.starts_with(from)) {
        match from.iter().zip(to).position(|(a, b)| a != b) {
            Some(fork) => drop(edges.insert((from[..=fork].join("/"), to[..=fork].join("/")))),
            None => faults.push(format!("{} → {}", from.join("/"), to.join("/"))),
        }
    }
    // What is left once the loose ends are cut off, again and again, lies on a circle.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        if edges.extract_if(.., |(from, to)| !ends.contains(from) || !starts.contains(to)).count() == 0 {
            faults.extend(edges.iter().map(|(from, to)| format!("{from} → {to}")));
            return faults;
        }
    }
}

#[test]
fn no_import_closes_a_circle() {
    assert_eq!(circles(&imports(&modules())), NOTHING);
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circles_in = |files: &[(&str, &str)]| {
        let module =
            |(path, code): &(&str, &str)| (path.split('/').map(String::from).collect(), code.to_string());
        circles(&imports(&files.iter().map(module).collect()))
    };
    let one_way = [("a", ""), ("a/b", "use super::{c::{X, Y}, d};"), ("a/c", ""), ("a/d", "")];
    assert_eq!(circles_in(&one_way), NOTHING);
    assert_eq!(
        circles_in(&[&one_way[..], &[("a/d", "crate::a::b::f()")]].concat()),
        ["a/b → a/d", "a/d → a/b"]
    );
    assert_eq!(circles_in(&[("a", ""), ("a/b", "use super::X;")]), ["a/b → a"]);
}

#[test]
fn modules_import_only_from_those_above_them_in_the_code_map() {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let map = page.split("\n## ").find(|section| section.starts_with("Code map")).unwrap();
    let first_cells = map.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    let order: Vec<_> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let modules = modules();
    let in_source: BTreeSet<_> = modules.keys().map(|module| module[0].as_str()).collect();
    assert_eq!(in_source, order.iter().copied().collect());
    let rank = |module: &Module| order.iter().position(|name| module.first().is_some_and(|top| top == name));
    let upward: Vec<_> = imports(&modules).into_iter().filter(|(from, to)| rank(from) < rank(to)).collect();
    assert_eq!(upward, []);
}

#[test]
fn only_lang_asks_which_language_it_has() {
    let question = Regex::new(r"\bLanguage::[A-Z][a-z]|\bis_(python|typescript)\b").unwrap();
    let asks = |(module, code): &(Module, String)| module[0] != "lang" && question.is_match(code);
    assert_eq!(
        modules().into_iter().filter(asks).map(|(module, _)| module.join("/")).collect::<Vec<_>>(),
        NOTHING
    );
}

/// The catch-all arms of each `match` that has an arm for a kind of change or for a rule.
fn catch_all_arms(code: &str, own_variants_count: bool) -> Vec<&str> {
    let catch_all = Regex::new(r"^(\(?(_|\.\.)(, (_|\.\.))*\)?|[a-z_]+) =>").unwrap();
    let own = if own_variants_count { "|Self::[A-Z]" } else { "" };
    let arm = Regex::new(&format!(r"^[(| ]*(Some\()?(ChangeKind::|Category::|Contrast::{own})")).unwrap();
    let on_a_rule = Regex::new(r"match \S*\brule(\.id|_id)").unwrap();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<_> = code.lines().filter(|line| !line.is_empty()).collect();
    let is_fault = |at: &usize| {
        if !catch_all.is_match(lines[*at].trim_start()) {
            return false;
        }
        let depth = indent(lines[*at]);
        let Some(head) = lines[..*at].iter().rposition(|line| indent(line) < depth) else { return false };
        let mut siblings = lines[head + 1..*at].iter().filter(|line| indent(line) == depth);
        on_a_rule.is_match(lines[head]) || siblings.any(|line| arm.is_match(line.trim_start()))
    };
    (0..lines.len()).filter(is_fault).map(|at| lines[at].trim()).collect()
}

#[test]
fn no_catch_all_arm_hides_a_new_change_or_rule() {
    let sample =
        "match kind {\n    ChangeKind::Added { .. } => 1,\n    _ => 2,\n}\nmatch side {\n    _ => 3,\n}";
    assert_eq!(catch_all_arms(sample, false), ["_ => 2,"]);
    for (module, code) in modules() {
        assert_eq!(catch_all_arms(&code, module == ["compare", "change"]), NOTHING, "{module:?}");
    }
}
