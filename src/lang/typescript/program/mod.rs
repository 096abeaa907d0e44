//! Takes the text of a user's TypeScript or JavaScript file, and gives it in the shared form of a `program`.

mod expressions;
mod functions;
mod lowering;
mod markup;
mod parts;
mod statements;
mod types;

use super::parser;
use crate::lang::program::Stmt;
use lowering::Lowering;

pub(super) fn of(file: &parser::File) -> Vec<Stmt> {
    Lowering::items(&file.module.body)
}
