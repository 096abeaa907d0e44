//! Lays JSON out for review: indented down to the members, each of which is one line.

use std::io::{self, Write};

use serde_json::ser::Formatter;

/// The file, its symbols, one symbol, and that symbol's members.
const INDENTED_LEVELS: usize = 4;

#[derive(Default)]
pub(super) struct Reviewable {
    depth: usize,
    is_empty: bool,
}

impl Reviewable {
    fn new_line(&self, out: &mut (impl Write + ?Sized), depth: usize) -> io::Result<()> {
        write!(out, "\n{:1$}", "", depth)
    }

    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn item(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        match self.depth {
            0..=INDENTED_LEVELS => self.new_line(out, self.depth),
            _ => out.write_all(if first { b"" } else { b" " }),
        }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.depth <= INDENTED_LEVELS && !self.is_empty {
            self.new_line(out, self.depth - 1)?;
        }
        (self.depth, self.is_empty) = (self.depth - 1, false);
        out.write_all(bracket)
    }
}

impl Formatter for Reviewable {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
