//! Any report as one page that needs no other file.
//!
//! Invariant: a package's text reaches the page only through the template, which escapes it, and the
//! script never writes markup. The page's own policy allows no other script and no request.

mod audit;
mod diff;
mod history;
mod impact;
mod page;

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};

pub(crate) use page::Page;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

pub(crate) fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    // The template's indentation would be repeated for each of thousands of findings.
    let template: String = TEMPLATE.lines().map(str::trim).collect();
    // A browser hashes the script with `\n` line ends, whatever a checkout made of them.
    let script = SCRIPT.replace('\r', "");
    let values = context! {
        page => Value::from(Serde(page)),
        style => Value::from_safe_string(STYLE.to_owned()),
        script_hash => BASE64_STANDARD.encode(Sha256::digest(&script)),
        script => Value::from_safe_string(script),
    };
    // The name's ending turns escaping on.
    let html =
        Environment::new().render_named_str("page.html", &template, values).map_err(io::Error::other)?;
    writeln!(out, "{html}")
}
