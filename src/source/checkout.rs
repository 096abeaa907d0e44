//! Asks git about the repository that holds the current folder: its edits, its tags and its earlier trees.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::git::{Objects, failed, git, list, no_revision, object_id};
use crate::error::Problem;

pub(crate) struct Checkout {
    /// From the current folder.
    pub top: PathBuf,
    /// The current folder from the top, empty or ending in `/`.
    pub here: String,
    pub is_shallow: bool,
    pub(super) objects: Objects,
}

pub(crate) struct Tag {
    pub name: String,
    pub commit: String,
}

fn lines(arguments: &[&str]) -> Result<Vec<String>, Problem> {
    let answer = git(arguments)?.map_err(failed)?;
    Ok(String::from_utf8_lossy(&answer).lines().map(str::to_owned).collect())
}

impl Checkout {
    pub fn find() -> Result<Self, Problem> {
        let answer = lines(&["rev-parse", "--is-shallow-repository", "--show-prefix"])?;
        let here = answer.get(1).cloned().unwrap_or_default();
        Ok(Self {
            top: "../".repeat(here.matches('/').count()).into(),
            here,
            is_shallow: answer.first().is_some_and(|word| word == "true"),
            objects: Objects::start()?,
        })
    }

    /// A path on disk as one from the top. `None` if it is outside.
    pub fn path_of(&self, place: &Path) -> Option<String> {
        let top = Path::new(".").join(&self.top).canonicalize().ok()?;
        let place = Path::new(".").join(place).canonicalize().ok()?;
        Some(place.strip_prefix(top).ok()?.to_string_lossy().replace('\\', "/"))
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>, Problem> {
        object_id("HEAD")
    }

    pub fn commit(&self, revision: &str) -> Result<String, Problem> {
        object_id(&format!("{revision}^{{commit}}"))?.ok_or_else(|| no_revision(revision))
    }

    /// The commit at which HEAD left a revision's history, if the revision has gone on since.
    pub fn fork_from(&self, revision: &str) -> Result<Option<String>, Problem> {
        let commit = self.commit(revision)?;
        let fork = git(&["merge-base", &commit, "HEAD"])?.unwrap_or_default();
        let fork = String::from_utf8_lossy(&fork).trim().to_owned();
        Ok((!fork.is_empty() && fork != commit).then_some(fork))
    }

    /// The id of a file or folder at a revision, which is the same just where all within it is.
    pub fn id(&self, revision: &str, path: &str) -> Result<Option<String>, Problem> {
        self.objects.get(&format!("{revision}:{path}"), |id, _, _| id.to_owned())
    }

    /// The files that differ from those of HEAD, new ones too.
    pub fn edited(&self) -> Result<Vec<String>, Problem> {
        let entries = list(&[
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
        ])?;
        Ok(entries.iter().filter_map(|entry| entry.get(3..)).map(str::to_owned).collect())
    }

    pub fn tags(&self) -> Result<Vec<Tag>, Problem> {
        // An annotated tag has both ids, and the commit's comes last.
        let format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
        let tag = |line: &String| {
            let mut words = line.split_whitespace();
            Some(Tag { name: words.next()?.to_owned(), commit: words.last()?.to_owned() })
        };
        Ok(lines(&["for-each-ref", format, "refs/tags"])?.iter().filter_map(tag).collect())
    }

    /// The names of the tags in the history of a commit, its own too.
    pub fn tags_behind(&self, commit: &str) -> Result<BTreeSet<String>, Problem> {
        self.tag_names(&format!("--merged={commit}"))
    }

    /// The names of the tags that have a commit in their history.
    pub fn tags_ahead(&self, commit: &str) -> Result<BTreeSet<String>, Problem> {
        self.tag_names(&format!("--contains={commit}"))
    }

    fn tag_names(&self, filter: &str) -> Result<BTreeSet<String>, Problem> {
        Ok(lines(&["for-each-ref", filter, "--format=%(refname:strip=2)", "refs/tags"])?
            .into_iter()
            .collect())
    }
}
