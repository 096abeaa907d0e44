//! The [`Frontend`] for npm packages, TypeScript projects, and `.d.ts` and `.ts` files.

use std::ops::Range;

use super::rules::RULES;
use super::{builtins, early, npm, package, parser, workspace};
use crate::error::Problem;
use crate::lang::frontend::{
    Description, FileApis, FileNames, Frontend, Hints, Identity, Located, ReadManifest,
};
use crate::lang::layout::{FoundBy, Layout, Project, split};
use crate::lang::parsing::{Reading, Unparsed};
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::model::{Both, LanguageRules, Surface, Symbol, head_and_rest};
use crate::source::{Index, Listing};
use crate::types::standard::GLOBAL;

const FILE_NAMES: FileNames = FileNames {
    declarations: &["ts", "mts", "cts", "tsx"],
    companions: &["js", "mjs", "cjs"],
    program_only: &["jsx", "vue", "svelte"],
    manifests: &["package.json", "tsconfig.json", "tsconfig.base.json", "tsconfig.build.json"],
    entries: &["index.d.ts", "index.ts"],
    folders_are_packages: false,
    generated: &[&["provider.d.ts", "provider.ts"], &["utilities.d.ts", "utilities.ts"]],
    tool_folders: &["node_modules"],
    install_folders: &[],
    environment_marks: &[],
};

const HINTS: Hints = Hints {
    code: "TypeScript declarations",
    no_api: "it has no type declarations that export anything",
    types_elsewhere: |name| {
        let unscoped = name.trim_start_matches('@').replace('/', "__");
        match name.starts_with("@types/") {
            true => "if it only refers to the types of another package, compare that one".to_owned(),
            false => format!("if its types are published apart, compare npm:@types/{unscoped}"),
        }
    },
    may_lack_annotations: false,
};

pub(crate) struct TypeScript;

impl Frontend for TypeScript {
    fn rules(&self) -> &'static LanguageRules {
        &RULES
    }

    fn name(&self) -> &'static str {
        "typescript"
    }

    fn aliases(&self) -> &'static [&'static str] {
        &["nodejs"]
    }

    fn index(&self) -> Index {
        Index::Npm
    }

    fn file_names(&self) -> &'static FileNames {
        &FILE_NAMES
    }

    fn hints(&self) -> &'static Hints {
        &HINTS
    }

    fn project<'a>(&self, path: &'a str) -> Option<Project<'a>> {
        let (folder, name) = split(path);
        (name == "package.json").then_some(Project { folder, is_built: false })
    }

    fn sdk_folder(&self) -> &'static str {
        "nodejs"
    }

    fn identify(&self, read: ReadManifest) -> Result<Option<Identity>, Problem> {
        workspace::identify(read)
    }

    fn workspace(&self, read: ReadManifest) -> Result<Vec<String>, Problem> {
        workspace::members(read)
    }

    fn layout(&self, _listing: &Listing, found_by: FoundBy) -> Result<Layout, Problem> {
        let (FoundBy::Generated(root) | FoundBy::Manifest(root) | FoundBy::Code(root)) = found_by;
        // Compiled TypeScript may sit in a folder below its package.json.
        Ok(Layout { root: root.to_owned(), project: root.to_owned(), looks_above: true, ..Layout::default() })
    }

    fn is_manifest_apart(&self, layout: &Layout, path: &str) -> bool {
        path.starts_with(&layout.root) && path.ends_with("/package.json")
    }

    fn read(&self, path: &str, text: &str, reading: Reading, reuse: Reuse) -> Result<FileApi, Unparsed> {
        package::read(path, text, reading, reuse)
    }

    fn describe(&self, located: &Located) -> Result<Description, Problem> {
        npm::describe(located)
    }

    fn assemble(&self, files: FileApis, description: &Description, surface: &mut Surface) {
        package::assemble(files, description, surface);
    }

    fn narrows(&self, ranges: Both<&str>) -> bool {
        npm::narrows(ranges)
    }

    fn complete_stored(&self, surface: &mut Surface) {
        early::complete(surface);
    }

    fn forget_later_facts(&self, surface: &mut Surface, early: &Surface) {
        early::forget_later_facts(surface, early);
    }

    fn builtins(&self) -> &'static [Symbol] {
        builtins::all()
    }

    fn is_from_dependency(&self, name: &str) -> bool {
        !name.starts_with(GLOBAL) && !nodejs_built_in_modules::is_nodejs_builtin_module(head_and_rest(name).0)
    }

    fn code_spans(&self, path: &str, text: &str) -> Option<Vec<Range<usize>>> {
        parser::code_spans(path, text)
    }

    fn is_build_file(&self, path: &str) -> bool {
        [".map", "package.json.bak", "package.json.dev"].iter().any(|ending| path.ends_with(ending))
    }

    #[cfg(feature = "cli")]
    fn programs(&self) -> &'static dyn crate::lang::program::Programs {
        &super::programs::TypeScript
    }
}
