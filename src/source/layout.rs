//! Finds the SDK among a source's files, from their names alone.
//!
//! A provider checkout holds `sdk/python/pulumi_acme/`, `sdk/nodejs/`, built copies of both under
//! `bin/`, and example programs. The SDK is the shallowest folder that looks generated. Any other package
//! is found from its manifest.

use std::collections::{BTreeMap, BTreeSet};

use super::top_modules::TopModules;
use super::{Contents, WHAT_IS_READ, duplicated, entry_points, metadata};
use crate::error::Problem;
use crate::model::{Language, Package};

pub(super) const PYTHON_ENTRY: &[&str] = &["__init__.py", "__init__.pyi"];
const TYPESCRIPT_ENTRY: &[&str] = &["index.d.ts", "index.ts"];
/// The generator writes one file of each list beside the entry point of an SDK.
const PROVIDER: &[&str] = &["provider.py", "provider.d.ts", "provider.ts"];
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
        "ts" | "mts" | "cts" | "tsx" | "js" => Some(Language::TypeScript),
        _ => None,
    }
}

/// The names of the files that stand for their folder.
pub(super) fn entry_files() -> impl Iterator<Item = &'static str> {
    PYTHON_ENTRY.iter().chain(TYPESCRIPT_ENTRY).copied()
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
pub(super) fn split(path: &str) -> (&str, &str) {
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
    /// The folder of the project's own files: above a Python package, and beside `index.d.ts`.
    project: String,
    /// What may be imported from `root`. `None` where that is a Python package itself, or is not Python.
    modules: Option<TopModules>,
}

impl Layout {
    pub fn find<'a>(
        paths: impl Iterator<Item = &'a str> + Clone,
        choice: LanguageChoice,
    ) -> Result<Self, Problem> {
        let wanted = choice.required;
        let mut folders: BTreeMap<(Language, &str), BTreeSet<&str>> = BTreeMap::new();
        for (folder, name) in paths.clone().filter(|path| !is_manifest(path)).map(split) {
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
        if ranked.first().is_none_or(|best| best.0 != Likeness::Generated)
            && let Some(layout) = Self::by_manifest(paths.clone(), choice)?
        {
            return Ok(layout);
        }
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
            if other_depth == depth && (best == Likeness::Generated || language != Language::Python) {
                return Err(more_than_one(root, other));
            }
        }
        Ok(match language {
            Language::Python if best != Likeness::Generated => Self::python(paths, ""),
            Language::Python => {
                let parent = split(root.trim_end_matches('/')).0;
                Self {
                    language,
                    root: root.to_owned(),
                    project: parent.strip_suffix("src/").unwrap_or(parent).to_owned(),
                    modules: None,
                }
            }
            Language::TypeScript | Language::Schema => Self::typescript(root),
        })
    }

    fn typescript(root: &str) -> Self {
        Self {
            language: Language::TypeScript,
            root: root.to_owned(),
            project: root.to_owned(),
            modules: None,
        }
    }

    fn python<'a>(paths: impl Iterator<Item = &'a str> + Clone, project: &str) -> Self {
        let (root, modules) = TopModules::find(paths, project);
        Self { language: Language::Python, root, project: project.to_owned(), modules }
    }

    /// `None` if there is no manifest, or one for each language and nothing to choose by.
    fn by_manifest<'a>(
        paths: impl Iterator<Item = &'a str> + Clone,
        choice: LanguageChoice,
    ) -> Result<Option<Self>, Problem> {
        let project = |path: &'a str| match split(path) {
            (folder, "package.json") => Some((Language::TypeScript, folder, false)),
            (folder, "pyproject.toml" | "setup.py") => Some((Language::Python, folder, false)),
            (folder, "PKG-INFO") if !folder.ends_with("-info/") => Some((Language::Python, folder, true)),
            (folder, "METADATA") if folder.ends_with(".dist-info/") => {
                Some((Language::Python, split(folder.trim_end_matches('/')).0, true))
            }
            _ => None,
        };
        let found = paths
            .clone()
            .filter_map(project)
            .filter(|found| choice.required.is_none_or(|wanted| wanted == found.0));
        let rank = |&(language, folder, is_built): &(Language, &str, bool)| {
            (folder.matches('/').count(), !is_built, Some(language) != choice.preferred)
        };
        let found: BTreeSet<_> = found.map(|found| (rank(&found), found.0, found.1)).collect();
        let mut best = found.iter().take_while(|rival| Some(rival.0) == found.first().map(|first| first.0));
        let is_package_itself = paths.clone().any(|path| PYTHON_ENTRY.contains(&path));
        let records = paths
            .clone()
            .filter(|path| path.ends_with(".dist-info/METADATA") && path.matches('/').count() == 1);
        if let [first, second, ..] = records.collect::<Vec<_>>()[..] {
            return Err(more_than_one(first, second));
        }
        Ok(match (best.next(), best.next()) {
            (Some((_, Language::Python, project)), None) => Some(Self::python(paths, project)),
            (Some((_, _, project)), None) if !is_package_itself || choice.required.is_some() => {
                Some(Self::typescript(project))
            }
            (Some(first), Some(second)) if first.1 == second.1 => {
                return Err(more_than_one(first.2, second.2));
            }
            _ => None,
        })
    }

    pub fn holds(&self, path: &str) -> bool {
        let is_importable = |below| self.modules.as_ref().is_none_or(|modules| modules.holds(below));
        code_language(path) == Some(self.language) && path.strip_prefix(&self.root).is_some_and(is_importable)
    }

    pub fn may_describe(&self, path: &str) -> bool {
        let folder = split(path).0;
        let below_project = folder.strip_prefix(&self.project).map(|rest| rest.trim_start_matches("src/"));
        let is_record = |rest: &str| {
            rest.matches('/').count() == 1 && (rest.ends_with(".dist-info/") || rest.ends_with(".egg-info/"))
        };
        // Compiled TypeScript may sit in a folder below its package.json.
        let is_above = self.language == Language::TypeScript && self.root.starts_with(folder);
        is_manifest(path)
            && (folder == self.root
                || (path.ends_with("/py.typed") && folder.starts_with(&self.root))
                || folder == self.project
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
        let (mut setup_script, mut entries) = (None, Vec::new());
        match self.language {
            Language::Python => {
                let folder = split(self.root.trim_end_matches('/')).1;
                package.import_name =
                    Some(folder.to_owned()).filter(|name| !name.is_empty() && self.modules.is_none());
                metadata::describe_python(&mut package, &manifests)?;
                if let Some(main) =
                    self.modules.as_ref().and_then(|modules| modules.main(package.name.as_deref()))
                {
                    package.import_name = Some(main.replace('/', "."));
                    entries.push((String::new(), main));
                }
                if package.manifest.is_none() {
                    setup_script = manifests.remove_entry(&format!("{}setup.py", self.project));
                }
            }
            Language::TypeScript | Language::Schema => {
                metadata::describe_node(&mut package, &manifests)?;
                let manifest = manifests.get(&format!("{}package.json", self.root));
                entries = entry_points::find(
                    manifest.map(Vec::as_slice),
                    &files.keys().map(String::as_str).collect(),
                );
            }
        }
        let flaws = metadata::flaws(&package, &manifests)?;
        Ok(Contents { package, root: self.root.clone(), files, entries, setup_script, flaws })
    }
}

fn more_than_one(first: &str, second: &str) -> Problem {
    Problem::new(
        format!("it holds more than one package ({first} and {second})"),
        "give the folder of the one to compare",
    )
}

fn likeness(names: &BTreeSet<&str>) -> Likeness {
    let has = |wanted: &[&str]| wanted.iter().any(|name| names.contains(name));
    match has(PYTHON_ENTRY) || has(TYPESCRIPT_ENTRY) {
        true if has(GENERATED) && has(PROVIDER) => Likeness::Generated,
        true => Likeness::HasEntryPoint,
        false => Likeness::LooseFiles,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECKOUT: [&str; 13] = [
        "sdk/nodejs/bin/provider.d.ts",
        "sdk/nodejs/provider.ts",
        "sdk/python/bin/pulumi_acme/provider.py",
        "sdk/python/pulumi_acme/provider.py",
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
