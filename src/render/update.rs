//! Takes the review of a dependency update, and writes it for a terminal, in Markdown or as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::impact;
use super::json::{FORMAT_VERSION, sorted};
use super::markdown::Page;
use super::markup::{code, plain};
use super::table::Terminal;
use super::text::wrap;
use crate::impact::Verdict;
use crate::model::Gap;
use crate::report::Outcome;
use crate::rules::Severity;
use crate::update::{Bumped, State, Update};
use crate::words::listed;

fn is_unimported(bump: &&Bumped) -> bool {
    matches!(bump.state, State::Unimported)
}

/// A bump that was not judged says so in its own row.
fn unread(update: &Update) -> impl Iterator<Item = Gap> {
    update.all_gaps().into_iter().filter(|gap| update.bumps.iter().all(|bump| bump.title() != gap.file))
}

pub(crate) fn table(update: &Update, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let line = |text: &str| wrap(text, terminal.width);
    writeln!(out, "{}", terminal.emphasise(&update.title(), None))?;
    if !update.lock_files.is_empty() {
        writeln!(out, "{}", line(&format!("Read from {}.", listed(&update.lock_files))))?;
    }
    writeln!(out)?;
    for (bump, found) in update.judged().filter(|(_, found)| !found.uses.is_empty()) {
        writeln!(out, "{}\n", terminal.emphasise(&format!("── {}", bump.title()), None))?;
        impact::lines(found, terminal, out)?;
    }
    for bump in update.bumps.iter().filter(|bump| !is_unimported(bump)) {
        writeln!(out, "{}", line(&format!("{}: {}", bump.title(), bump.result())))?;
    }
    let unimported: Vec<_> = update.bumps.iter().filter(is_unimported).map(Bumped::title).collect();
    let unimported = (!unimported.is_empty()).then(|| format!("Nothing imports {}.", listed(&unimported)));
    let gaps = unread(update).map(|gap| format!("Not read: {}: {}", gap.file, gap.reason));
    let unfollowed = impact::unfollowed(update.judged().map(|(_, found)| found.unfollowed).sum());
    unimported
        .into_iter()
        .chain(unfollowed)
        .chain(gaps)
        .try_for_each(|remark| writeln!(out, "{}", line(&remark)))?;
    let mood = if update.outcome() == Outcome::Passed { Severity::Compatible } else { Severity::Breaking };
    writeln!(
        out,
        "{}{}",
        if update.bumps.is_empty() { "" } else { "\n" },
        terminal.emphasise(&update.verdict(), Some(mood))
    )
}

pub(crate) fn markdown(update: &Update, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let mark = if update.outcome() == Outcome::Passed { "✅" } else { "❌" };
    let mut page = Page::new(
        format!("## {}\n\n{mark} **{}**\n", plain(&update.title()), plain(&update.verdict())),
        limit,
    );
    let item = |bump: &Bumped| format!("- {}: {}\n", code(&bump.title()), plain(&bump.result()));
    page.section(
        "Bumps",
        "bump",
        false,
        "",
        update.bumps.iter().filter(|bump| !is_unimported(bump)).map(item).collect(),
    );
    let gaps = unread(update).map(|gap| format!("- {}: {}\n", code(&gap.file), code(&gap.reason)));
    page.section("Not read", "unread file", false, "", gaps.collect());
    impact::sections(
        &update.judged().map(|(bump, found)| (Some(bump.name.as_str()), found)).collect::<Vec<_>>(),
        &mut page,
    );
    let unimported =
        update.bumps.iter().filter(is_unimported).map(|bump| format!("- {}\n", code(&bump.title())));
    page.section("Not imported", "bump", true, "", unimported.collect());
    out.write_all(page.finish().as_bytes())
}

pub(crate) fn json(update: &Update, out: &mut dyn Write) -> io::Result<()> {
    let mut findings = Vec::new();
    let mut package = |bump: &Bumped| {
        for mut finding in bump.impact().into_iter().flat_map(impact::findings) {
            finding["package"] = json!(bump.name);
            findings.push(finding);
        }
        json!({
            "name": bump.name, "old": bump.versions.old, "new": bump.versions.new, "lock_files": bump.lock_files,
            "status": bump.status(), "result": bump.result(), "summary": bump.impact().map(impact::summary),
        })
    };
    let packages: Value = update.bumps.iter().map(&mut package).collect();
    let unfollowed = update.judged().map(|(_, found)| found.unfollowed).sum();
    let document = json!({
        "format_version": FORMAT_VERSION,
        "base": update.base,
        "lock_files": update.lock_files,
        "passed": update.outcome() == Outcome::Passed,
        "summary": {"bumps": update.bumps.len(), "lines": impact::line_counts(|verdict: Verdict| update.count(verdict), unfollowed)},
        "gaps": update.all_gaps().iter().map(|gap| json!({"file": gap.file, "reason": gap.reason})).collect::<Value>(),
        "packages": packages,
        "findings": findings,
    });
    sorted(document, out)
}
