//! Takes the rules, and writes them as text for a terminal or as the Markdown reference in docs/.

use std::io::{self, Write};

use serde_json::json;

use super::text::wrap;
use crate::rules::{Command, Package, Proofs, Rule, Severity};

/// The rules of each command and severity, under a heading.
fn grouped<'a>(rules: &[&'a Rule]) -> impl Iterator<Item = (String, Vec<&'a Rule>)> {
    let groups = [Command::Diff, Command::Audit, Command::Impact]
        .into_iter()
        .flat_map(|command| Severity::GRAVEST_FIRST.map(|severity| (command, severity)));
    groups.filter_map(|group| {
        let rules: Vec<_> =
            rules.iter().copied().filter(|rule| (rule.command, rule.severity) == group).collect();
        let commands = match group.0 {
            Command::Diff => "diff and check",
            Command::Audit => "audit",
            Command::Impact => "impact",
        };
        Some((format!("{commands}: {}", rules.first()?.grade()), rules))
    })
}

pub(crate) fn json(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    let mut proofs = Proofs::new();
    let describe = |rule: &&Rule| {
        let Rule { id, command, summary, explanation, remedy, .. } = rule;
        json!({"id": id, "command": command, "severity": rule.grade(), "summary": summary, "explanation": explanation, "remedy": remedy, "programs": proofs.take(rule)})
    };
    super::json::sorted(rules.iter().map(describe).collect(), out)
}

pub(crate) fn list(rules: &[&Rule], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let column = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    for (heading, rules) in grouped(rules) {
        writeln!(out, "{}", heading.to_uppercase())?;
        for rule in rules {
            let summary =
                wrap(rule.summary, width - column - 4).replace('\n', &format!("\n  {:column$}  ", ""));
            writeln!(out, "  {:column$}  {summary}", rule.id)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "Run `sdkdrift explain RULE` for what a rule means and what to do.")
}

pub(crate) fn explain(rule: &Rule, width: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} ({})\n", rule.id, rule.grade())?;
    writeln!(out, "{}\n", wrap(&format!("{} {}", rule.summary, rule.explanation), width))?;
    writeln!(out, "{}", wrap(&format!("What to do: {}", rule.remedy), width))?;
    for (language, proof) in Proofs::new().take(rule) {
        writeln!(out, "\nIn {language}, with the package as `sdk`:")?;
        let outcome = if proof.fails { "and fails on the new" } else { "and on the new" };
        let heading = format!("This type-checks on the old version, {outcome}");
        for (heading, text) in
            [("Old", files(&proof.old)), ("New", files(&proof.new)), (&heading, proof.program)]
        {
            writeln!(out, "  {heading}:\n{}", textwrap::indent(&text, "    "))?;
        }
    }
    Ok(())
}

fn files(package: &Package) -> String {
    match package {
        Package::MainFile(text) => text.clone(),
        Package::Files(files) => files
            .iter()
            .map(|(path, text)| format!("{path}:\n{}", textwrap::indent(text, "  ")))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

pub(crate) fn markdown(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Rules\n\n<!-- Written by `sdkdrift explain --format markdown`. Edit src/rules/. -->")?;
    for (heading, rules) in grouped(rules) {
        writeln!(out, "\n## {heading}")?;
        for Rule { id, summary, explanation, remedy, .. } in rules {
            writeln!(out, "\n### {id}\n\n{summary} {explanation}\n\n**What to do:** {remedy}")?;
        }
    }
    Ok(())
}
