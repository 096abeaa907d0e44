//! The `diff` command: takes two sources, and writes what changed between them.

use std::path::PathBuf;

use clap::Args;

use super::console::with_progress;
use super::flags::{Comparing, Selection};
use super::formats::{Document, Outputs, Reporting};
use super::output::inputs;
use crate::error::Error;
use crate::load::Options;
use crate::repository;

#[derive(Args)]
pub(super) struct Diff {
    /// The earlier version
    old: PathBuf,
    /// The later version, in the same language
    new: PathBuf,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    comparing: Comparing,
}

pub(super) fn run(Diff { old, new, reporting, selection, comparing }: &Diff) -> Result<(), Error> {
    let config = comparing.configuring.config()?;
    let outputs = Outputs::plan(reporting, &inputs([old, new], &config))?;
    let options = Options { quotes_declarations: outputs.has_html(), ..comparing.options(&config) };
    let mut compared = with_progress(&options, |loader| repository::sources(loader, Some(old), new))?;
    compared.apply(&config);
    outputs.write(Document::Diff(&compared.whole().view(&selection.filter())))
}
