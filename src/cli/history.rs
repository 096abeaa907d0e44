//! The `history` command: takes a series of releases, and writes a row on each.

use std::path::PathBuf;

use clap::{Args, ColorChoice, ValueEnum};

use super::console::with_progress;
use super::flags::{Configuring, Including, Reading};
use super::output::{Destination, inputs};
use crate::error::Error;
use crate::load::Options;
use crate::render::{history, html};
use crate::report::Pattern;

#[derive(Args)]
pub(super) struct Arguments {
    /// pypi:NAME@A..B or npm:NAME@A..B, where either end may be left out; or sources, oldest first
    #[arg(required = true, value_name = "RANGE|SOURCE")]
    sources: Vec<PathBuf>,
    /// Follow this module, resource, type or property through the releases; repeatable
    #[arg(long, value_name = "PATTERN")]
    symbol: Vec<Pattern>,
    /// How to write the history
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    including: Including,
    #[command(flatten)]
    configuring: Configuring,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    Html,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Error> {
    let config = arguments.configuring.config()?;
    let destination = Destination::new(arguments.output.as_deref(), &inputs(&arguments.sources, &config))?;
    let quotes_declarations = matches!(arguments.format, Format::Html);
    let history = with_progress(&Options { quotes_declarations, ..arguments.reading.options() }, |loader| {
        crate::history::run(
            loader,
            &arguments.sources,
            arguments.including.inclusion(),
            arguments.symbol.clone(),
            &config,
        )
    })?;
    destination.write(|out| match arguments.format {
        Format::Table => history::table(&history, destination.terminal(ColorChoice::Auto), out),
        Format::Json => history::json(&history, out),
        Format::Html => html::write(&(&history).into(), out),
    })
}
