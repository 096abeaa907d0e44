//! The `changelog` command: takes two or more releases, and writes their notes or adds them to a changelog.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{warn, with_progress};
use super::flags::{Comparing, Including};
use super::output::{Destination, inputs};
use crate::config::Config;
use crate::diff;
use crate::error::{Error, Problem};
use crate::history::{self, Step};
use crate::render::changelog::{self, Insertion};
use crate::report::Report;

#[derive(Args)]
pub(super) struct Changelog {
    /// OLD and NEW; or more sources, or a range such as pypi:NAME@A..B, for a section on each release
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    including: Including,
    /// Insert the notes into this changelog, above its newest release
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    prepend: Option<PathBuf>,
    /// Write the notes to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The release date for the heading: YYYY-MM-DD, or `today`
    #[arg(long, value_parser = date)]
    date: Option<String>,
    #[command(flatten)]
    comparing: Comparing,
}

fn date(text: &str) -> Result<String, &'static str> {
    let date = if text == "today" { Ok(chrono::Local::now().date_naive()) } else { text.parse() };
    date.map(|date| date.to_string()).map_err(|_| "write YYYY-MM-DD, or `today`")
}

/// A release's name and its section.
fn notes(mut report: Report, config: &Config, date: Option<&str>) -> (String, String) {
    config.apply(&mut report);
    // An accepted break is still a break for those who read the notes.
    report.amend(|finding| finding.accepted = None);
    report.gaps.iter().for_each(|(_, gap)| warn(&format!("{} was not read: {}", gap.file, gap.reason)));
    (changelog::release_name(&report), changelog::section(&report, date))
}

pub(super) fn run(
    Changelog { sources, including, prepend, output, date, comparing }: &Changelog,
) -> Result<(), Error> {
    let config = comparing.configuring.config()?;
    let destination = Destination::new(prepend.as_deref().or(output.as_deref()), &inputs(sources, &config))?;
    let options = comparing.options();
    let mut sections = Vec::new();
    with_progress(&options, |loader| match sources.as_slice() {
        [old, new] => {
            diff::run(loader, old, new).map(|report| sections.push(notes(report, &config, date.as_deref())))
        }
        _ if date.is_some() || options.old_version.is_some() || options.new_version.is_some() => {
            Err(Problem::new(
                "--date and the version flags describe one release",
                "leave them out, or give OLD and NEW",
            )
            .about("changelog"))
        }
        _ => history::walk(loader, sources, including.inclusion(), |version, step| match step {
            Step::First(_) => {}
            Step::Next(_, report) => sections.push(notes(*report, &config, None)),
            Step::Unreadable(error) => {
                warn(&error.to_string());
                sections.push((version.clone(), changelog::unread_section(&version)));
            }
        }),
    })?;
    let Some(file) = prepend else {
        let newest_first: Vec<_> = sections.iter().rev().map(|(_, section)| section.as_str()).collect();
        return destination.write(|out| out.write_all(newest_first.join("\n").as_bytes()));
    };
    let (mut contents, mut is_changed) = (read_changelog(file)?, false);
    for (release, section) in &sections {
        match changelog::insert(&contents, release, section) {
            Insertion::Made(longer) => (contents, is_changed) = (longer, true),
            Insertion::AlreadyThere => {}
            Insertion::Conflict => warn(&format!(
                "{destination} has other notes for {release}, which are kept; remove them to write new ones"
            )),
        }
    }
    if is_changed { destination.write(|out| out.write_all(&contents)) } else { Ok(()) }
}

/// A file that is absent is empty.
fn read_changelog(file: &Path) -> Result<Vec<u8>, Error> {
    match std::fs::read(file) {
        Ok(bytes) if bytes.contains(&0) => Err(Problem::new("it is UTF-16, or not text", "save it as UTF-8")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Problem::new(format!("it cannot be read: {error}"), "check the file and its permissions"))
        }
        read => Ok(read.unwrap_or_default()),
    }
    .map_err(|problem| problem.about(file.display()))
}
