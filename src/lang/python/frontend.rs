//! The [`Frontend`] for wheels, sdists, Python projects and `.py` files.

use std::ops::Range;

use super::file_names::{FILE_NAMES, RECORD_FOLDERS, is_wheel_record};
use super::rules::RULES;
use super::{manifests, package, pulumi, requirements, top_modules};
use crate::error::Problem;
use crate::lang::frontend::{Description, FileApis, FileNames, Frontend, Hints, Located};
use crate::lang::layout::{FoundBy, Layout, Project, more_than_one, split};
use crate::lang::parsing::Parsing;
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::model::{Both, LanguageRules, Surface};
use crate::source::{Index, Listing};

const HINTS: Hints = Hints {
    code: "Python code",
    no_api: "it has no Python module that declares anything public",
    types_elsewhere: |name| {
        format!("if it has a stubs package, compare that: the usual names are types-{name} and {name}-stubs")
    },
    may_lack_annotations: true,
};

pub(crate) struct Python;

impl Frontend for Python {
    fn rules(&self) -> &'static LanguageRules {
        &RULES
    }

    fn name(&self) -> &'static str {
        "python"
    }

    fn index(&self) -> Index {
        Index::PyPi
    }

    fn file_names(&self) -> &'static FileNames {
        &FILE_NAMES
    }

    fn hints(&self) -> &'static Hints {
        &HINTS
    }

    fn project<'a>(&self, path: &'a str) -> Option<Project<'a>> {
        let (folder, is_built) = match split(path) {
            (folder, "pyproject.toml" | "setup.py") => (folder, false),
            (folder, "PKG-INFO") if !folder.ends_with("-info/") => (folder, true),
            (folder, "METADATA") if folder.ends_with(".dist-info/") => {
                (split(folder.trim_end_matches('/')).0, true)
            }
            _ => return None,
        };
        Some(Project { folder, is_built })
    }

    fn check_single_package(&self, paths: &[&str]) -> Result<(), Problem> {
        let mut records = paths.iter().filter(|path| is_wheel_record(path));
        records.next().zip(records.next()).map_or(Ok(()), |(first, second)| Err(more_than_one(first, second)))
    }

    fn layout(&self, &Listing { paths, .. }: &Listing, found_by: FoundBy) -> Result<Layout, Problem> {
        let (project, (root, importable)) = match found_by {
            FoundBy::Generated(root) => {
                let parent = split(root.trim_end_matches('/')).0;
                (parent.strip_suffix("src/").unwrap_or(parent), (root.to_owned(), None))
            }
            FoundBy::Manifest(project) => (project, top_modules::find(paths, project)),
            FoundBy::Code(_) => ("", top_modules::find(paths, "")),
        };
        Ok(Layout { root, project: project.to_owned(), importable, looks_above: false })
    }

    fn is_manifest_apart(&self, layout: &Layout, path: &str) -> bool {
        let folder = split(path).0;
        let below_project = folder.strip_prefix(&layout.project).map(|rest| rest.trim_start_matches("src/"));
        let is_record = |rest: &str| {
            rest.matches('/').count() == 1 && RECORD_FOLDERS.iter().any(|ending| rest.ends_with(ending))
        };
        (path.ends_with("/py.typed") && folder.starts_with(&layout.root))
            || below_project.is_some_and(is_record)
    }

    fn read(&self, path: &str, text: &str, parsing: Parsing, reuse: Reuse) -> Result<FileApi, String> {
        package::read(path, text, parsing, reuse)
    }

    fn describe(&self, located: &Located) -> Result<Description, Problem> {
        let mut description = manifests::describe(located)?;
        super::loading::describe(located, &[], &mut description);
        Ok(description)
    }

    fn assemble(&self, files: FileApis, description: &Description, surface: &mut Surface) {
        package::assemble(files, &description.entries, surface);
    }

    fn narrows(&self, ranges: Both<&str>) -> bool {
        requirements::narrows(ranges)
    }

    fn complete_stored(&self, surface: &mut Surface) {
        pulumi::complete_stored(surface);
    }

    fn code_spans(&self, _path: &str, text: &str) -> Option<Vec<Range<usize>>> {
        package::code_spans(text)
    }

    fn is_build_file(&self, path: &str) -> bool {
        RECORD_FOLDERS.iter().any(|ending| path.contains(ending))
            || ["setup.cfg", "MANIFEST.in"].iter().any(|name| path.ends_with(name))
    }

    fn without_version(&self, folder: &str) -> Option<String> {
        let ((name, version), (_, ending)) = (folder.split_once('-')?, folder.rsplit_once('.')?);
        let is_versioned = matches!(ending, "dist-info" | "egg-info" | "data")
            && version.starts_with(|c: char| c.is_ascii_digit());
        is_versioned.then(|| format!("{name}.{ending}"))
    }

    #[cfg(feature = "cli")]
    fn lower_program(&self, _path: &str, text: &str) -> Result<Vec<crate::lang::program::Stmt>, String> {
        super::program::read(text)
    }

    #[cfg(feature = "cli")]
    fn import_path(&self, specifier: &str) -> Option<crate::lang::program::ImportPath> {
        use crate::lang::program::ImportPath::{InProject, Relative};
        let name = specifier.trim_start_matches('.');
        let below = name.split('.').filter(|step| !step.is_empty());
        Some(match specifier.len() - name.len() {
            0 => InProject(below.collect()),
            dots => Relative(std::iter::repeat_n("..", dots - 1).chain(below).collect()),
        })
    }
}
