//! Writes warnings, errors and progress to standard error.

use std::io::{self, Write};

use super::bar;
use crate::error::Error;
use crate::load::{Loader, Options};
use crate::progress::Progress;
use crate::render;

pub(super) fn tell(text: &str) {
    let _ = text.lines().try_for_each(|line| writeln!(io::stderr(), "{}", render::inert(line)));
}

pub(super) fn warn(warning: &str) {
    tell(&format!("warning: {}", render::printable(warning)));
}

/// Runs `work` with a progress bar, and then writes the warnings that it gave.
pub(super) fn with_progress<T>(
    options: &Options,
    work: impl FnOnce(&Loader) -> Result<T, Error>,
) -> Result<T, Error> {
    let progress = Progress::default();
    let outcome = bar::while_working(&progress, || work(&Loader::new(options, &progress)));
    progress.into_warnings().iter().for_each(|warning| warn(warning));
    outcome
}
