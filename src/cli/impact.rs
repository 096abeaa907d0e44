//! The `impact` command: takes a program and two versions of a package, or a revision to compare lock files with, and fails if the upgrade breaks the program.

use std::path::PathBuf;

use clap::Args;

use super::console::{warn, with_progress};
use super::exit::conclude;
use super::flags::Reading;
use super::formats::{Document, Outputs, Reporting};
use crate::error::{Error, Problem};
use crate::impact;
use crate::load::Options;
use crate::update::{self, Request, Update};

#[derive(Args)]
pub(super) struct Arguments {
    /// OLD, NEW and the program's files, folders or packages. With --base, only the program [default: this repository]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Review each package whose version in a lock file changed since this revision
    #[arg(long, value_name = "REV", conflicts_with = "import_name")]
    base: Option<String>,
    /// Also read the locked packages that depend on a bumped one
    #[arg(long, requires = "base")]
    dependencies: bool,
    /// What the program imports the SDK as [default: the name that OLD states]
    #[arg(long, value_name = "NAME")]
    import_name: Option<String>,
    /// Give a verdict even if some files could not be read
    #[arg(long)]
    allow_gaps: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: &Arguments) -> Result<u8, Error> {
    let Arguments { sources, base, dependencies, import_name, allow_gaps, reporting, reading } = arguments;
    let inputs: Vec<_> = sources.iter().map(PathBuf::as_path).collect();
    let outputs = Outputs::plan(reporting, &inputs)?;
    let options = impact::with_options(reading.options());
    if let Some(base) = base {
        let request = Request { base, paths: sources, with_dependents: *dependencies };
        let options = Options { exits_afterwards: false, ..options };
        let review = with_progress(&options, |loader| update::run(loader, &request))?;
        let review = Update { allows_gaps: *allow_gaps, ..review };
        outputs.write(Document::Update(&review))?;
        return conclude(review.outcome(), &review.verdict(), review.all_gaps().first(), &outputs);
    }
    let [old, new, paths @ ..] = &sources[..] else { return Err(too_few()) };
    paths.first().ok_or_else(too_few)?;
    let mut impact =
        with_progress(&options, |loader| impact::run(loader, old, new, paths, import_name.clone()))?;
    impact.allows_gaps = *allow_gaps;
    if let Some(name) = &impact.unimported {
        warn(&format!("nothing imports {name}; check the paths, or give --import-name"));
    }
    outputs.write(Document::Impact(&impact))?;
    conclude(impact.outcome(), &impact.verdict(), impact.all_gaps().next().map(|(_, gap)| gap), &outputs)
}

fn too_few() -> Error {
    Problem::new("it needs two versions and a program", "write `impact OLD NEW PATH`, or `impact --base REV`")
        .about("impact")
}
