//! Takes a `CiReport`, and writes SARIF 2.1.0 for code scanning, with one result for each cause that needs attention.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::ci_report::{CiReport, Item, Level, Place};
use super::json::sorted;
use super::text::printable;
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

fn location(place: &Place) -> Value {
    let uri = utf8_percent_encode(&place.file, NOT_IN_A_PATH).to_string();
    let uri = if uri.starts_with('/') { format!("file://{uri}") } else { uri };
    let mut location = json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": place.line.max(1) } } });
    if !place.is_current {
        location["message"] = message("In the old version.");
    }
    location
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

fn result(item: &Item, rule_index: Option<usize>) -> Value {
    // Code scanning refuses the whole file if one result has no location.
    let main_file = Place { file: item.main_file.clone(), line: 1, is_current: true };
    json!({
        "ruleId": item.rule.id,
        "ruleIndex": rule_index,
        "level": word(item.level),
        "message": message(&item.message),
        "locations": [location(item.place.as_ref().unwrap_or(&main_file))],
        "partialFingerprints": { "sdkdrift/v1": item.fingerprint },
        "suppressions": [],
        "properties": { "severity": item.severity, "subject": item.subject },
    })
}

pub(crate) fn write(ci_report: &CiReport, out: &mut dyn Write) -> io::Result<()> {
    // Code scanning takes no notice of `suppressions`, so an accepted change would stay an open alert.
    let (accepted, open): (Vec<_>, Vec<_>) = ci_report.items.iter().partition(|item| item.accepted.is_some());
    let open: Vec<_> = open.into_iter().filter(|item| item.is_notable || ci_report.raises_all).collect();
    let accepted = accepted
        .iter()
        .map(|item| json!({ "ruleId": item.rule.id, "subject": item.subject, "reason": item.accepted }));
    let rules: BTreeMap<_, _> = open.iter().map(|item| (item.rule.id, item.rule)).collect();
    let results = open.iter().map(|item| result(item, rules.keys().position(|id| *id == item.rule.id)));
    let unread = ci_report.unread.iter().map(|unread| {
        let level = word(ci_report.level_of_unread());
        json!({ "level": level, "message": message(&unread.message), "locations": [location(&unread.place)] })
    });
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.values().map(|rule| descriptor(rule)).collect::<Value>(),
    });
    let run = json!({
        "tool": { "driver": driver },
        "invocations": [{
            "executionSuccessful": ci_report.level_of_unread() != Level::Error,
            "toolExecutionNotifications": unread.collect::<Value>(),
        }],
        "results": results.collect::<Value>(),
        "properties": { "verdict": ci_report.conclusions.join(" "), "accepted": accepted.collect::<Value>() },
    });
    sorted(json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }), out)
}
