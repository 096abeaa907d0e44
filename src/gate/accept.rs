//! Writes the config lines that accept one entry of a report.

use std::collections::BTreeSet;
use std::slice::from_ref;

use crate::model::VersionNumber;
use crate::report::{Entry, Pattern, Release};

pub(super) fn lines(entry: &Entry, release: &Release, until: Option<&VersionNumber>) -> String {
    let rules: BTreeSet<_> = entry.findings.iter().map(|finding| finding.rule.id.to_owned()).collect();
    // The subject usually covers the whole entry. A type that others share is named as it is declared.
    let (mut patterns, mut loosened) = (Vec::new(), Vec::new());
    for finding in &entry.findings {
        let is_of_provider = release.provider.is_some() && !finding.subject().kind.is_ordinary();
        let covers = |written: &[Pattern], loosened: &[Pattern]| {
            Pattern::cover(written, finding) || (is_of_provider && Pattern::cover_loosely(loosened, finding))
        };
        if covers(&patterns, &loosened) {
            continue;
        }
        let own =
            Pattern::exactly(&if is_of_provider { finding.neutral_name() } else { finding.subject().name() });
        let subject = Some(Pattern::exactly(&entry.subject()));
        // The name of a nested type differs between the languages of a provider.
        let is_neutral =
            !is_of_provider || finding.member().is_some() || finding.subject().kind.is_entry_point();
        let subject =
            subject.filter(|subject| is_neutral && covers(from_ref(subject), &[subject.loosened()]));
        let pattern = subject.unwrap_or(own);
        loosened.push(pattern.loosened());
        patterns.push(pattern);
    }
    let package = release.config_name().map(|name| one_or_more("package", [name.to_owned()].into()) + "\n");
    let until = until.map(|version| format!("until = \"{version}\"\n")).unwrap_or_default();
    let (rules, symbols) = (
        one_or_more("rule", rules),
        one_or_more("symbol", patterns.iter().map(Pattern::to_string).collect()),
    );
    let package = package.unwrap_or_default();
    format!("[[accept]]\n{package}{rules}\n{symbols}\nreason = \"TODO: why this may be released\"\n{until}")
}

fn one_or_more(key: &str, values: BTreeSet<String>) -> String {
    // A JSON string is a TOML string too, and always on one line.
    let quoted: Vec<_> = values.into_iter().map(|value| serde_json::Value::from(value).to_string()).collect();
    let inline = format!("{key} = [{}]", quoted.join(", "));
    match &quoted[..] {
        [one] => format!("{key} = {one}"),
        _ if inline.len() <= 80 => inline,
        _ => format!("{key} = [\n  {},\n]", quoted.join(",\n  ")),
    }
}
