//! The `comment` command: takes a report in Markdown, and keeps it as one comment on the pull request.

use std::path::PathBuf;

use clap::Args;

use super::console::warn;
use crate::comment::{Failure, PullRequest};
use crate::error::{Error, Problem};
use crate::source::decode;

#[derive(Args)]
pub(super) struct Comment {
    /// What --format markdown wrote
    report: PathBuf,
    /// Tells this comment from those of other jobs on the same pull request
    #[arg(long, default_value = "", hide_default_value = true)]
    key: String,
}

pub(super) fn run(Comment { report, key }: &Comment) -> Result<(), Error> {
    let unreadable =
        |cause: String| Problem::new(cause, "write it with --format markdown=FILE").about(report.display());
    let bytes = std::fs::read(report).map_err(|error| unreadable(format!("it cannot be read: {error}")))?;
    let text = decode(&bytes).map_err(unreadable)?;
    match PullRequest::of_this_run().and_then(|request| request.keep_comment(key, &text)) {
        Ok(()) => Ok(()),
        Err(Failure::NotAllowed(why)) => {
            warn(&format!("no comment was written, as {why}"));
            Ok(())
        }
        Err(Failure::Other(problem)) => Err(problem.about("the comment")),
    }
}
