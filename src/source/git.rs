//! Reads a folder or file as it was at a revision, straight from git's objects. The work tree is not touched.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::paths::Scope;
use super::store::Store;
use crate::error::Problem;

pub(super) enum Object {
    Folder(Tree),
    File(Vec<u8>),
}

pub(super) struct Tree {
    files: Vec<(String, u64)>,
    /// The object id of each of `files`.
    ids: Vec<String>,
    links: Vec<String>,
    /// One `git cat-file` serves every file.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
}

fn cannot_run(error: io::Error) -> Problem {
    Problem::new(format!("git cannot be run: {error}"), "install git, or give a directory instead")
}

/// The inner error is what git had to say.
fn git(arguments: &[&str]) -> Result<Result<Vec<u8>, String>, Problem> {
    let output = Command::new("git").args(arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
    let complaint = || String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint()) })
}

fn failed(complaint: impl std::fmt::Display) -> Problem {
    Problem::new(format!("git failed: {complaint}"), "run sdkdrift inside a sound git repository")
}

fn object_id(name: &str) -> Result<Option<String>, Problem> {
    match git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])? {
        Ok(id) => Ok(Some(String::from_utf8_lossy(&id).trim().to_owned())),
        Err(complaint) if complaint.starts_with("fatal: not a git") || complaint.contains("dubious") => {
            Err(failed(complaint))
        }
        Err(_) => Ok(None),
    }
}

/// As in `git show`, a path starts at the top of the repository, or with `./` at the current folder.
pub(super) fn open(revision: &str, path: &str, scope: Scope, budget: &Budget) -> Result<Object, Problem> {
    let top = object_id(&format!("{revision}^{{tree}}"))?.ok_or_else(|| {
        let help =
            "check its name; a shallow clone needs `git fetch --tags`, or `fetch-depth: 0` in GitHub Actions";
        Problem::new(format!("this repository has no revision {revision}"), help)
    })?;
    let id = object_id(&format!("{top}:{}", if path == "." { "./" } else { path }))?.ok_or_else(|| {
        let help = "give the path from the top of the repository, or start it with ./";
        Problem::new(format!("{revision} has no {path}"), help)
    })?;
    if git(&["cat-file", "-t", &id])?.map_err(failed)?.starts_with(b"blob") {
        return Ok(Object::File(git(&["cat-file", "blob", &id])?.map_err(failed)?));
    }
    let listing = git(&["ls-tree", "-r", "-z", "--long", "--full-tree", &id])?.map_err(failed)?;
    let (mut files, mut ids, mut links, mut folder_links) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (about, path) in
        String::from_utf8_lossy(&listing).split('\0').filter_map(|entry| entry.split_once('\t'))
    {
        budget.admit(path)?;
        match about.split_whitespace().collect::<Vec<_>>()[..] {
            _ if scope.is_clutter(path) => {}
            ["100644" | "100755", _, id, size] => {
                files.push((path.to_owned(), size.parse().unwrap_or(0)));
                ids.push(id.to_owned());
            }
            ["120000", _, id, _] if !scope.reads(path) => folder_links.push((path.to_owned(), id.to_owned())),
            // A link or a submodule.
            _ => links.push(path.to_owned()),
        }
    }
    links.extend(behind_linked_folders(&folder_links, &files, scope)?);
    let mut command = Command::new("git");
    command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(cannot_run)?;
    let answers = BufReader::new(child.stdout.take().ok_or_else(|| failed("it gave no output"))?);
    Ok(Object::Folder(Tree { files, ids, links, reader: Mutex::new((child, answers)) }))
}

/// Takes the path and object id of each link that may be a folder. Gives those paths, and for each link to a folder with
/// an entry file, the path that this file has through the link.
fn behind_linked_folders(
    links: &[(String, String)],
    files: &[(String, u64)],
    scope: Scope,
) -> Result<Vec<String>, Problem> {
    let paths: FxHashSet<_> =
        files.iter().map(|(path, _)| path.as_str()).filter(|_| !links.is_empty()).collect();
    let mut found = Vec::new();
    for (link, id) in links {
        let target = git(&["cat-file", "blob", id])?.map_err(failed)?;
        let folder = beside(link, &String::from_utf8_lossy(&target));
        let entries = scope.kinds.entry_files().into_iter();
        let entries = entries.filter(|entry| {
            folder.as_ref().is_some_and(|folder| paths.contains(format!("{folder}/{entry}").as_str()))
        });
        found.extend(entries.map(|entry| format!("{link}/{entry}")).chain([link.clone()]));
    }
    Ok(found)
}

/// Where a relative target leads from a link. `None` if that is outside the tree.
fn beside(link: &str, target: &str) -> Option<String> {
    let mut steps: Vec<_> = link.split('/').collect();
    steps.pop();
    for step in target.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." { steps.pop().map(drop)? } else { steps.push(step) }
    }
    Some(steps.join("/"))
}

impl Store for Tree {
    fn links(&self) -> &[String] {
        &self.links
    }

    fn list(&self) -> &[(String, u64)] {
        &self.files
    }

    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem> {
        let (path, size) = &self.files[index];
        let (child, answers) = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let questions = child.stdin.as_mut().ok_or_else(|| failed("it takes no input"))?;
        let mut header = String::new();
        writeln!(questions, "{}", self.ids[index])
            .and_then(|()| answers.read_line(&mut header))
            .map_err(failed)?;
        if !header.ends_with(&format!(" blob {size}\n")) {
            return Err(failed(format!("it cannot give {path}")));
        }
        // A line end follows the contents. All of it must be consumed, even past a limit, for the next answer.
        let mut answer = answers.take(size + 1);
        let contents = budget.read(path, answer.by_ref().take(*size), *size);
        let rest = io::copy(&mut answer, &mut io::sink()).map_err(failed)?;
        let contents = contents?.map_err(failed)?;
        if rest == 1 { Ok(contents) } else { Err(failed(format!("it stopped inside {path}"))) }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. Every answer has been checked by now.
        let _ = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}
