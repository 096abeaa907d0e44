//! The list of the frontends. It takes a language, an index or a file's path, and gives the frontend for it.

use std::path::Path;

use super::frontend::{FileNames, Frontend};
use super::layout::split;
use super::{python, schema, typescript};
use crate::model::{Language, LanguageRules};
use crate::source::{FileKinds, Index};

/// In the order in which help and messages name them.
pub(crate) const FRONTENDS: &[&dyn Frontend] = &[&python::Python, &typescript::TypeScript];

fn find(test: impl Fn(&dyn Frontend) -> bool) -> Option<&'static dyn Frontend> {
    FRONTENDS.iter().copied().find(|frontend| test(*frontend))
}

fn any_names(test: impl Fn(&FileNames) -> bool) -> bool {
    FRONTENDS.iter().any(|frontend| test(frontend.file_names()))
}

/// `None` for a schema.
pub(crate) fn frontend(language: Language) -> Option<&'static dyn Frontend> {
    find(|frontend| frontend.language() == language)
}

pub(crate) fn rules(language: Language) -> &'static LanguageRules {
    let of_document = if language == Language::OpenApi { &schema::OPENAPI_RULES } else { &schema::RULES };
    frontend(language).map_or(of_document, Frontend::rules)
}

pub(crate) fn frontend_of_index(index: Index) -> Option<&'static dyn Frontend> {
    find(|frontend| frontend.index() == index)
}

/// The frontend that reads this file of a package.
pub(crate) fn frontend_of_file(path: &str) -> Option<&'static dyn Frontend> {
    find(|frontend| frontend.file_names().is_code(path))
}

/// The frontend in whose language this file declares an API.
pub(super) fn frontend_of_declarations(path: &str) -> Option<&'static dyn Frontend> {
    find(|frontend| frontend.file_names().declares_api(path))
}

/// Answers for all languages together, as a source's language is not known until its files are listed.
pub(crate) const FILE_KINDS: &dyn FileKinds = &AllLanguages;

struct AllLanguages;

impl FileKinds for AllLanguages {
    fn is_code(&self, path: &str) -> bool {
        frontend_of_file(path).is_some()
    }

    fn declares_api(&self, path: &str) -> bool {
        frontend_of_declarations(path).is_some()
    }

    fn is_manifest(&self, path: &str) -> bool {
        let name = split(path).1;
        any_names(|names| names.manifests.contains(&name))
    }

    fn entry_files(&self) -> Vec<&'static str> {
        FRONTENDS.iter().flat_map(|frontend| frontend.file_names().entries).copied().collect()
    }

    fn marks_package(&self, name: &str) -> bool {
        any_names(|names| names.marks_package(name))
    }

    fn is_tool_folder(&self, name: &str) -> bool {
        any_names(|names| names.tool_folders.contains(&name))
    }

    fn is_installed(&self, folder: &Path) -> bool {
        any_names(|names| {
            names.tool_folders.iter().chain(names.install_folders).any(|name| folder.ends_with(name))
                || names.environment_marks.iter().any(|mark| folder.join(mark).exists())
        })
    }
}

/// Whether a file is only for some language's tools.
#[cfg(feature = "cli")]
pub(crate) fn is_for_tools(path: &str) -> bool {
    FRONTENDS.iter().any(|frontend| frontend.programs().is_for_tools(path))
}
