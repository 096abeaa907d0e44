//! Finds the SDK among a source's files, from their names alone.
//!
//! A provider checkout holds `sdk/python/pulumi_acme/`, `sdk/nodejs/`, built copies of both under
//! `bin/`, and example programs. The SDK is the shallowest folder that looks generated.

use std::collections::{BTreeMap, BTreeSet};

use super::{Contents, WHAT_IS_READ, duplicated, metadata};
use crate::error::Problem;
use crate::model::{Language, Package};

const PYTHON_ENTRY: &[&str] = &["__init__.py", "__init__.pyi"];
const TYPESCRIPT_ENTRY: &[&str] = &["index.d.ts", "index.ts"];
/// Files that the generator writes beside the entry point of an SDK, and nowhere else.
const GENERATED: &[&str] = &["_utilities.py", "utilities.py", "utilities.d.ts", "utilities.ts"];
const MANIFESTS: &[&str] = &[
    "METADATA",
    "PKG-INFO",
    "requires.txt",
    "pyproject.toml",
    "setup.py",
    "package.json",
    "pulumi-plugin.json",
    "py.typed",
];

/// The language whose reader wants this file. JavaScript holds what declarations leave out.
pub(crate) fn code_language(path: &str) -> Option<Language> {
    match path.rsplit_once('.')?.1 {
        "py" | "pyi" => Some(Language::Python),
        "ts" | "js" => Some(Language::TypeScript),
        _ => None,
    }
}

pub(super) fn lone_file_language(name: &str) -> Option<Language> {
    code_language(name).filter(|_| !name.ends_with(".js"))
}

pub(crate) fn is_manifest(path: &str) -> bool {
    MANIFESTS.contains(&split(path).1)
}

/// Which of a source's files are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Code and manifests.
    Api,
    /// Whatever the package ships.
    Everything,
}

impl Scope {
    /// What tools and file managers leave behind and, for an API, other people's packages.
    pub fn is_clutter(self, path: &str) -> bool {
        path.split('/').any(|part| match self {
            Self::Api => part.starts_with('.') || matches!(part, "node_modules" | "__MACOSX" | "__pycache__"),
            Self::Everything => matches!(part, ".git" | "__MACOSX"),
        })
    }

    pub fn reads(self, path: &str) -> bool {
        self == Self::Everything || is_manifest(path) || code_language(path).is_some()
    }
}

/// The folder that an archive wraps everything in (`package/`, `acme-1.0/`), or "" if there is none.
pub(super) fn top_folder<'a>(mut paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let Some(top) = paths.clone().next().and_then(|first| first.find('/').map(|slash| &first[..=slash]))
    else {
        return "";
    };
    let is_wrapped = |path: &str| path.strip_prefix(top).is_some_and(|rest| !PYTHON_ENTRY.contains(&rest));
    if paths.all(is_wrapped) { top } else { "" }
}

/// `("a/b/", "c.py")` of `a/b/c.py`.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// How much a folder looks like the top of an SDK; the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Generated,
    HasEntryPoint,
    LooseFiles,
}

/// What settles a source that holds both languages.
#[derive(Clone, Copy, Default)]
pub(crate) struct LanguageChoice {
    /// The user asked for it, and no other will do.
    pub required: Option<Language>,
    /// The other source of the comparison is in it.
    pub preferred: Option<Language>,
}

pub(super) struct Layout {
    language: Language,
    root: String,
}

impl Layout {
    pub fn find<'a>(paths: impl Iterator<Item = &'a str>, choice: LanguageChoice) -> Result<Self, Problem> {
        let wanted = choice.required;
        let mut folders: BTreeMap<(Language, &str), BTreeSet<&str>> = BTreeMap::new();
        for (folder, name) in paths.filter(|path| !is_manifest(path)).map(split) {
            if let Some(language) =
                lone_file_language(name).filter(|&found| wanted.is_none_or(|w| w == found))
            {
                folders.entry((language, folder)).or_default().insert(name);
            }
        }
        let mut ranked: Vec<_> = folders
            .iter()
            .map(|(&(language, folder), names)| {
                (likeness(names), language, folder.matches('/').count(), folder)
            })
            .collect();
        ranked.sort();
        let is_preferred = |language| Some(language) == choice.preferred;
        if ranked.iter().any(|&(likeness, language, ..)| likeness == ranked[0].0 && is_preferred(language)) {
            ranked.retain(|&(_, language, ..)| is_preferred(language));
        }
        let Some(&(best, language, depth, root)) = ranked.first() else {
            return Err(match wanted {
                Some(language) => Problem::new(format!("it holds no {language} code"), "check --language"),
                None => Problem::new("it holds no Python code and no TypeScript declarations", WHAT_IS_READ),
            });
        };
        for &(_, other_language, other_depth, other) in ranked[1..].iter().filter(|rival| rival.0 == best) {
            if other_language != language {
                return Err(Problem::new(
                    format!("it holds both Python (./{root}) and TypeScript (./{other})"),
                    "choose one with --language python or --language typescript",
                ));
            }
            if other_depth == depth {
                return Err(Problem::new(
                    format!("it holds more than one package ({root} and {other})"),
                    "give the folder of the one to compare",
                ));
            }
        }
        Ok(Self { language, root: root.to_owned() })
    }

    pub fn holds(&self, path: &str) -> bool {
        path.starts_with(&self.root) && code_language(path) == Some(self.language)
    }

    /// The folder of the project's own files: above a Python package, and beside `index.d.ts`.
    fn project(&self) -> &str {
        match self.language {
            Language::Python => {
                let parent = split(self.root.trim_end_matches('/')).0;
                parent.strip_suffix("src/").unwrap_or(parent)
            }
            Language::TypeScript | Language::Schema => &self.root,
        }
    }

    pub fn may_describe(&self, path: &str) -> bool {
        let folder = split(path).0;
        let below_project = folder.strip_prefix(self.project()).map(|rest| rest.trim_start_matches("src/"));
        let is_record = |rest: &str| {
            rest.matches('/').count() == 1 && (rest.ends_with(".dist-info/") || rest.ends_with(".egg-info/"))
        };
        // Compiled TypeScript may sit in a folder below its package.json.
        let is_above = self.language == Language::TypeScript && self.root.starts_with(folder);
        is_manifest(path)
            && (folder == self.root
                || folder == self.project()
                || is_above
                || below_project.is_some_and(is_record))
    }

    pub fn assemble<T>(
        &self,
        code: Vec<(String, T)>,
        mut manifests: BTreeMap<String, Vec<u8>>,
    ) -> Result<Contents<T>, Problem> {
        let mut files = BTreeMap::new();
        for (path, read) in code {
            if files.insert(path[self.root.len()..].to_owned(), read).is_some() {
                return Err(duplicated(&path));
            }
        }
        let mut package = Package::unnamed(self.language);
        let mut setup_script = None;
        match self.language {
            Language::Python => {
                let folder = split(self.root.trim_end_matches('/')).1;
                package.import_name = Some(folder.to_owned()).filter(|name| !name.is_empty());
                metadata::describe_python(&mut package, &manifests)?;
                if package.manifest.is_none() {
                    setup_script = manifests.remove_entry(&format!("{}setup.py", self.project()));
                }
            }
            Language::TypeScript | Language::Schema => metadata::describe_node(&mut package, &manifests)?,
        }
        let flaws = metadata::flaws(&package, &manifests, &self.root)?;
        Ok(Contents { package, root: self.root.clone(), files, setup_script, flaws })
    }
}

fn likeness(names: &BTreeSet<&str>) -> Likeness {
    let has = |wanted: &[&str]| wanted.iter().any(|name| names.contains(name));
    match has(PYTHON_ENTRY) || has(TYPESCRIPT_ENTRY) {
        true if has(GENERATED) => Likeness::Generated,
        true => Likeness::HasEntryPoint,
        false => Likeness::LooseFiles,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECKOUT: [&str; 9] = [
        "examples/simple/index.ts",
        "sdk/nodejs/bin/index.d.ts",
        "sdk/nodejs/bin/utilities.d.ts",
        "sdk/nodejs/index.ts",
        "sdk/nodejs/utilities.ts",
        "sdk/python/bin/pulumi_acme/__init__.py",
        "sdk/python/bin/pulumi_acme/_utilities.py",
        "sdk/python/pulumi_acme/__init__.py",
        "sdk/python/pulumi_acme/_utilities.py",
    ];

    #[test]
    fn a_checkout_gives_its_sources_not_its_built_copies_or_examples() {
        let root = |language| {
            Layout::find(CHECKOUT.into_iter(), LanguageChoice { required: None, preferred: Some(language) })
                .unwrap()
                .root
        };
        assert_eq!(root(Language::Python), "sdk/python/pulumi_acme/");
        assert_eq!(root(Language::TypeScript), "sdk/nodejs/");
        assert!(Layout::find(CHECKOUT.into_iter(), LanguageChoice::default()).is_err());
    }

    #[test]
    fn a_python_package_is_not_a_wrapping_folder() {
        assert_eq!(top_folder(["acme-1.0/setup.py", "acme-1.0/acme/__init__.py"].into_iter()), "acme-1.0/");
        assert_eq!(top_folder(["acme/__init__.py", "acme/widget.py"].into_iter()), "");
    }
}
