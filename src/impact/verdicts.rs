//! Follows a program against both versions, and gives the uses that the upgrade touches.

use std::collections::BTreeSet;

use super::fault::{Fault, Refusal};
use super::graft::MARK;
use super::program::Program;
use super::report::{Cause, Found, Rejection, Use, Verdict};
use super::rounds::Upgrade;
use super::value::Site;
use crate::lang;
use crate::line_index::LineIndex;
use crate::model::{Both, Gap, Name, Surface, Type, join};
use crate::rules::impact as rules;
use crate::source::ProgramFile;

/// How much of a type a message shows.
const LONGEST_TYPE: usize = 80;

/// A program, and which of it counts.
#[derive(Clone, Copy)]
pub(crate) struct User<'a> {
    pub program: &'a Program,
    /// Whether this file gets the package in these versions.
    pub is_meant: &'a (dyn Fn(&ProgramFile) -> bool + Sync),
    /// False for another's code, which nobody checks the types of.
    pub is_type_checked: bool,
}

/// Whether a file of a package is among those that its users run, as far as its path shows.
pub(crate) fn is_shipped(path: &str) -> bool {
    const ASIDE: [&str; 8] =
        ["test", "tests", "__tests__", "spec", "example", "examples", "docs", "benchmarks"];
    !lang::is_for_tools(path) && !path.split(['/', '.']).any(|word| ASIDE.contains(&word))
}

impl<'a> User<'a> {
    /// The code of a package, as its users meet it.
    pub fn published(program: &'a Program) -> Self {
        Self { program, is_meant: &|file| is_shipped(&file.path), is_type_checked: false }
    }
}

pub(super) fn find(upgrade: &Upgrade, user: User) -> Found {
    let (program, Upgrade { matching, import_name, .. }) = (user.program, upgrade);
    let (files, Both { old: before, new: after }) = upgrade.trace(program, user.is_meant);
    let mut found = Found { files: program.files.len(), is_imported: !files.is_empty(), ..Found::default() };
    let mut hits: Vec<_> = before
        .hits
        .into_iter()
        .chain(after.hits)
        .map(|((at, it), verdict)| (at, Cause::Finding(it), verdict, false))
        .collect();
    for fault in after.faults.without(&before.faults) {
        if fault.member.as_ref().is_some_and(|name| program.augmented.contains(name)) {
            continue;
        }
        let mut causes: Vec<_> = fault.causes.iter().map(|&finding| Cause::Finding(finding)).collect();
        if causes.is_empty() {
            causes.push(Cause::Rejection(rejection(&fault, matching.surfaces.new, import_name)));
        }
        let needs_checker = !fault.refusal.fails_at_run_time();
        for at in
            [fault.at].into_iter().chain(fault.passed_at).filter(|_| user.is_type_checked || !needs_checker)
        {
            hits.extend(causes.iter().map(|cause| (at, cause.clone(), Verdict::Breaks, needs_checker)));
        }
    }
    let versioned = &before.versioned | &after.versioned;
    hits.retain(|(at, ..)| files.contains(&at.file));
    for (at, _, verdict, _) in hits.iter_mut().filter(|(_, _, verdict, _)| *verdict == Verdict::Breaks) {
        let mut earlier = versioned.range(Site { file: at.file, ..Site::default() }..=*at);
        // Which side of a test of the version runs is not worked out.
        if earlier.any(|code| code.contains(*at)) {
            *verdict = Verdict::Check;
        }
    }
    hits.retain(|(_, _, verdict, _)| user.is_type_checked || *verdict == Verdict::Breaks);
    hits.sort_by_key(|(at, ..)| *at);
    for in_file in hits.chunk_by(|a, b| a.0.file == b.0.file) {
        let file = &program.files[in_file[0].0.file];
        let (index, lines) = (LineIndex::new(&file.text, 1), Vec::from_iter(file.text.split('\n')));
        let mut seen = BTreeSet::new();
        for (Site { span, .. }, cause, verdict, needs_checker) in in_file {
            let line = index.line(span.start);
            let text = |line: u32| lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default();
            let is_excused =
                *needs_checker && program.frontend.programs().is_unchecked(text(line - 1), text(line));
            if !is_excused && seen.insert((line, cause, verdict)) {
                found.uses.push(Use::new(
                    &file.found,
                    &file.text,
                    (line, text(line)),
                    *span,
                    cause.clone(),
                    *verdict,
                ));
            }
        }
    }
    let abandoned = before.abandoned.union(&after.abandoned).map(|&file| Gap {
        file: program.files[file].found.path.clone(),
        reason: "its values are too involved to follow".to_owned(),
        ..Gap::default()
    });
    Found { gaps: abandoned.collect(), ..found }
}

fn unmarked(part: Type) -> Type {
    match &part {
        Type::Named(third) => Type::Named(third.name.trim_start_matches(MARK).into()),
        _ => part,
    }
}

/// Puts into words a fault that no finding explains.
fn rejection(fault: &Fault, surface: &Surface, import_name: &str) -> Rejection {
    let spell = |ty: &Type| {
        let mut text = (surface.rules.spell)(&ty.clone().rewrite(&mut unmarked), false);
        if text.len() > LONGEST_TYPE {
            text.replace_range(text.floor_char_boundary(LONGEST_TYPE).., "…");
        }
        text
    };
    let symbol = Name::from(fault.symbol.trim_start_matches(['/', MARK]));
    let package = if fault.symbol.starts_with(MARK) { "" } else { import_name };
    let (path, member) = (join(package, &symbol), fault.member.as_deref().unwrap_or_default());
    let callee = if symbol.is_empty() { "The type" } else { &symbol };
    let (rule, message) = match &fault.refusal {
        Refusal::Name => (rules::NAME_NOT_FOUND, format!("There is no {path} now.")),
        Refusal::Loading => (
            rules::NAME_NOT_FOUND,
            format!("{path} can no longer be loaded, or used as a value, in this way."),
        ),
        Refusal::Member(Type::Object(fields)) if fields.is_empty() && fault.heir.is_some() => {
            (rules::NAME_NOT_FOUND, format!("This class has no {member}, as its base is gone."))
        }
        Refusal::Member(ty) | Refusal::MemberOfSome(ty) => match member {
            "()" => (rules::CALL_REJECTED, format!("This is now {}, which cannot be called.", spell(ty))),
            "operators" => (
                rules::VALUE_REJECTED,
                format!("This is now {}, which cannot be used with this operator.", spell(ty)),
            ),
            "[]" => {
                (rules::VALUE_REJECTED, format!("This is now {}, which has no such elements.", spell(ty)))
            }
            _ => (rules::NAME_NOT_FOUND, format!("{} has no {member}.", spell(ty))),
        },
        Refusal::Absence => {
            (rules::VALUE_REJECTED, "This value may be absent, which is no longer in order here.".to_owned())
        }
        Refusal::Unawaited => (rules::CALL_REJECTED, format!("{callee} does nothing unless it is awaited.")),
        Refusal::Assignment => (rules::VALUE_REJECTED, format!("{member} is read-only now.")),
        Refusal::Key => (rules::CALL_REJECTED, format!("{callee} takes no {member}.")),
        Refusal::Position => (rules::CALL_REJECTED, format!("{callee} takes no argument at this position.")),
        Refusal::LeftOut | Refusal::Unmet => (rules::CALL_REJECTED, format!("{callee} needs {member}.")),
        Refusal::TypeArguments => (rules::CALL_REJECTED, format!("{callee} takes other type arguments.")),
        Refusal::End => (
            rules::VALUE_REJECTED,
            "This function no longer covers all cases, and so may end without a result.".to_owned(),
        ),
        Refusal::Untyped => {
            (rules::VALUE_REJECTED, "This parameter has no type, as what gave it one is gone.".to_owned())
        }
        Refusal::Value(Type::NEVER) => {
            (rules::VALUE_REJECTED, "This value does not fit the type that is declared for it.".to_owned())
        }
        Refusal::Value(ty) => (rules::VALUE_REJECTED, format!("This value does not fit {}.", spell(ty))),
        Refusal::Base => (rules::SUBCLASS_REJECTED, format!("{callee} is final.")),
        Refusal::Override => {
            (rules::SUBCLASS_REJECTED, format!("This method does not take every call of {callee}."))
        }
    };
    Rejection { rule, symbol, member: fault.member.clone(), message }
}
