//! SARIF 2.1.0, for code scanning. There is one result for one cause.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::pretty;
use super::level::Level;
use super::text::printable;
use crate::compare::Version;
use crate::report::{Entry, Report, View};
use crate::rules::{Rule, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn word(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Information => "note",
    }
}

/// In a message, square brackets make a link and braces a placeholder. `[]` and `{}` alone do neither.
fn message(text: &str) -> Value {
    let mut text = printable(text);
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn location(report: &Report, version: Version, file: &str, line: u32) -> Value {
    let uri = utf8_percent_encode(&report.path_on_disk(version, file), NOT_IN_A_PATH).to_string();
    let uri = if uri.starts_with('/') { format!("file://{uri}") } else { uri };
    json!({
        "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": line.max(1) } },
        "message": { "text": format!("In the {} version.", version.word()) },
    })
}

fn descriptor(rule: &Rule) -> Value {
    let level = match rule.severity {
        Severity::Breaking => Level::Error,
        Severity::Risky => Level::Warning,
        Severity::Compatible | Severity::Note => Level::Information,
    };
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": format!("{} {}", rule.summary, rule.explanation) },
        "help": { "text": rule.remedy },
        "defaultConfiguration": { "level": word(level) },
    })
}

fn result(entry: &Entry, report: &Report, rule_index: Option<usize>) -> Value {
    let lead = entry.lead();
    let places =
        lead.change.location.iter().map(|(version, at)| location(report, *version, &at.file, at.line));
    let suppressions =
        entry.accepted().map(|why| json!({ "kind": "external", "status": "accepted", "justification": why }));
    json!({
        "ruleId": lead.rule_id(),
        "ruleIndex": rule_index,
        "level": word(Level::of(entry, report)),
        "message": message(&entry.message()),
        "locations": places.collect::<Vec<_>>(),
        "partialFingerprints": { "sdkdrift/v1": lead.fingerprint() },
        "suppressions": suppressions.as_slice(),
        "properties": { "severity": entry.severity, "symbol": lead.symbol(), "member": lead.member() },
    })
}

pub(crate) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    let rules: BTreeMap<_, _> =
        view.entries.iter().map(|entry| (entry.lead().rule.id, entry.lead().rule)).collect();
    let results = view
        .entries
        .iter()
        .map(|entry| result(entry, report, rules.keys().position(|id| *id == entry.lead().rule.id)));
    let gaps = report.gaps.iter().map(|(version, gap)| {
        json!({
            "level": word(Level::of_gaps(report)),
            "message": message(&format!("{} was not read: {}", gap.file, gap.reason)),
            "locations": [location(report, *version, &gap.file, 1)],
        })
    });
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.values().map(|rule| descriptor(rule)).collect::<Vec<_>>(),
    });
    let run = json!({
        "tool": { "driver": driver },
        "invocations": [{
            "executionSuccessful": Level::of_gaps(report) != Level::Error,
            "toolExecutionNotifications": gaps.collect::<Vec<_>>(),
        }],
        "results": results.collect::<Vec<_>>(),
        "properties": { "verdict": view.verdict(), "gate": report.gate.as_ref().map(|gate| gate.headline()) },
    });
    pretty(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }), out)
}
