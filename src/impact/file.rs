//! Takes one file of a user's program, and gives its statements, or the reason why it could not be read.

use crate::error::Error;
use crate::lang::Frontend;
use crate::lang::limiter::{Refusal, guarded};
use crate::lang::program::Stmt;
use crate::limits::Limits;
use crate::source::{self, ProgramFile};

pub(super) struct File {
    pub found: ProgramFile,
    pub text: String,
    pub body: Vec<Stmt>,
    pub fault: Option<String>,
}

impl File {
    pub fn read(found: ProgramFile, frontend: &dyn Frontend, limits: Limits) -> Result<Self, Error> {
        let read = guarded(&found.path, limits, || {
            let text = source::decode(&found.bytes)?;
            Ok((frontend.lower_program(&found.path, &text)?, text.into_owned()))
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
