//! The `changelog` command: takes two or more releases, and writes their notes or adds them to a changelog.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{warn, with_progress};
use super::flags::{Basing, Comparing, Including};
use super::output::{Destination, inputs};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::history::{self, Step};
use crate::render::changelog::{self, Insertion, Notes};
use crate::repository::Compared;

#[derive(Args)]
pub(super) struct Changelog {
    /// OLD and NEW; or more sources, or a range such as pypi:NAME@A..B, for a section on each release
    /// [default: the packages of this repository]
    #[arg(value_name = "SOURCE")]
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
    /// Keep each release's notes within this many bytes, by leaving out its mildest changes
    #[arg(long, value_name = "BYTES")]
    max_size: Option<usize>,
    #[command(flatten)]
    basing: Basing,
    #[command(flatten)]
    comparing: Comparing,
}

fn date(text: &str) -> Result<String, &'static str> {
    let date = if text == "today" { Ok(chrono::Local::now().date_naive()) } else { text.parse() };
    date.map(|date| date.to_string()).map_err(|_| "write YYYY-MM-DD, or `today`")
}

/// Each release's name and its section, the last to be shown first.
fn sections(
    mut compared: Compared,
    config: &Config,
    flags: &Changelog,
) -> Result<Vec<(String, String)>, Error> {
    compared.apply(config);
    let whole = compared.whole();
    whole.gaps().iter().for_each(|(_, gap)| warn(&format!("{} was not read: {}", gap.file, gap.reason)));
    let all = Notes::of(whole);
    if all.len() > 1 && flags.prepend.is_some() {
        let problem = Problem::new("the packages have different versions", "choose one with --package NAME");
        return Err(problem.about("--prepend"));
    }
    let section = |notes: &Notes| {
        let text = notes.section(flags.date.as_deref(), flags.max_size);
        Ok((notes.release.clone(), text.map_err(|problem| problem.about("--max-size"))?))
    };
    all.iter().rev().map(section).collect()
}

pub(super) fn run(flags: &Changelog) -> Result<(), Error> {
    let Changelog { sources, including, prepend, output, date, basing, comparing, .. } = flags;
    let config = comparing.configuring.config()?;
    let destination = Destination::new(prepend.as_deref().or(output.as_deref()), &inputs(sources, &config))?;
    let options = comparing.options(&config);
    let mut found = Vec::new();
    with_progress(&options, |loader| match sources.as_slice() {
        [] | [_, _] => {
            basing.compare(loader, sources, &config).map(|it| found.push(sections(it, &config, flags)))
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
            Step::Next(_, report) => found.push(sections(Compared::Package(report), &config, flags)),
            Step::Unreadable(error) => {
                warn(&error.to_string());
                found.push(Ok(vec![(version.clone(), changelog::unread_section(&version))]));
            }
        }),
    })?;
    let sections = found.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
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
