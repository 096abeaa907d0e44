//! Writes the config lines that accept one entry of a report.

use std::collections::BTreeSet;

use crate::model::VersionNumber;
use crate::report::{Entry, Pattern};

pub(super) fn lines(entry: &Entry, until: Option<&VersionNumber>) -> String {
    let rules: BTreeSet<_> = entry.findings.iter().map(|finding| finding.rule.id.to_owned()).collect();
    // The subject usually covers the whole entry. A type that others share is named as it is declared.
    let subject = [Pattern::exactly(&entry.subject())];
    let mut symbols = BTreeSet::new();
    for finding in &entry.findings {
        let is_covered = Pattern::cover(&subject, finding);
        symbols.insert(if is_covered {
            subject[0].to_string()
        } else {
            Pattern::exactly(&finding.subject().name()).to_string()
        });
    }
    let until = until.map(|version| format!("until = \"{version}\"\n")).unwrap_or_default();
    let (rules, symbols) = (one_or_more("rule", rules), one_or_more("symbol", symbols));
    format!("[[accept]]\n{rules}\n{symbols}\nreason = \"TODO: why this may be released\"\n{until}")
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
