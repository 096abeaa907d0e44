//! Reads a folder or file as it was at a revision, straight from git's objects. The work tree is not touched.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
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
    objects: Objects,
}

fn cannot_run(error: io::Error) -> Problem {
    Problem::new(format!("git cannot be run: {error}"), "install git, or give a directory instead")
}

/// The inner error is what git had to say.
pub(super) fn git(arguments: &[&str]) -> Result<Result<Vec<u8>, String>, Problem> {
    let output = Command::new("git").args(arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
    let complaint = || String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint()) })
}

pub(super) fn failed(complaint: impl std::fmt::Display) -> Problem {
    Problem::new(format!("git failed: {complaint}"), "run sdkdrift inside a sound git repository")
}

pub(super) fn object_id(name: &str) -> Result<Option<String>, Problem> {
    match git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])? {
        Ok(id) => Ok(Some(String::from_utf8_lossy(&id).trim().to_owned())),
        Err(complaint) if complaint.starts_with("fatal: not a git") || complaint.contains("dubious") => {
            Err(failed(complaint))
        }
        Err(_) => Ok(None),
    }
}

/// The entries of an answer that `-z` asked for.
pub(super) fn list(arguments: &[&str]) -> Result<Vec<String>, Problem> {
    let answer = git(arguments)?.map_err(failed)?;
    Ok(String::from_utf8_lossy(&answer).split_terminator('\0').map(str::to_owned).collect())
}

pub(super) fn ignored_in(folder: &Path) -> Result<FxHashSet<String>, Problem> {
    let folder = folder.to_string_lossy();
    let found = list(&[
        "-C",
        &folder,
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
    ])?;
    Ok(found.iter().map(|path| path.trim_end_matches('/').to_owned()).collect())
}

pub(super) fn no_revision(revision: &str) -> Problem {
    let help =
        "check its name; a shallow clone needs `git fetch --tags`, or `fetch-depth: 0` in GitHub Actions";
    Problem::new(format!("this repository has no revision {revision}"), help)
}

/// One `git cat-file`, which serves any number of objects.
pub(super) struct Objects(Mutex<(Child, BufReader<ChildStdout>)>);

impl Objects {
    pub fn start() -> Result<Self, Problem> {
        let mut command = Command::new("git");
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(cannot_run)?;
        let answers = BufReader::new(child.stdout.take().ok_or_else(|| failed("it gave no output"))?);
        Ok(Self(Mutex::new((child, answers))))
    }

    /// Gives `take` the id, the size and the contents of an object. `None` if there is none of this name.
    pub fn get<T>(
        &self,
        name: &str,
        take: impl FnOnce(&str, u64, &mut dyn Read) -> T,
    ) -> Result<Option<T>, Problem> {
        let (child, answers) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let questions = child.stdin.as_mut().ok_or_else(|| failed("it takes no input"))?;
        let mut header = String::new();
        writeln!(questions, "{}", name.replace('\n', " "))
            .and_then(|()| answers.read_line(&mut header))
            .map_err(failed)?;
        if header.ends_with(" missing\n") {
            return Ok(None);
        }
        let mut words = header.split_whitespace();
        let (id, size) = words
            .next()
            .zip(words.nth(1).and_then(|size| size.parse::<u64>().ok()))
            .ok_or_else(|| failed(format!("it cannot give {name}")))?;
        // A line end follows the contents. All of it must be consumed, even past a limit, for the next answer.
        let mut answer = answers.take(size + 1);
        let taken = take(id, size, &mut answer.by_ref().take(size));
        io::copy(&mut answer, &mut io::sink()).map_err(failed)?;
        if answer.limit() == 0 { Ok(Some(taken)) } else { Err(failed(format!("it stopped inside {name}"))) }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. Every answer has been checked by now.
        let _ = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}

/// As in `git show`, a path starts at the top of the repository, or with `./` at the current folder.
pub(super) fn open(revision: &str, path: &str, scope: Scope, budget: &Budget) -> Result<Object, Problem> {
    let top = object_id(&format!("{revision}^{{tree}}"))?.ok_or_else(|| no_revision(revision))?;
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
    Ok(Object::Folder(Tree { files, ids, links, objects: Objects::start()? }))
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
        let path = &self.files[index].0;
        let read =
            self.objects.get(&self.ids[index], |_, size, contents| budget.read(path, contents, size))?;
        read.ok_or_else(|| failed(format!("it cannot give {path}")))??.map_err(failed)
    }
}
