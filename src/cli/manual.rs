//! The `completions` and `man` commands: each takes the definitions of all commands, and writes them out.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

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

pub(super) fn completions(Completions { shell }: &Completions, mut commands: Command) -> Result<(), Error> {
    // The generator panics if it cannot write, so it is given memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut commands, env!("CARGO_PKG_NAME"), &mut script);
    Destination::new(None, &[])?.write(|out| out.write_all(&script))
}

pub(super) fn man(Man { folder }: &Man, commands: Command) -> Result<(), Error> {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(commands, folder));
    written.map_err(|error| unwritable(&error).about(folder.display()))
}
