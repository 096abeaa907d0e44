//! Runs every file under `fixtures/edits/`. Each holds pairs of old and new source, and the rows that they give:
//!
//! ```text
//! -- file lib/__init__.py
//! from typing import Optional
//!
//! -- why A caller may have passed it by name.
//! -- old
//! def f(a: Optional[int]): ...
//! -- new
//! def f(b: Optional[int]): ...
//! -- rows
//! input-renamed f.a
//! ```
//!
//! `-- file` comes once. It names the package's only file, and the lines under it start both versions of every
//! case. The rows are the findings other than notes, sorted, or the word `none`. `-- why` is a comment.

use rayon::prelude::*;

use crate::support::*;

pub const FOLDER: &str = "fixtures/edits";

/// A line that starts with `-- `, and the lines up to the next.
struct Section<'a> {
    line: usize,
    heading: &'a str,
    text: String,
}

#[derive(Debug)]
pub struct Case {
    pub line: usize,
    pub file: String,
    pub sources: [String; 2],
    pub rows: Vec<String>,
}

/// A line, and what is wrong there.
type Fault = (usize, String);

fn sections(text: &str) -> Result<Vec<Section<'_>>, Fault> {
    let mut sections: Vec<Section> = Vec::new();
    for (line, content) in (1..).zip(text.lines()) {
        match (content.strip_prefix("-- "), sections.last_mut()) {
            (Some(heading), _) => sections.push(Section { line, heading, text: String::new() }),
            (None, Some(open)) if !open.heading.starts_with("why ") => open.text += &format!("{content}\n"),
            (None, _) if content.is_empty() => {}
            (None, _) => return Err((line, "this line belongs to no section".into())),
        }
    }
    sections.retain(|section| !section.heading.starts_with("why "));
    Ok(sections)
}

pub fn cases(text: &str) -> Result<Vec<Case>, Fault> {
    let sections = sections(text)?;
    let (preamble, rest) =
        sections.split_first().filter(|(_, rest)| !rest.is_empty()).ok_or((1, "there is no case".into()))?;
    let file = preamble.heading.strip_prefix("file ").ok_or((preamble.line, "expected `-- file`".into()))?;
    let case = |parts: &[Section]| match parts {
        [old, new, rows] if [old.heading, new.heading, rows.heading] == ["old", "new", "rows"] => Ok(Case {
            line: old.line,
            file: file.to_owned(),
            sources: [old, new].map(|version| format!("{}\n{}", preamble.text.trim_end(), version.text)),
            rows: match rows.text.trim() {
                "" => return Err((rows.line, "expected rows, or `none`".into())),
                "none" => Vec::new(),
                listed => listed.lines().map(str::to_owned).collect(),
            },
        }),
        _ => Err((parts[0].line, "expected `-- old`, `-- new` and `-- rows`".into())),
    };
    rest.chunks(3).map(case).collect()
}

fn fault_of(case: &Case) -> Option<Fault> {
    let [old, new] = case.sources.each_ref().map(|source| Tree::new().with(&case.file, source));
    // `changes` panics on a gap, or where `--parse-all` disagrees, and the other cases should still run.
    match std::panic::catch_unwind(|| changes(&old, &new)) {
        Ok(found) if found == case.rows => None,
        Ok(found) => Some((case.line, format!("gives {found:?}, not {:?}", case.rows))),
        Err(_) => Some((case.line, "is not read cleanly both ways; see the panic above".into())),
    }
}

#[test]
fn each_edit_gives_its_rows() {
    let files = files_in(FOLDER);
    assert!(!files.is_empty(), "{FOLDER} is empty");
    let mut wrong = Vec::new();
    for (path, bytes) in files {
        let faults = match cases(&String::from_utf8(bytes).unwrap()) {
            Ok(cases) => cases.par_iter().filter_map(fault_of).collect(),
            Err(malformed) => vec![malformed],
        };
        wrong.extend(faults.iter().map(|(line, fault)| format!("{FOLDER}/{path}:{line}: {fault}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_malformed_file_is_refused_at_its_line() {
    for (text, line) in [
        ("", 1),
        ("-- file a.py\nimport b\n", 1),
        ("-- old\n-- new\n-- rows\nnone\n", 1),
        ("-- file a.py\n-- why Reason.\nstray\n", 3),
        ("-- file a.py\n-- old\n-- rows\nnone\n", 2),
        ("-- file a.py\n-- old\n-- new\n-- rows\n", 4),
        ("-- file a.py\n-- old\n-- new\n-- rows\nnone\n-- new\n-- old\n-- rows\nnone\n", 6),
    ] {
        assert_eq!(cases(text).unwrap_err().0, line, "{text}");
    }
}
