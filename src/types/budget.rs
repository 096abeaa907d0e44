//! Bounds the work of evaluating one type. Types can compute without end, and evaluating one asks for others in turn.
//!
//! The count is kept for the thread, as the evaluation passes through aliases, shapes and assignability alike.

use std::cell::Cell;

/// In parts of types that are looked at or built.
const STEPS: usize = 30_000;
const DEEPEST: usize = 30;

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(0) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// False once the evaluation that is under way has used up its budget.
pub(super) fn spend(steps: usize) -> bool {
    LEFT.set(LEFT.get().saturating_sub(steps));
    DEPTH.get() == 0 || LEFT.get() > 0
}

/// `None` if the budget runs out, as whatever was found until then may be wrong.
pub(super) fn evaluating<T>(cost: usize, evaluate: impl FnOnce() -> Option<T>) -> Option<T> {
    match DEPTH.get() {
        0 => LEFT.set(STEPS),
        DEEPEST => LEFT.set(0),
        _ => {}
    }
    DEPTH.set(DEPTH.get() + 1);
    let result = spend(cost).then(evaluate).flatten().filter(|_| spend(0));
    DEPTH.set(DEPTH.get() - 1);
    result
}
