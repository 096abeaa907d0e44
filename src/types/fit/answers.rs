//! The answers to questions of fit, and how they are kept.
//!
//! A question that is still open counts as a yes, so that recursive types end.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::{Side, Type, Version};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// The least of these, without asking further after a no.
pub(super) fn all(fits: impl IntoIterator<Item = Fit>) -> Fit {
    let least = fits.into_iter().try_fold(Fit::Yes, |least, fit| (fit != Fit::No).then(|| least.min(fit)));
    least.unwrap_or(Fit::No)
}

pub(super) fn any(fits: impl IntoIterator<Item = Fit>) -> Fit {
    let best = fits.into_iter().try_fold(Fit::No, |best, fit| (fit != Fit::Yes).then(|| best.max(fit)));
    best.unwrap_or(Fit::Yes)
}

/// Whether the first type, which is of this version, fits the second.
pub(super) type Question = Rc<(Version, Side, Type, Type)>;

#[derive(Clone, Copy)]
enum Answer {
    Open { is_relied_on: bool },
    Given(Fit),
}

#[derive(Default)]
pub(crate) struct Answers {
    all: FxHashMap<Question, Answer>,
    /// The questions that got a yes while others were open.
    hopeful: Vec<Question>,
    /// For each open question, how many were hopeful before it.
    open: Vec<usize>,
    /// How many questions ran out of steps.
    pub(super) run_out: usize,
}

impl Answers {
    pub(super) fn get(&mut self, question: &Question) -> Option<Fit> {
        match self.all.get_mut(question)? {
            Answer::Given(fit) => Some(*fit),
            Answer::Open { is_relied_on } => {
                *is_relied_on = true;
                Some(Fit::Yes)
            }
        }
    }

    pub(super) fn open(&mut self, question: Question) {
        self.all.insert(question, Answer::Open { is_relied_on: false });
        self.open.push(self.hopeful.len());
    }

    /// If it was wrongly taken for a yes, each yes since it was opened is forgotten.
    pub(super) fn close(&mut self, question: Question, fit: Fit) {
        let since = self.open.pop().unwrap_or_default();
        if self.open.is_empty() && fit == Fit::Yes {
            self.hopeful.clear();
        } else if fit == Fit::Yes {
            self.hopeful.push(question.clone());
        }
        let before = self.all.insert(question, Answer::Given(fit));
        if fit != Fit::Yes && matches!(before, Some(Answer::Open { is_relied_on: true })) {
            self.hopeful.drain(since..).for_each(|doubtful| _ = self.all.remove(&doubtful));
        }
    }
}
