//! JUnit XML, for CI systems that show test results. There is one test case for one cause.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::level::Level;
use super::text::printable;
use crate::report::{Outcome, View};

fn case(group: &str, name: &str, mut status: TestCaseStatus, message: &str) -> TestCase {
    status.set_message(printable(message));
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(format!("sdkdrift.{group}")).set_system_out(printable(message));
    case
}

pub(crate) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    let (failure, error) = (
        TestCaseStatus::non_success(NonSuccessKind::Failure),
        TestCaseStatus::non_success(NonSuccessKind::Error),
    );
    let mut suite = TestSuite::new(printable(&report.title()));
    // Some systems fail a run that has no test at all, so the verdict is always one.
    suite.add_test_case(match &report.gate {
        Some(gate) => {
            let status =
                if gate.outcome == Outcome::Passed { TestCaseStatus::success() } else { failure.clone() };
            case(
                "verdict",
                "gate",
                status,
                &[&[view.verdict(), gate.headline()], &gate.advice[..]].concat().join(" "),
            )
        }
        None => case("verdict", "summary", TestCaseStatus::success(), &view.verdict()),
    });
    for (version, gap) in &report.gaps {
        let is_allowed = report.gate.is_some() && Level::of_gaps(report) != Level::Error;
        let status = if is_allowed { TestCaseStatus::skipped() } else { error.clone() };
        suite.add_test_case(case(
            "not-read",
            &format!("{} ({})", gap.file, version.word()),
            status,
            &gap.reason,
        ));
    }
    for entry in &view.entries {
        let mut status = match Level::of(entry, report) {
            Level::Error => failure.clone(),
            _ if entry.accepted().is_some() => TestCaseStatus::skipped(),
            Level::Warning | Level::Information => TestCaseStatus::success(),
        };
        let rule = entry.lead().rule;
        if Level::of(entry, report) == Level::Error {
            status.set_type(rule.id).set_description(printable(&format!(
                "{} {}",
                entry.place().unwrap_or_default(),
                rule.remedy
            )));
        }
        suite.add_test_case(case(
            &entry.severity.to_string(),
            &format!("{} [{}]", entry.subject(), rule.id),
            status,
            &entry.message(),
        ));
    }
    let mut document = quick_junit::Report::new("sdkdrift");
    document.add_test_suite(suite);
    out.write_all(document.to_string().map_err(io::Error::other)?.as_bytes())
}
