//! The errors that several kinds of source have in common, each with its remedy.

use std::io;

use crate::error::Problem;

pub(crate) const WHAT_IS_READ: &str = "give a wheel, an sdist, an npm tarball, an SDK directory, a .py, .d.ts or .ts file, \
    a Pulumi schema, an OpenAPI document, a snapshot, pypi:NAME@VERSION, npm:NAME@VERSION or git:REV:PATH";

pub(super) fn not_a_package() -> Problem {
    Problem::new("it is not a package or a source file", WHAT_IS_READ)
}

pub(super) fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::NotFound => {
            Problem::new("no such file or directory", format!("check the path; {WHAT_IS_READ}"))
        }
        _ => Problem::new(format!("it cannot be read: {error}"), "check the file and its permissions"),
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the archive is damaged or cut short ({cause})"), "download or build it again")
}

pub(crate) fn duplicated(path: &str) -> Problem {
    Problem::new(
        format!("the archive holds {path} twice, so its contents are ambiguous"),
        "rebuild it with each file once",
    )
}
