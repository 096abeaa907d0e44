//! Shell completions and man pages, both made from the definitions of the commands.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::args::Cli;
use super::output::{Destination, unwritable};
use crate::error::Error;

#[derive(Args)]
pub(super) struct Completions {
    /// The shell to write them for
    shell: Shell,
}

#[derive(Args)]
pub(super) struct Man {
    /// Where to write a page for sdkdrift and one for each command
    folder: PathBuf,
}

pub(super) fn completions(Completions { shell }: &Completions) -> Result<(), Error> {
    // The generator panics if it cannot write, so it is given memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    Destination::new(None, &[])?.write(|out| out.write_all(&script))
}

pub(super) fn man(Man { folder }: &Man) -> Result<(), Error> {
    let written =
        std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.map_err(|error| unwritable(&error).about(folder.display()))
}
