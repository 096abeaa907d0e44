//! JUnit XML, as Jenkins's junit-10.xsd has it. There is one test case for one cause.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::level::Level;
use super::text::printable;
use crate::report::{Outcome, View};

const FAILURE: Option<&str> = Some("failure");
const ERROR: Option<&str> = Some("error");
const SKIPPED: Option<&str> = Some("skipped");

struct Case {
    group: String,
    name: String,
    /// The element that tells how it did not pass.
    result: Option<&'static str>,
    message: String,
    detail: String,
}

fn cases(view: &View) -> Vec<Case> {
    let report = view.report;
    // Some systems fail a run that has no test at all, so the verdict is always one.
    let verdict = Case {
        group: "verdict".to_owned(),
        name: if report.gate.is_some() { "gate" } else { "summary" }.to_owned(),
        result: FAILURE.filter(|_| report.gate.as_ref().is_some_and(|gate| gate.outcome != Outcome::Passed)),
        message: view.conclusions().join(" "),
        detail: String::new(),
    };
    let gaps = report.gaps.iter().map(|(version, gap)| Case {
        group: "not-read".to_owned(),
        name: format!("{} ({})", gap.file, version.word()),
        result: if report.gate.is_some() && Level::of_gaps(report) != Level::Error { SKIPPED } else { ERROR },
        message: gap.reason.clone(),
        detail: String::new(),
    });
    let entries = view.entries.iter().map(|entry| Case {
        group: entry.severity.to_string(),
        name: format!("{} [{}]", entry.subject(), entry.lead().rule.id),
        result: match Level::of(entry, report) {
            Level::Error => FAILURE,
            Level::Warning | Level::Information => SKIPPED.filter(|_| entry.accepted().is_some()),
        },
        message: entry.message(),
        detail: format!("{} {}", entry.place().unwrap_or_default(), entry.lead().rule.remedy),
    });
    [verdict].into_iter().chain(gaps).chain(entries).collect()
}

pub(crate) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(view);
    let count = |result| cases.iter().filter(|case| case.result == result).count().to_string();
    let (tests, failures, errors) = (cases.len().to_string(), count(FAILURE), count(ERROR));
    let counts = [("tests", tests.as_str()), ("failures", &failures), ("errors", &errors)];
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = xml.create_element("testsuites").with_attribute(("name", "sdkdrift")).with_attributes(counts);
    all.write_inner_content(|xml| {
        let suite = xml
            .create_element("testsuite")
            .with_attribute(("name", printable(&view.report.title()).as_str()));
        let suite = suite.with_attributes(counts).with_attribute(("skipped", count(SKIPPED).as_str()));
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(case, xml))).map(drop)
    })?;
    writeln!(out)
}

fn write_case(case: &Case, xml: &mut Writer<impl Write>) -> io::Result<()> {
    let (name, class, message) =
        (printable(&case.name), format!("sdkdrift.{}", case.group), printable(&case.message));
    let element =
        xml.create_element("testcase").with_attributes([("name", name.as_str()), ("classname", &class)]);
    let written = element.write_inner_content(|xml| {
        let (element, text) = match case.result {
            Some(result) => (
                xml.create_element(result).with_attribute(("message", message.as_str())),
                format!("{message} {}", printable(&case.detail)),
            ),
            None => (xml.create_element("system-out"), message.clone()),
        };
        element.write_text_content(BytesText::new(text.trim())).map(drop)
    });
    written.map(drop)
}
