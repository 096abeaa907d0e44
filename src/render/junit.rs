//! Takes a `CiReport`, and writes JUnit XML as Jenkins's junit-10.xsd has it, with one test case for each cause.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::ci_report::{CiReport, Level};
use super::text::printable;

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

fn cases(ci_report: &CiReport) -> Vec<Case> {
    // Some systems fail a run that has no test at all, so the verdict is always one.
    let verdict = Case {
        group: "verdict".to_owned(),
        name: "verdict".to_owned(),
        result: FAILURE.filter(|_| ci_report.has_failed()),
        message: ci_report.conclusions.join(" "),
        detail: String::new(),
    };
    let gaps_are_allowed = ci_report.outcome.is_some() && ci_report.level_of_unread() != Level::Error;
    let unread = ci_report.unread.iter().map(|unread| Case {
        group: "not-read".to_owned(),
        name: unread.place.file.clone(),
        result: if gaps_are_allowed { SKIPPED } else { ERROR },
        message: unread.message.clone(),
        detail: String::new(),
    });
    let items = ci_report.items.iter().map(|item| Case {
        group: item.severity.clone(),
        name: format!("{} [{}]", item.subject, item.rule.id),
        result: if item.level == Level::Error {
            FAILURE
        } else {
            SKIPPED.filter(|_| item.accepted.is_some())
        },
        message: item.message.clone(),
        detail: item.place.iter().map(|at| format!("At {}:{}. ", at.file, at.line)).collect::<String>()
            + item.rule.remedy,
    });
    [verdict].into_iter().chain(unread).chain(items).collect()
}

pub(crate) fn write(ci_report: &CiReport, out: &mut dyn Write) -> io::Result<()> {
    let cases = cases(ci_report);
    let count = |result| cases.iter().filter(|case| case.result == result).count().to_string();
    let (tests, failures, errors) = (cases.len().to_string(), count(FAILURE), count(ERROR));
    let counts = [("tests", tests.as_str()), ("failures", &failures), ("errors", &errors)];
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = xml.create_element("testsuites").with_attribute(("name", "sdkdrift")).with_attributes(counts);
    all.write_inner_content(|xml| {
        let suite =
            xml.create_element("testsuite").with_attribute(("name", printable(&ci_report.title).as_str()));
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
