//! Takes the `--format` and `--output` flags, and writes one report in each format and place that they ask for.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ColorChoice, ValueEnum};

use super::output::{Destination, unwritable};
use crate::atomic::buffered;
use crate::audit::{Audit, Audits};
use crate::error::{Error, Problem};
use crate::impact::Impact;
use crate::render::{
    CiReport, audits, github, html, impact, json, junit, markdown, matrix, sarif, table, update,
};
use crate::report::View;
use crate::update::Update;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Table,
    Json,
    Markdown,
    Github,
    Sarif,
    Junit,
    Html,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub(super) struct Reporting {
    /// table, json, markdown, github, sarif, junit or html; repeat it as FORMAT=FILE to write several
    #[arg(long, short, default_value = "table", value_name = "FORMAT[=FILE]")]
    format: Vec<Request>,
    /// Write the report to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    color: ColorChoice,
}

/// `FORMAT` or `FORMAT=FILE`.
#[derive(Clone)]
struct Request {
    format: Format,
    file: Option<PathBuf>,
}

impl FromStr for Request {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, file) =
            text.split_once('=').map_or((text, None), |(name, file)| (name, Some(file.into())));
        let format = <Format as ValueEnum>::from_str(name, true).map_err(|_| {
            let names = Format::value_variants()
                .iter()
                .filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()));
            format!("the formats are {}", names.collect::<Vec<_>>().join(", "))
        })?;
        Ok(Self { format, file })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Document<'a> {
    Diff(&'a View<'a>),
    Audit(&'a Audit),
    Audits(&'a Audits),
    Impact(&'a Impact),
    Update(&'a Update),
}

impl Document<'_> {
    fn ci_report(self) -> CiReport {
        match self {
            Self::Diff(view) => view.into(),
            Self::Audit(audit) => audit.into(),
            Self::Audits(all) => all.into(),
            Self::Impact(found) => found.into(),
            Self::Update(review) => review.into(),
        }
    }

    fn markdown(self, limit: usize, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Diff(view) => markdown::write(view, limit, out),
            Self::Audit(audit) => matrix::markdown(audit, limit, out),
            Self::Audits(all) => audits::markdown(all, limit, out),
            Self::Impact(found) => impact::markdown(found, limit, out),
            Self::Update(review) => update::markdown(review, limit, out),
        }
    }
}

pub(super) struct Outputs<'a> {
    reporting: &'a Reporting,
    planned: Vec<(Format, Destination<'a>)>,
}

impl<'a> Outputs<'a> {
    /// Checks the places before any work is done.
    pub fn plan(reporting: &'a Reporting, inputs: &[&Path]) -> Result<Self, Error> {
        let mut planned: Vec<(Format, Destination)> = Vec::new();
        for Request { format, file } in &reporting.format {
            let destination = Destination::new(file.as_deref().or(reporting.output.as_deref()), inputs)?;
            // Workflow commands are meant to stand among other lines of a log.
            let can_share = |other: Format| {
                destination.is_standard_output()
                    && [other, *format].contains(&Format::Github)
                    && [other, *format].contains(&Format::Table)
            };
            if planned.iter().any(|(other, place)| *place == destination && !can_share(*other)) {
                let problem = Problem::new(
                    "two formats would be written to it",
                    "give each its own file, as in --format sarif=api.sarif",
                );
                return Err(problem.about(destination));
            }
            planned.push((*format, destination));
        }
        if reporting.output.is_some() && reporting.format.iter().all(|request| request.file.is_some()) {
            return Err(Problem::new("every format already has a file", "add a --format without one")
                .about("--output"));
        }
        Ok(Self { reporting, planned })
    }

    pub fn has_html(&self) -> bool {
        self.planned.iter().any(|(format, _)| *format == Format::Html)
    }

    pub fn uses_standard_output(&self) -> bool {
        self.planned.iter().any(|(_, destination)| destination.is_standard_output())
    }

    pub fn write(&self, document: Document) -> Result<(), Error> {
        for (format, destination) in &self.planned {
            let terminal = destination.terminal(self.reporting.color);
            destination.write(|out| match (format, document) {
                (Format::Table, Document::Diff(view)) => table::write(view, terminal, out),
                (Format::Table, Document::Audit(audit)) => matrix::table(audit, terminal, out),
                (Format::Json, Document::Diff(view)) => json::write(view, out),
                (Format::Json, Document::Audit(audit)) => matrix::json(audit, out),
                (Format::Html, Document::Diff(view)) => html::write(&view.into(), out),
                (Format::Html, Document::Audit(audit)) => html::write(&audit.into(), out),
                (Format::Table, Document::Audits(all)) => audits::table(all, terminal, out),
                (Format::Json, Document::Audits(all)) => audits::json(all, out),
                (Format::Html, Document::Audits(all)) => html::write(&all.into(), out),
                (Format::Table, Document::Impact(found)) => impact::table(found, terminal, out),
                (Format::Json, Document::Impact(found)) => impact::json(found, out),
                (Format::Html, Document::Impact(found)) => html::write(&found.into(), out),
                (Format::Table, Document::Update(review)) => update::table(review, terminal, out),
                (Format::Json, Document::Update(review)) => update::json(review, out),
                (Format::Html, Document::Update(review)) => html::write(&review.into(), out),
                (Format::Markdown, _) => document.markdown(markdown::COMMENT_BYTES, out),
                (Format::Github, _) => github::write(&document.ci_report(), out),
                (Format::Sarif, _) => sarif::write(&document.ci_report(), out),
                (Format::Junit, _) => junit::write(&document.ci_report(), out),
            })?;
        }
        let wants_summary = self.planned.iter().any(|(format, _)| *format == Format::Github);
        if let Some(path) =
            std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| wants_summary && !path.is_empty())
        {
            let append = |file: File| {
                // An earlier command of the same step may have used some of the room.
                let room = markdown::SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
                buffered(file, |out| document.markdown(room, out).and_then(|()| writeln!(out)))
            };
            let opened = File::options().create(true).append(true).open(&path);
            opened.and_then(append).map_err(|error| unwritable(&error).about(path.display()))?;
        }
        Ok(())
    }
}
