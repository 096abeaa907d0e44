//! The [`Frontend`] for wheels, sdists, Python projects and `.py` files.

use std::ops::Range;

use super::file_names::{FILE_NAMES, RECORD_FOLDERS, is_wheel_record, project_marked_by};
use super::rules::RULES;
use super::{
    declarations, early, layout, loading, manifests, package, pulumi, requirements, standard_classes,
    standard_library, workspace,
};
use crate::error::Problem;
use crate::lang::frontend::{
    Description, FileApis, FileNames, Frontend, Hints, Identity, Located, ReadManifest,
};
use crate::lang::layout::{FoundBy, Layout, Project, more_than_one};
use crate::lang::parsing::{Reading, Unparsed};
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::model::{Both, LanguageRules, Surface, Type, head_and_rest};
use crate::source::{Index, Listing};

const HINTS: Hints = Hints {
    code: "Python code",
    no_api: "it has no Python module that declares anything public",
    types_elsewhere: |name| {
        format!("if it has a stubs package, compare that: the usual names are types-{name} and {name}-stubs")
    },
    may_lack_annotations: true,
};

/// How the methods start that every pydantic model has.
const MODEL_METHODS: [&str; 6] =
    ["model_construct", "model_copy", "model_dump", "model_json_schema", "model_post_init", "model_validate"];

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
        project_marked_by(path)
    }

    fn sdk_folder(&self) -> &'static str {
        "python"
    }

    fn identify(&self, read: ReadManifest) -> Result<Option<Identity>, Problem> {
        workspace::identify(read)
    }

    fn workspace(&self, read: ReadManifest) -> Result<Vec<String>, Problem> {
        workspace::members(read)
    }

    fn check_single_package(&self, paths: &[&str]) -> Result<(), Problem> {
        let mut records = paths.iter().filter(|path| is_wheel_record(path));
        records.next().zip(records.next()).map_or(Ok(()), |(first, second)| Err(more_than_one(first, second)))
    }

    fn is_overruled(&self, listing: &Listing, folder: &str) -> bool {
        layout::is_overruled(listing, folder)
    }

    fn layout(&self, listing: &Listing, found_by: FoundBy) -> Result<Layout, Problem> {
        layout::layout(listing, found_by)
    }

    fn is_manifest_apart(&self, layout: &Layout, path: &str) -> bool {
        let is_importable =
            |file: &&str| layout.importable.as_ref().is_some_and(|_| file.matches('/').count() == 1);
        path.strip_prefix(&layout.root)
            .filter(is_importable)
            .is_some_and(|file| file.ends_with("/pulumi-plugin.json"))
    }

    fn read(&self, path: &str, text: &str, reading: Reading, reuse: Reuse) -> Result<FileApi, Unparsed> {
        package::read(path, text, reading, reuse)
    }

    fn describe(&self, located: &Located) -> Result<Description, Problem> {
        let (mut description, stated) = manifests::describe(located)?;
        loading::describe(located, &stated, &mut description);
        Ok(description)
    }

    fn assemble(&self, files: FileApis, description: &Description, surface: &mut Surface) {
        package::assemble(files, description, surface);
    }

    fn narrows(&self, ranges: Both<&str>) -> bool {
        requirements::narrows(ranges)
    }

    fn complete_stored(&self, surface: &mut Surface) {
        pulumi::complete_stored(surface);
    }

    fn forget_later_facts(&self, surface: &mut Surface, early: &Surface) {
        early::forget_later_facts(surface, early);
    }

    fn is_from_dependency(&self, name: &str) -> bool {
        name.contains('.') && !standard_library::has(head_and_rest(name).0) && !declarations::is_model(name)
    }

    fn inherits(&self, base: &Type, member: &str) -> Option<bool> {
        let is_of_model = MODEL_METHODS.iter().any(|own| member.starts_with(own))
            && base.as_named().is_some_and(|(name, _)| declarations::is_model(name));
        standard_classes::has_member(base, member).or(is_of_model.then_some(true))
    }

    fn code_spans(&self, _path: &str, text: &str) -> Option<Vec<Range<usize>>> {
        package::code_spans(text)
    }

    fn is_build_file(&self, path: &str) -> bool {
        RECORD_FOLDERS.iter().any(|ending| path.contains(ending)) || path.ends_with("MANIFEST.in")
    }

    fn without_version(&self, folder: &str) -> Option<String> {
        let ((name, version), (_, ending)) = (folder.split_once('-')?, folder.rsplit_once('.')?);
        let is_versioned = matches!(ending, "dist-info" | "egg-info" | "data")
            && version.starts_with(|c: char| c.is_ascii_digit());
        is_versioned.then(|| format!("{name}.{ending}"))
    }

    #[cfg(feature = "cli")]
    fn programs(&self) -> &'static dyn crate::lang::program::Programs {
        &super::programs::Python
    }
}
