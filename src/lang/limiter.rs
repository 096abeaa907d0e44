//! Holds the reading of one file to the limits on nesting and time, and contains a parser's panic.
//!
//! Each parser takes its tokens through a [`DepthLimiter`], which ends the input before a tree can grow so deep that
//! building, walking or dropping it would overflow the stack. The limits are kept for the thread, as the parsers
//! are also called on annotations, far from where a file is opened.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::error::{Problem, panic_message};
use crate::limits::{Limits, exceeded};

/// `a.b.c` and `a | b | c` nest without brackets. Each level of depth allows this much of such a chain.
const LINKS_FOR_A_LEVEL: u64 = 200;
const STEPS_BETWEEN_CLOCKS: u32 = 1024;
/// A parser's own recursion gets one part of the stack, as what walks its tree may need more.
const PARTS_OF_STACK: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum LimitHit {
    Depth,
    Time,
}

#[derive(Clone, Copy)]
struct ParseBudget {
    max_depth: u64,
    stack_start: usize,
    most_stack: usize,
    /// `None` if it is too far off for the clock.
    deadline: Option<Instant>,
}

thread_local! {
    static BUDGET: Cell<Option<ParseBudget>> = const { Cell::new(None) };
    static LIMIT_HIT: Cell<Option<LimitHit>> = const { Cell::new(None) };
    static STEPS: Cell<u32> = const { Cell::new(0) };
}

pub(crate) enum Refusal {
    /// This file is a gap, for this reason.
    Unreadable(String),
    /// The whole source is refused, as each further file might take as long.
    OutOfTime(Problem),
}

fn stack_position() -> usize {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr()
}

pub(crate) fn guarded<T>(
    path: &str,
    limits: Limits,
    read: impl FnOnce() -> Result<T, String>,
) -> Result<T, Refusal> {
    BUDGET.set(Some(ParseBudget {
        max_depth: limits.max_depth,
        stack_start: stack_position(),
        most_stack: limits.stack_bytes() / PARTS_OF_STACK,
        deadline: Instant::now().checked_add(Duration::from_secs(limits.max_parse_time)),
    }));
    let read = catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|panic| Err(format!("the parser failed on it: {}", panic_message(&*panic))));
    BUDGET.set(None);
    match LIMIT_HIT.take() {
        None => read.map_err(Refusal::Unreadable),
        Some(LimitHit::Depth) => Err(Refusal::Unreadable(format!(
            "it nests deeper than the limit of {} that --max-depth sets",
            limits.max_depth
        ))),
        Some(LimitHit::Time) => {
            let cause = format!("{path} takes more than the limit of {} s to parse", limits.max_parse_time);
            Err(Refusal::OutOfTime(exceeded(cause, "--max-parse-time")))
        }
    }
}

/// What a token does to the depth of the tree.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Open,
    Close,
    /// Ends one item of a list or block.
    Separator,
    /// Any other token, by how much deeper it may make its item.
    Link(u64),
    /// The same for a token such as `else`, whose chain goes on past separators.
    LastingLink,
}

impl Step {
    pub const WORD: Self = Self::Link(1);
    pub const DOT: Self = Self::Link(2);
    pub const OPERATOR: Self = Self::Link(OPERATOR);
}

const OPERATOR: u64 = 4;
/// swc takes quadratic time over a chain of `else if`.
const LASTING: u64 = 25;

/// A bound on the height of the tree within the innermost brackets. A copy is cheap, for parsers that backtrack.
#[derive(Clone, Default)]
pub(super) struct DepthLimiter {
    outer: Option<Rc<DepthLimiter>>,
    depth: u64,
    lasting: u64,
    /// Of the current item: its own links, and its tallest brackets.
    links: u64,
    inner: u64,
    /// Of all items so far.
    tallest: u64,
}

impl DepthLimiter {
    /// False once a limit has been passed.
    pub fn allows(&mut self, step: Step) -> bool {
        let Some(budget) = BUDGET.get() else { return true };
        match step {
            Step::Open => {
                *self = Self {
                    depth: self.depth + 1,
                    outer: Some(std::mem::take(self).into()),
                    ..Self::default()
                }
            }
            Step::Close => {
                let height = self.lasting + self.tallest;
                *self = self.outer.take().map(Rc::unwrap_or_clone).unwrap_or_else(|| self.clone());
                (self.links, self.inner) = (self.links + OPERATOR, self.inner.max(height));
            }
            Step::Separator => (self.links, self.inner) = (0, 0),
            Step::Link(weight) => self.links += weight,
            Step::LastingLink => self.lasting += LASTING,
        }
        self.tallest = self.tallest.max(self.links + self.inner);
        let max_depth = budget.max_depth;
        if self.depth > max_depth
            || self.lasting + self.tallest > max_depth * LINKS_FOR_A_LEVEL
            || budget.stack_start.abs_diff(stack_position()) > budget.most_stack
        {
            LIMIT_HIT.set(Some(LimitHit::Depth));
        }
        may_go_on()
    }
}

/// Counts a step of work. False once a limit has been passed.
pub(super) fn may_go_on() -> bool {
    STEPS.set(STEPS.get().wrapping_add(1));
    let is_late = |budget: ParseBudget| budget.deadline.is_some_and(|deadline| Instant::now() > deadline);
    if STEPS.get().is_multiple_of(STEPS_BETWEEN_CLOCKS) && BUDGET.get().is_some_and(is_late) {
        LIMIT_HIT.set(Some(LimitHit::Time));
    }
    LIMIT_HIT.get().is_none()
}
