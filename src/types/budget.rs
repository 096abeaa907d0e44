//! Bounds the work of evaluating one type, and of answering one question of fit. Types can compute without end, and
//! evaluating one asks for others in turn.
//!
//! Work is counted in parts of types that are looked at or built. The count is kept for the thread, as it passes through
//! aliases, shapes and assignability alike.

use std::cell::Cell;

const STEPS_OF_AN_EVALUATION: usize = 60_000;
const DEEPEST: usize = 30;

thread_local! {
    static LEFT_TO_QUESTION: Cell<usize> = const { Cell::new(usize::MAX) };
    static LEFT_TO_EVALUATION: Cell<usize> = const { Cell::new(0) };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// False once the evaluation or the question that is under way has used up its budget.
pub(super) fn spend(steps: usize) -> bool {
    for left in [&LEFT_TO_QUESTION, &LEFT_TO_EVALUATION] {
        left.set(left.get().saturating_sub(steps));
    }
    LEFT_TO_QUESTION.get() > 0 && (DEPTH.get() == 0 || LEFT_TO_EVALUATION.get() > 0)
}

/// `None` if the budget runs out, as whatever was found until then may be wrong.
pub(super) fn evaluating<T>(cost: usize, evaluate: impl FnOnce() -> Option<T>) -> Option<T> {
    match DEPTH.get() {
        0 => LEFT_TO_EVALUATION.set(STEPS_OF_AN_EVALUATION),
        DEEPEST => LEFT_TO_EVALUATION.set(0),
        _ => {}
    }
    DEPTH.set(DEPTH.get() + 1);
    let result = spend(cost).then(evaluate).flatten().filter(|_| spend(0));
    DEPTH.set(DEPTH.get() - 1);
    result
}

/// The same for a question, with all the evaluations that it needs.
pub(super) fn asking<T>(steps: usize, answer: impl FnOnce() -> T) -> Option<T> {
    LEFT_TO_QUESTION.set(steps);
    let answer = answer();
    (LEFT_TO_QUESTION.replace(usize::MAX) > 0).then_some(answer)
}
