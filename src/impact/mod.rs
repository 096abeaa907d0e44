//! Finds the lines of a user's program that the findings of a diff touch.
//!
//! The program is followed, not run: `flow` gives each expression a `value` that says where it came from, so a
//! name is a hit only if it leads to the SDK. `calls` and `library` follow the program's own functions and the
//! standard ones, and `names`, `invoke`, `inputs` and `outputs` hold each use of the SDK against the findings.
//!
//! Invariant: where a value that cannot be followed meets a change, the line is listed to be checked by hand.

mod annotations;
mod calls;
mod effects;
mod fit;
mod flow;
mod inputs;
mod invoke;
mod library;
mod modules;
mod names;
mod outputs;
mod parts;
mod report;
pub(crate) mod run;
mod sdk;
mod tracer;
mod value;

use rayon::prelude::*;

use crate::compare::Matching;
use crate::error::Error;
use crate::lang::limiter::{Refusal, guarded};
use crate::lang::lower_program;
use crate::lang::program::Stmt;
use crate::limits::Limits;
use crate::model::{Gap, Language};
use crate::report::Report;
use crate::source::{self, ProgramFile};
pub(crate) use report::{Impact, Use, Verdict};

struct File {
    found: ProgramFile,
    text: String,
    body: Vec<Stmt>,
    fault: Option<String>,
}

impl File {
    fn read(found: ProgramFile, language: Language, limits: Limits) -> Result<Self, Error> {
        let read = guarded(&found.path, limits, || {
            let text = source::decode(&found.bytes)?;
            Ok((lower_program(language, &found.path, &text)?, text.into_owned()))
        });
        match read {
            Ok((body, text)) => Ok(Self { found, text, body, fault: None }),
            Err(Refusal::Unreadable(reason)) => {
                Ok(Self { found, text: String::new(), body: Vec::new(), fault: Some(reason) })
            }
            Err(Refusal::OutOfTime(problem)) => Err(problem.about(found.path)),
        }
    }
}

pub(crate) fn impact(
    report: Report,
    matching: &Matching,
    import_name: String,
    files: Vec<ProgramFile>,
    limits: Limits,
) -> Result<Impact, Error> {
    let files: Vec<_> = files
        .into_par_iter()
        .map(|found| File::read(found, report.old.language, limits))
        .collect::<Result<_, _>>()?;
    let sdk = sdk::Sdk::new(matching, report.findings(), &import_name);
    let tracer::Trace { hits, is_imported, abandoned } = tracer::Tracer::new(&sdk, &files).trace();
    let gaps = files.iter().enumerate().filter_map(|(index, file)| {
        let too_involved =
            || abandoned.contains(&index).then(|| "its values are too involved to follow".to_owned());
        let reason = file.fault.clone().or_else(too_involved)?;
        Some(Gap { file: file.found.path.clone(), reason, digest: String::new() })
    });
    let uses = hits.into_iter().map(|((site, finding), verdict)| {
        let file = &files[site.file];
        Use::new(&file.found.path, &file.text, site.span, finding, verdict)
    });
    let unimported = (!is_imported).then_some(import_name);
    Ok(Impact::new(report, uses.collect(), gaps.collect(), files.len(), unimported))
}
