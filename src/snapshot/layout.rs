//! Lays JSON out for review: indented down to the members, each of which is one line.

use std::io::{self, Write};

use serde_json::ser::Formatter;

/// The file, its symbols, one symbol, and that symbol's members.
const INDENTED_LEVELS: usize = 4;

pub(super) struct Reviewable {
    depth: usize,
    is_empty: bool,
}

impl Reviewable {
    /// For a value that stands this many levels deep in the file.
    pub fn at(depth: usize) -> Self {
        Self { depth, is_empty: false }
    }

    pub fn new_line(out: &mut (impl Write + ?Sized), depth: usize) -> io::Result<()> {
        out.write_all(b"\n")?;
        out.write_all(&[b' '; INDENTED_LEVELS][..depth])
    }

    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.is_empty) = (self.depth + 1, true);
        out.write_all(bracket)
    }

    fn item(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        match self.depth {
            0..=INDENTED_LEVELS => Self::new_line(out, self.depth),
            _ => out.write_all(if first { b"" } else { b" " }),
        }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.depth <= INDENTED_LEVELS && !self.is_empty {
            Self::new_line(out, self.depth - 1)?;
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
