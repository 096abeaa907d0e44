//! The rules of `impact`, for a line that the new version refuses though no finding of the diff says why.

use super::rule::{Command, Rule, Severity};

rules! {
    Impact;

    NAME_NOT_FOUND = "name-not-found", Breaking {
        summary: "The program uses a module, name or member that the new version lacks.",
        explanation: "It may have been private, or the value may be of another type now.",
        remedy: "Use what the new version has in its place.",
    }
    CALL_REJECTED = "call-rejected", Breaking {
        summary: "The arguments of a call, or the keys of an object, no longer match.",
        explanation: "The new version takes fewer or other ones, or needs one that is left out.",
        remedy: "Give what the new version takes.",
    }
    VALUE_REJECTED = "value-rejected", Breaking {
        summary: "A value no longer fits where the program uses it.",
        explanation: "The old version's types allowed it, or did not say.",
        remedy: "Convert the value, or test it first.",
    }
    SUBCLASS_REJECTED = "subclass-rejected", Breaking {
        summary: "A class of the program no longer fits its base.",
        explanation: "The base is final now, or may call an overriding method with other arguments.",
        remedy: "Make the class match its new base.",
    }
}
