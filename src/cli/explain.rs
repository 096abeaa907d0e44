//! The `explain` command: takes a rule's id and explains it, or lists all rules.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::output::Destination;
use crate::error::Error;
use crate::{render, rules};

#[derive(Args)]
pub(super) struct Explain {
    /// A rule's id, as a report gives it
    rule: Option<String>,
    /// How to write the rules
    #[arg(long, short, value_enum, default_value_t)]
    format: ExplainFormat,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ExplainFormat {
    #[default]
    Table,
    Json,
    Markdown,
}

pub(super) fn run(Explain { rule, format, output }: &Explain) -> Result<(), Error> {
    let one = rule.as_deref().map(rules::find).transpose().map_err(|problem| problem.about("explain"))?;
    let chosen = &one.map_or_else(|| rules::all().collect(), |rule| vec![rule]);
    let destination = Destination::new(output.as_deref(), &[])?;
    let width = destination.width();
    destination.write(|out| match (format, one) {
        (ExplainFormat::Table, Some(rule)) => render::rules::explain(rule, width, out),
        (ExplainFormat::Table, None) => render::rules::list(chosen, width, out),
        (ExplainFormat::Markdown, _) => render::rules::markdown(chosen, out),
        (ExplainFormat::Json, _) => render::rules::json(chosen, out),
    })
}
