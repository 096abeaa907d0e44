//! Takes an import in one of a package's files, and says where it leads: to a file, out of the package, or nowhere.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::entry_points::Package;
use super::manifest::wildcard;
use super::resolver::{Found, Style};
use super::tree::is_unlisted;
use crate::lang::layout::split;
use crate::lang::loading::Step;
use crate::lang::scan::NAME;
use crate::lang::typescript::paths::{is_declarations, is_script, is_source};
use crate::link::file_api::{Import, ModuleSystem};
use crate::link::paths::locate;
use crate::model::{FlawKind, Name, head_and_rest};

pub(super) struct Imports<'a> {
    pub package: &'a Package<'a>,
    /// The packages and ambient modules that it may import. `None` if no manifest says.
    pub declared: Option<BTreeSet<&'a str>>,
    pub is_checkout: bool,
    /// Whether it has TypeScript sources, which an import finds before declarations.
    pub has_sources: bool,
    /// The files of one folder mostly import the same.
    pub steps: RefCell<FxHashMap<Request<'a>, Step<'a>>>,
}

/// All that decides where an import leads.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Request<'a> {
    folder: &'a str,
    ending: &'a str,
    specifier: &'a str,
    is_call: bool,
}

/// `@a/b` of `@a/b/c`.
fn package_name(specifier: &str) -> &str {
    let steps = if specifier.starts_with('@') { 2 } else { 1 };
    specifier.match_indices('/').nth(steps - 1).map_or(specifier, |(slash, _)| &specifier[..slash])
}

impl<'a> Imports<'a> {
    fn resolve(&self, from: &'a str, Import { specifier, is_call, .. }: &'a Import) -> Found {
        let resolver = self.package.resolver;
        let is_es_module = resolver.declared_system(from) == Some(ModuleSystem::EcmaScript);
        let style = match (is_script(from), is_es_module) {
            (true, _) if *is_call => Style::Require,
            (true, true) => Style::Import,
            // Only a bundler, or a Node that guesses, loads `import` in a file that is not declared to have it.
            (true, false) => Style::Bundler,
            (false, _) if is_source(from) && self.is_checkout => Style::Project,
            (false, true) => Style::ImportTypes,
            (false, false) => Style::RequireTypes,
        };
        resolver.within(from, specifier, style)
    }

    pub fn step(&self, from: &'a str, import: &'a Import) -> Step<'a> {
        if let Some(beside) = self.declarations_beside(from, &import.specifier) {
            return Step::Module(beside);
        }
        let (folder, name) = split(from);
        let request = Request {
            folder,
            ending: head_and_rest(name).1,
            specifier: &import.specifier,
            is_call: import.is_call,
        };
        self.steps.borrow_mut().entry(request).or_insert_with(|| self.follow(from, import)).clone()
    }

    /// Most imports are of this kind, such as the `./widget` of an index, and need no resolver.
    fn declarations_beside(&self, from: &str, specifier: &str) -> Option<&'a str> {
        let name = specifier.strip_prefix("./").filter(|name| NAME.holds_all(name) && !name.is_empty())?;
        (is_declarations(from) && !self.has_sources).then_some(())?;
        let (path, _) = self.package.files.get_key_value(&[split(from).0, name, ".d.ts"].concat())?;
        Some(path)
    }

    fn follow(&self, from: &'a str, import: &'a Import) -> Step<'a> {
        let specifier = import.specifier.as_str();
        let is_own =
            specifier.starts_with(['.', '#']) || package_name(specifier) == self.package.resolver.name;
        // Most imports of other packages are declared, and need no resolver.
        if (!is_own && self.is_declared(from, specifier)) || specifier.contains(':') {
            return Step::Outside;
        }
        match self.resolve(from, import) {
            Found::File(file) if self.package.is_in_wrong_system(&file) => {
                Step::Fault(FlawKind::WrongFormat, file.into())
            }
            Found::File(file) => self.module(from, &file),
            Found::Outside => Step::Outside,
            Found::Nothing if is_own => self.missing(from, specifier),
            // A build may bundle what its sources import, and types of Node's own modules come from the user's project.
            Found::Nothing if is_source(from) || self.declared.is_none() => Step::Outside,
            Found::Nothing => match self.package.resolver.within(from, specifier, Style::Require) {
                Found::Outside => Step::Outside,
                Found::File(_) | Found::Nothing => {
                    Step::Fault(FlawKind::Undeclared, package_name(specifier).into())
                }
            },
        }
    }

    fn is_declared(&self, from: &str, specifier: &str) -> bool {
        let name = package_name(specifier);
        let types = || format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        self.declared.as_ref().is_some_and(|declared| {
            declared.contains(name)
                || (!is_script(from) && (declared.contains(specifier) || declared.contains(types().as_str())))
        })
    }

    /// A script that declarations import has no types, and says nothing of its names to a compiler.
    fn module(&self, from: &str, file: &str) -> Step<'a> {
        let read = self
            .package
            .resolver
            .tree()
            .text_of(file)
            .and_then(|text| self.package.files.get_key_value(text));
        read.filter(|(path, _)| is_script(path) == is_script(from))
            .map_or(Step::Outside, |(path, _)| Step::Module(path))
    }

    fn missing(&self, from: &str, specifier: &str) -> Step<'a> {
        if self.maps_to_other_package(specifier) {
            return Step::Outside;
        }
        let path = if specifier.starts_with('.') { locate(from, specifier) } else { Name::from(specifier) };
        // A checkout may generate sources too, and an install may compile an addon.
        let lacks_folder =
            || path.split_once('/').is_some_and(|(top, _)| !self.package.resolver.tree().ships_folder(top));
        let is_made_later = (self.is_checkout && (is_source(from) || lacks_folder()))
            || path.ends_with(".node")
            || path.contains("build/Release");
        let is_asset = !is_script(from)
            && path
                .rsplit_once('.')
                .is_some_and(|(_, ending)| matches!(ending, "css" | "scss" | "less" | "svg"));
        match is_made_later || is_unlisted(specifier) {
            _ if is_asset => Step::Outside,
            true => Step::Fault(FlawKind::Unchecked, path),
            false => Step::Fault(FlawKind::MissingModule, path),
        }
    }

    /// `"imports": {"#fetch": "undici"}`.
    fn maps_to_other_package(&self, specifier: &str) -> bool {
        let keys = self.package.manifest["imports"].as_object().into_iter().flatten();
        let mut matching = keys.filter(|(key, _)| *key == specifier || wildcard(key, specifier).is_some());
        matching.any(|(_, target)| names_other_package(target))
    }
}

fn names_other_package(target: &Value) -> bool {
    match target {
        Value::String(path) => !path.starts_with("./"),
        Value::Array(fallbacks) => fallbacks.iter().any(names_other_package),
        Value::Object(conditions) => conditions.values().any(names_other_package),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
