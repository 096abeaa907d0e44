//! Takes a file's code in the form of a `program`, and gives the requests that it sends and the wire names that it states.
//!
//! It knows the shapes that generators of HTTP clients write, and no language. `senders` lists the functions, `requests`
//! finds the verb and path in one, `payload` follows what it sends back to the parameters, and `wire_names` reads the
//! tables. `attach` puts all that on the linked surface.

mod attach;
mod code;
mod payload;
mod requests;
mod senders;
mod wire_names;

pub(super) use attach::Unattached;
pub(super) use code::{assignments, text_of};

use super::program::Stmt;
use crate::link::file_api::Wiring;
use crate::model::http::Http;

/// `source` is the text that the program was lowered from.
pub(super) fn read(program: &[Stmt], source: &str) -> Wiring {
    let http = Http {
        requests: senders::requests(program, source),
        wire_names: wire_names::read(program),
        ..Http::default()
    };
    Wiring { http, ..Wiring::default() }
}
