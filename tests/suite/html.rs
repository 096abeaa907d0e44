//! The HTML report as text. tests/browser drives it in a browser.

use std::collections::BTreeSet;

use html5gum::{Token, Tokenizer};

use crate::support::*;

/// Checks that the page has only the template's own elements, links only within itself, and has each id once.
fn assert_self_contained(page: &str) {
    let markup = format!(
        "{}{}",
        page.split_once("<style>").unwrap().0,
        page.split_once("</style>").unwrap().1.rsplit_once("<script>").unwrap().0
    );
    let own = "html head meta title body header main div p h1 h2 h3 h4 strong b em i a span code pre details summary section button input output figure figcaption";
    let mut ids = BTreeSet::new();
    for Ok(token) in Tokenizer::new(&markup) {
        let Token::StartTag(tag) = token else { continue };
        assert!(own.split(' ').any(|name| name.as_bytes() == &tag.name[..]), "{:?}", tag.name);
        assert!(tag.attributes.get(&b"href"[..]).is_none_or(|href| href.starts_with(b"#")));
        assert!(
            tag.attributes.get(&b"id"[..]).is_none_or(|id| ids.insert(id.to_vec())),
            "{:?}",
            tag.attributes
        );
    }
}

#[test]
fn every_command_gives_one_page_in_which_a_packages_text_is_text() {
    let (old, new) = crate::formats::hostile();
    let page = |name, sources: [&dyn AsRef<std::ffi::OsStr>; 2]| {
        finish(command().arg(name).args(sources.map(AsRef::as_ref)).arg("--format=html")).stdout
    };
    for page in [
        page("diff", [&old, &new]),
        page("check", [&old, &new]),
        page("history", [&old, &new]),
        page("audit", [&PYTHON[0], &old]),
    ] {
        assert_self_contained(&page);
        assert!(page.contains("&lt;img src=x&gt;"));
    }
}

#[test]
fn the_verdict_comes_before_the_findings_and_a_history_has_a_bar_for_each_release() {
    let page = run_check(PYTHON[0], PYTHON[1], &["--format=html"]).stdout;
    assert!(page.find("Failed: 3 breaking").unwrap() < page.find("class=\"card").unwrap());
    assert_eq!(page.matches("class=\"card ").count(), 8);
    assert_eq!(
        crate::history::over_series("history", &["--format=html"])
            .success()
            .matches("class=\"stack\"")
            .count(),
        4
    );
}

#[test]
fn a_function_that_went_with_the_type_that_it_took_keeps_its_own_row() {
    let gone = "export interface Login { user: string }\nexport function push(login: Login): void;\n";
    let old = Tree::copy_of(TYPESCRIPT[0]).with("login.d.ts", gone);
    let index = old.read("index.d.ts") + "export * from './login';";
    let page = run_diff(old.with("index.d.ts", index), TYPESCRIPT[0], &["--format=html"]).success();
    assert!(["Login", "push"].iter().all(|name| page.contains(&format!("\"subject\">{name}<"))), "{page}");
}
