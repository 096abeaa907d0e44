//! Takes the old and the new version number, and says whether that step allows breaking changes.

use std::fmt;

use crate::error::Problem;
use crate::model::VersionNumber;
use crate::report::{Bump, Release};

pub(super) struct Step {
    old: Option<VersionNumber>,
    new: Option<VersionNumber>,
    /// The new version, if it is a placeholder for the next major one.
    next_major: Option<String>,
}

impl Step {
    pub fn between(old: &Release, new: &Release) -> Result<Self, Problem> {
        let next_major = new.version.clone().filter(|_| new.starts_major && new.number().is_none());
        match (old.number(), new.number()) {
            (Some(old), Some(new)) if new.order(&old).is_lt() => Err(Problem::new(
                format!("the version goes down, from {old} to {new}"),
                "raise the new version; or are the arguments swapped? The old version comes first",
            )),
            (old, new) => Ok(Self { old, new, next_major }),
        }
    }

    /// `None` where a version is unknown or the two are the same.
    pub fn bump(&self) -> Option<Bump> {
        if self.next_major.is_some() {
            return Some(Bump::Major);
        }
        let (old, new) =
            self.old.as_ref().zip(self.new.as_ref()).filter(|(old, new)| old.order(new).is_lt())?;
        let (from, to) = (old.release(), new.release());
        Some(match (0..4).find(|&part| from[part] != to[part]) {
            Some(0 | 1) => Bump::Major,
            Some(2) => Bump::Minor,
            // From 2.0.0a1 to 2.0.0 is still the making of a major release.
            None if old.is_before_its_release() && to[2..] == [0, 0] => Bump::Major,
            None if old.is_before_its_release() && to[3] == 0 => Bump::Minor,
            Some(_) | None => Bump::Patch,
        })
    }

    fn is_before_one(&self) -> bool {
        self.new.as_ref().or(self.old.as_ref()).is_some_and(VersionNumber::is_before_one)
    }

    pub fn allows_breaks(&self, zero_may_break: bool) -> bool {
        self.bump().is_some_and(|bump| {
            bump == Bump::Major || (self.is_before_one() && (bump == Bump::Minor || zero_may_break))
        })
    }

    pub fn needed(&self) -> &'static str {
        if self.is_before_one() { "a minor release while below 1.0" } else { "a major release" }
    }

    /// The lowest version after the old one that may break.
    pub fn next_breaking(&self) -> Option<String> {
        let [epoch, major, minor, _] = self.old.as_ref()?.release();
        Some(match (epoch, major) {
            (0, 0) => format!("0.{}.0", minor.saturating_add(1)),
            (0, _) => format!("{}.0.0", major.saturating_add(1)),
            _ => format!("{epoch}!{}.0.0", major.saturating_add(1)),
        })
    }

    pub fn advice(&self) -> String {
        match (self.next_breaking(), self.bump()) {
            (Some(next), Some(_)) => format!("Release it as {next}."),
            (Some(next), None) if self.new.is_some() => format!("Raise its version to {next}."),
            (Some(next), None) => format!("Release it as {next}, and say so with --new-version {next}."),
            (None, _) => "Give the versions with --old-version and --new-version.".to_owned(),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.old, &self.new, self.bump()) {
            _ if let Some(next) = &self.next_major => write!(out, "{next} starts a major release"),
            (Some(old), Some(new), Some(bump)) => write!(out, "{old} → {new} is a {bump} release"),
            (Some(old), Some(_), None) => write!(out, "the version is still {old}"),
            (_, None, _) => out.write_str("the new version is missing or a placeholder"),
            (None, ..) => out.write_str("the old version is missing or a placeholder"),
        }
    }
}
