//! Judges the changes of one package by its step from one version to the next.

use rustc_hash::FxHashSet;

use super::accept;
use super::step::Step;
use crate::compare::{Category, ChangeKind, Role};
use crate::config::{Config, FailOn};
use crate::error::Problem;
use crate::model::Kind;
use crate::report::{Accepted, Bump, Entry, Finding, Gate, Objection, Outcome, Report};
use crate::rules::Severity;
use crate::words::counted;

/// Applies the config to a report, and gives the report its gate.
pub(crate) fn run<'r>(report: &'r mut Report, config: &Config) -> Result<&'r Gate, Problem> {
    let warnings = config.apply(report);
    let gate = check(report, config, warnings)?;
    Ok(report.gate.insert(gate))
}

/// Marks the findings that stop the release, and gives the outcome.
pub(crate) fn check(report: &mut Report, config: &Config, warnings: Vec<String>) -> Result<Gate, Problem> {
    let step = Step::between(&report.old, &report.new)?;
    object(report, &step, config);
    let entries = report.entries(Accepted::Apart);
    Ok(conclude(report, &step, (&entries, report.gaps.len()), config, warnings))
}

/// The mildest severity that counts as a break, and what such a change is called.
fn threshold(config: &Config) -> (Severity, &'static str) {
    match config.fail_on {
        FailOn::Breaking => (Severity::Breaking, "breaking change"),
        FailOn::Risky => (Severity::Risky, "breaking or risky change"),
        FailOn::Any => (Severity::Compatible, "API change"),
    }
}

fn is_break(finding: &Finding, config: &Config) -> bool {
    finding.accepted.is_none() && finding.severity >= threshold(config).0
}

fn object(report: &mut Report, step: &Step, config: &Config) {
    let may_break = step.allows_breaks(config.zero_may_break);
    let unannounced: FxHashSet<_> = match config.require_deprecation {
        true => report
            .entries(Accepted::Apart)
            .iter()
            .flat_map(unannounced_removals)
            .map(Finding::fingerprint)
            .collect(),
        false => FxHashSet::default(),
    };
    report.amend(|finding| {
        finding.objection = if !unannounced.is_empty() && unannounced.contains(&finding.fingerprint()) {
            Some(Objection::NotDeprecated)
        } else {
            (is_break(finding, config) && !may_break).then_some(Objection::NeedsVersion)
        };
    });
}

/// The entries and the number of gaps are those of the report, and of all that is released with it.
pub(super) fn conclude(
    report: &Report,
    step: &Step,
    (entries, gaps): (&[Entry], usize),
    config: &Config,
    mut warnings: Vec<String>,
) -> Gate {
    let ((least, adjective), may_break) = (threshold(config), step.allows_breaks(config.zero_may_break));
    let is_break = |finding: &Finding| is_break(finding, config);
    let count = |test: &dyn Fn(&Finding) -> bool| {
        entries.iter().filter(|e| e.findings.iter().any(|f| test(f))).count()
    };
    let breaks = count(&is_break);
    let removals = count(&|finding| finding.objection == Some(Objection::NotDeprecated));
    let additions = count(&|f| matches!(f.change.kind, ChangeKind::Added { .. }) && !is_break(f));
    if additions > 0 && step.bump() == Some(Bump::Patch) {
        warnings.push(format!(
            "{} in a patch release; SemVer asks for a minor one",
            counted(additions, "addition")
        ));
    }

    let (mut faults, mut advice) = (Vec::new(), Vec::new());
    let has_gaps = gaps > 0 && !config.allow_gaps;
    if has_gaps {
        faults.push(format!("{} could not be read and may hide a break.", counted(gaps, "file")));
        advice.push(
            "Correct the unread files, or pass --allow-gaps to judge the rest without them.".to_owned(),
        );
    }
    if breaks > 0 && !may_break {
        let needs = if breaks == 1 { "needs" } else { "need" };
        faults.push(format!("{} {needs} {}, but {step}.", counted(breaks, adjective), step.needed()));
        advice.push(step.advice());
    }
    if removals > 0 {
        faults.push(format!("{} came with no deprecation in the old version.", counted(removals, "removal")));
        advice.push("Restore what was removed, and release it as deprecated first.".to_owned());
    }
    let outcome = match (has_gaps, faults.is_empty()) {
        (true, _) => Outcome::Incomplete,
        (false, false) => Outcome::Failed,
        (false, true) => Outcome::Passed,
    };
    let reason = match (outcome, breaks) {
        (Outcome::Passed, 0)
            if count(&|finding| finding.accepted.is_some() && finding.severity >= least) > 0 =>
        {
            format!("Every {adjective} is accepted.")
        }
        (Outcome::Passed, 0) if report.is_first => "It is new, so nothing can break.".to_owned(),
        (Outcome::Passed, 0) => format!("There is no {adjective}."),
        (Outcome::Passed, _) => format!("{step}, which allows the {}.", counted(breaks, adjective)),
        (Outcome::Failed | Outcome::Incomplete, _) => faults.join(" "),
    };
    let until = step.bump().and(report.new.number());
    let accept = entries
        .iter()
        .filter(|entry| entry.is_objected())
        .map(|entry| accept::lines(entry, &report.new, until.as_ref()))
        .collect();
    let next_version = step.next_breaking().filter(|_| breaks > 0 && !may_break);
    Gate {
        outcome,
        reason,
        made_bump: step.bump(),
        advice,
        next_version,
        config_file: config.name(),
        accept,
        warnings,
    }
}

/// The findings of an entry that take something away without notice. A rename takes the old name away.
fn unannounced_removals<'a>(entry: &Entry<'a>) -> Vec<&'a Finding> {
    // A nested type cannot be deprecated by itself, and a module only through its contents.
    let can_be_deprecated = |finding: &&Finding| match (finding.member(), finding.subject().kind) {
        (_, Kind::Package | Kind::Module) => false,
        (Some(_), _) => true,
        (None, kind) => kind.is_entry_point() && finding.subject().role == Role::Principal,
    };
    let is_removal =
        |finding: &&Finding| finding.change.is(Category::Removed) || finding.change.is(Category::Renamed);
    let mut removals: Vec<_> =
        entry.findings.iter().copied().filter(is_removal).filter(can_be_deprecated).collect();
    // Generators mark a property's input and leave its output or state unmarked.
    if entry.lead().subject().member.is_some()
        && removals.iter().any(|finding| finding.subject().was_deprecated.is_some())
    {
        return Vec::new();
    }
    removals.retain(|f| {
        f.subject().was_deprecated.is_none() && f.accepted.is_none() && f.severity == Severity::Breaking
    });
    removals
}

/// Whether the step between its two versions allows breaking changes under plain SemVer.
#[cfg(feature = "cli")]
pub(crate) fn allows_breaks(report: &Report) -> bool {
    Step::between(&report.old, &report.new).is_ok_and(|step| step.allows_breaks(false))
}
