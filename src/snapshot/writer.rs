//! Writes a snapshot piece by piece and on every core, as the largest run to hundreds of megabytes.

use std::io::{self, Write};

use rayon::ThreadPool;
use rayon::prelude::*;
use serde::Serialize;

use super::format::{stored_source, stored_symbol};
use super::header::{FORMAT, FORMAT_VERSION, READER_VERSION};
use super::layout::Reviewable;
use crate::model::{Surface, Symbol, Symbols};

/// How many symbols are held as text at a time.
const BATCH: usize = 1024;

pub(crate) fn write(surface: &Surface, threads: &ThreadPool, out: &mut dyn Write) -> io::Result<()> {
    let Surface { package, installed, root, spellings, gaps, flaws, is_partial, symbols, .. } = surface;
    let mut opening = vec![field("format", &FORMAT)?, field("format_version", &FORMAT_VERSION)?];
    if !surface.is_early {
        opening.push(field("reader_version", &READER_VERSION)?);
    }
    opening.extend([
        field("package", package)?,
        field("root", root)?,
        field("spellings", spellings)?,
        field("gaps", gaps)?,
        field("is_partial", is_partial)?,
    ]);
    if !surface.type_only.is_empty() {
        opening.push(field("type_only", &surface.type_only)?);
    }
    if !surface.extents.is_empty() {
        opening.push(field("extents", &surface.extents)?);
    }
    if !surface.shared_stars.is_empty() {
        opening.push(field("shared_stars", &surface.shared_stars)?);
    }
    if let Some(provider) = &surface.provider {
        opening.push(field("provider", provider)?);
    }
    out.write_all(b"{")?;
    out.write_all(&opening.join(&b','))?;
    if let Some(installed) = installed {
        out.write_all(b",")?;
        out.write_all(&field("installed", installed)?)?;
    }
    by_symbol(
        "symbols",
        symbols,
        |text, symbol| write_field(text, 2, &symbol.name, &stored_symbol(symbol)),
        threads,
        out,
    )?;
    if !surface.http.requests.is_empty() {
        out.write_all(b",")?;
        out.write_all(&field("http", &surface.http)?)?;
    }
    by_symbol(
        "sources",
        symbols,
        |text, symbol| write_field(text, 2, &symbol.name, &stored_source(symbol)),
        threads,
        out,
    )?;
    if !surface.bindings.is_empty() {
        out.write_all(b",")?;
        out.write_all(&field("bindings", &surface.bindings)?)?;
    }
    out.write_all(b",")?;
    out.write_all(&field("flaws", flaws)?)?;
    out.write_all(b"\n}\n")
}

/// A key of the file itself, and its value.
fn field(key: &str, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    write_field(&mut text, 1, key, value).map(|()| text)
}

/// A key on a line of its own, and its value.
fn write_field(text: &mut Vec<u8>, depth: usize, key: &str, value: &impl Serialize) -> io::Result<()> {
    Reviewable::new_line(text, depth)?;
    serde_json::to_writer(&mut *text, key)?;
    text.extend(b": ");
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(text, Reviewable::at(depth)))?)
}

fn by_symbol(
    key: &str,
    symbols: &Symbols,
    write_symbol: impl Fn(&mut Vec<u8>, &Symbol) -> io::Result<()> + Sync,
    threads: &ThreadPool,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, ",\n \"{key}\": {{")?;
    for batch in (0..symbols.len()).step_by(BATCH).map(|start| start..symbols.len().min(start + BATCH)) {
        let append = |mut text: Vec<u8>, at| {
            text.extend((at > 0).then_some(b','));
            write_symbol(&mut text, &symbols[at]).map(|()| text)
        };
        let pieces: io::Result<Vec<_>> =
            threads.install(|| batch.into_par_iter().try_fold(Vec::new, append).collect());
        pieces?.iter().try_for_each(|text| out.write_all(text))?;
    }
    out.write_all(b"\n }")
}
