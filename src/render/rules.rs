//! The rules as text for a terminal, and as the Markdown reference in docs/.

use std::io::{self, Write};

use super::text::wrap;
use crate::rules::{Rule, Severity};

fn by_severity<'a>(rules: &'a [&'a Rule]) -> impl Iterator<Item = (Severity, Vec<&'a Rule>)> {
    let with = |severity| {
        (severity, rules.iter().copied().filter(|rule| rule.severity == severity).collect::<Vec<_>>())
    };
    Severity::GRAVEST_FIRST.into_iter().map(with).filter(|(_, rules)| !rules.is_empty())
}

pub(crate) fn list(rules: &[&Rule], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let column = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    for (severity, rules) in by_severity(rules) {
        writeln!(out, "{}", severity.to_string().to_uppercase())?;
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
    writeln!(out, "{} ({})\n", rule.id, rule.severity)?;
    writeln!(out, "{}\n", wrap(&format!("{} {}", rule.summary, rule.explanation), width))?;
    writeln!(out, "{}", wrap(&format!("What to do: {}", rule.remedy), width))
}

pub(crate) fn markdown(rules: &[&Rule], out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "# Rules\n\n<!-- Written by `sdkdrift explain --format markdown`. Edit src/rules/catalog.rs. -->"
    )?;
    for (severity, rules) in by_severity(rules) {
        writeln!(out, "\n## Severity: {severity}")?;
        for Rule { id, summary, explanation, remedy, .. } in rules {
            writeln!(out, "\n### {id}\n\n{summary} {explanation}\n\n**What to do:** {remedy}")?;
        }
    }
    Ok(())
}
