//! Takes the outcome of a command, and gives its exit code.

use super::console::tell;
use super::formats::Outputs;
use crate::error::{Error, Problem};
use crate::model::Gap;
use crate::report::Outcome;

pub(super) const SUCCESS: u8 = 0;
const FAILED: u8 = 1;
/// Wrong usage included.
pub(super) const COULD_NOT_ANALYSE: u8 = 2;

/// The exit code of a command that can fail, once its report is written.
pub(super) fn conclude(
    outcome: Outcome,
    verdict: &str,
    first_gap: Option<&Gap>,
    outputs: &Outputs,
) -> Result<u8, Error> {
    if let Some(gap) = first_gap.filter(|_| outcome == Outcome::Incomplete) {
        let problem = Problem::new(
            format!("it was not read: {}", gap.reason),
            "correct that, or pass --allow-gaps to judge the rest",
        );
        return Err(problem.about(&gap.file));
    }
    if !outputs.uses_standard_output() {
        tell(verdict);
    }
    Ok(if outcome == Outcome::Passed { SUCCESS } else { FAILED })
}
