//! Takes the text of a script or of TypeScript source, and gives what it says of HTTP.

use std::sync::LazyLock;

use regex::Regex;

use super::parser::File;
use super::program;
use crate::lang::http;
use crate::link::file_api::Wiring;
use crate::model::wire::VERBS;

/// False for nearly every file that has no request and no wire name, so that it need not be lowered.
pub(super) fn may_be_wired(source: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let request = r#"lient\s*\.(VERB)(APIList)?[(<]|(method: |equest\(\s*)['"](?i:VERB)['"]"#;
        let pattern = format!(r"(?-u){request}|remap\$?\)?\(|serialization\.property\(");
        Regex::new(&pattern.replace("VERB", &VERBS.join("|"))).expect("the pattern is valid")
    });
    MARK.is_match(source)
}

pub(super) fn read(file: &File, source: &str) -> Box<Wiring> {
    http::read(&program::of(file), source).into()
}
