//! Takes the lines of a Python file, and gives what it says of HTTP.
//!
//! `excerpt` keeps the few statements that can say anything, and `lang/http` reads those. `tables` reads the types that
//! some generated clients state only in dicts.

mod excerpt;
mod tables;

use super::lines::Line;
use super::program;
use crate::lang::http;
use crate::link::file_api::Wiring;

pub(super) fn read(source: &str, lines: &[Line]) -> Option<Box<Wiring>> {
    let excerpt = excerpt::of(source, lines)?;
    let program = program::read(&excerpt.text).ok()?;
    let mut wiring = http::read(&program, &excerpt.text);
    tables::read(&program, &|offset| excerpt.line_at(offset), &mut wiring);
    Some(wiring.into())
}
