//! Writes a snapshot piece by piece and on every core, as the largest run to hundreds of megabytes.

use std::io::{self, Write};

use rayon::ThreadPool;
use rayon::prelude::*;
use serde::Serialize;

use super::format::{stored_source, stored_symbol};
use super::header::{FORMAT, FORMAT_VERSION, READER_VERSION};
use super::layout::Reviewable;
use crate::model::{Surface, Symbol};

/// How many symbols are held as text at a time.
const BATCH: usize = 4096;

pub(crate) fn write(surface: &Surface, threads: &ThreadPool, out: &mut dyn Write) -> io::Result<()> {
    let Surface { package, installed, root, spellings, gaps, flaws, is_partial, symbols, .. } = surface;
    let mut opening = vec![field(1, "format", &FORMAT)?, field(1, "format_version", &FORMAT_VERSION)?];
    if !surface.is_early {
        opening.push(field(1, "reader_version", &READER_VERSION)?);
    }
    opening.extend([
        field(1, "package", package)?,
        field(1, "root", root)?,
        field(1, "spellings", spellings)?,
        field(1, "gaps", gaps)?,
        field(1, "is_partial", is_partial)?,
    ]);
    if !surface.type_only.is_empty() {
        opening.push(field(1, "type_only", &surface.type_only)?);
    }
    if !surface.extents.is_empty() {
        opening.push(field(1, "extents", &surface.extents)?);
    }
    if !surface.shared_stars.is_empty() {
        opening.push(field(1, "shared_stars", &surface.shared_stars)?);
    }
    if let Some(provider) = &surface.provider {
        opening.push(field(1, "provider", provider)?);
    }
    out.write_all(b"{")?;
    out.write_all(&opening.join(&b','))?;
    if let Some(installed) = installed {
        out.write_all(b",")?;
        out.write_all(&field(1, "installed", installed)?)?;
    }
    by_symbol("symbols", symbols, |symbol| field(2, &symbol.name, &stored_symbol(symbol)), threads, out)?;
    if !surface.http.requests.is_empty() {
        out.write_all(b",")?;
        out.write_all(&field(1, "http", &surface.http)?)?;
    }
    by_symbol("sources", symbols, |symbol| field(2, &symbol.name, &stored_source(symbol)), threads, out)?;
    if !surface.bindings.is_empty() {
        out.write_all(b",")?;
        out.write_all(&field(1, "bindings", &surface.bindings)?)?;
    }
    out.write_all(b",")?;
    out.write_all(&field(1, "flaws", flaws)?)?;
    out.write_all(b"\n}\n")
}

/// A key on a line of its own, and its value.
fn field(depth: usize, key: &str, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(1024);
    Reviewable::new_line(&mut text, depth)?;
    serde_json::to_writer(&mut text, key)?;
    text.extend(b": ");
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Reviewable::at(depth)))?;
    Ok(text)
}

fn by_symbol(
    key: &str,
    symbols: &[Symbol],
    as_text: impl Fn(&Symbol) -> io::Result<Vec<u8>> + Sync,
    threads: &ThreadPool,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, ",\n \"{key}\": {{")?;
    let mut separator = "";
    for batch in symbols.chunks(BATCH) {
        for text in threads.install(|| batch.par_iter().map(&as_text).collect::<Vec<_>>()) {
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            out.write_all(&text?)?;
        }
    }
    out.write_all(b"\n }")
}
