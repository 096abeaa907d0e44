//! Takes one import of a module, and gives the files that Python would run for it, or what is missing.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::build_output::BuildOutput;
use super::importable::{Importable, Module};
use super::standard_library;
use crate::lang::frontend::Located;
use crate::lang::loading::Step;
use crate::link::file_api::{Import, Linkage};
use crate::model::{FlawKind, Name, Package, ancestors, head_and_rest, join, last_segment, parent_path};

/// How many steps of a dotted name may belong to the name of a distribution, as in `acme-cloud-storage`.
const MOST_STEPS: usize = 5;

/// The modules that some distributions seem to bring, to judge by their names.
pub(super) struct Distributions(FxHashSet<String>);

fn normalised(name: &str) -> String {
    name.to_lowercase().replace(['-', '.'], "_")
}

impl Distributions {
    pub fn new<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let mut modules = FxHashSet::default();
        for name in names.into_iter().map(normalised) {
            let bare = ["python_", "py_", "py"].iter().filter_map(|start| name.strip_prefix(start));
            let bare = bare.chain(["_python", "_py"].iter().filter_map(|end| name.strip_suffix(end)));
            modules.extend(bare.chain([name.as_str()]).map(str::to_owned));
        }
        Self(modules)
    }

    pub fn bring(&self, module: &str) -> bool {
        self.0.contains(&normalised(module))
    }
}

pub(super) struct Resolver<'r, 'a> {
    located: &'r Located<'a>,
    importable: &'r Importable<'a>,
    /// `None` if they are not stated.
    dependencies: Option<Distributions>,
    is_built: bool,
    // Few packages need these.
    build_output: OnceCell<BuildOutput<'a>>,
    last_names: OnceCell<FxHashSet<&'r str>>,
    starred_modules: OnceCell<FxHashSet<&'r str>>,
}

/// The name and each that it is within, the outermost first.
pub(super) fn way_to(name: &str) -> impl Iterator<Item = &str> {
    ancestors(name).chain([name])
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(
        located: &'r Located<'a>,
        importable: &'r Importable<'a>,
        package: &Package,
        is_built: bool,
    ) -> Self {
        let dependencies =
            package.dependencies.as_ref().map(|all| Distributions::new(all.keys().map(String::as_str)));
        let (build_output, last_names, starred_modules) = Default::default();
        Self { located, importable, dependencies, is_built, build_output, last_names, starred_modules }
    }

    pub fn resolve(&self, file: &'a str, import: &Import) -> Vec<Step<'a>> {
        let Some(target) = self.importable.target(file, &import.specifier) else {
            // A folder that was given may be a part of a larger package.
            let kind = if self.is_built { FlawKind::MissingModule } else { FlawKind::Unchecked };
            return vec![Step::Fault(kind, import.specifier.clone())];
        };
        let is_relative = import.specifier.starts_with('.');
        if !is_relative && standard_library::has(head_and_rest(&target).0) {
            return vec![Step::Outside];
        }
        let named = import.names.first().map(|name| join(&target, name));
        let whole = named.as_ref().unwrap_or(&target);
        let (mut steps, mut module) = (Vec::new(), Module::default());
        for name in way_to(&target) {
            steps.extend(module.file.map(Step::Through));
            match self.importable.get(name) {
                Some(found) if found.is_unread() => {
                    steps.push(Step::Fault(FlawKind::Unchecked, name.into()));
                    return steps;
                }
                Some(found) => module = *found,
                None => {
                    steps.push(self.missing(file, name, whole, is_relative));
                    return steps;
                }
            }
        }
        let instead = named.as_ref().and_then(|named| self.submodule(file, &module, named, is_relative));
        match (instead, module.file) {
            // An extension is loaded in place of its source, and may have other names.
            (None, Some(own)) if !module.is_compiled => steps.push(Step::Module(own)),
            (instead, own) => {
                steps.extend(own.map(Step::Through).into_iter().chain([instead.unwrap_or(Step::Outside)]))
            }
        }
        steps
    }

    /// Where `from package import name` leads, unless the name must be one that the module binds.
    fn submodule(
        &self,
        file: &'a str,
        package: &Module<'a>,
        named: &str,
        is_relative: bool,
    ) -> Option<Step<'a>> {
        if let Some(module) = self.importable.get(named) {
            let unread = module.is_unread().then(|| Step::Fault(FlawKind::Unchecked, named.into()));
            return module.file.map(Step::Through).or(unread).or(Some(Step::Outside));
        } else if package.is_namespace() {
            return Some(self.missing(file, named, named, is_relative));
        }
        let (linkage, name) = (self.linkage(package)?, last_segment(named));
        let names = linkage.names.as_ref()?;
        let from_first = &names[names.partition_point(|other| other.as_str() < name)..];
        let times_bound = from_first.iter().take(2).filter(|other| *other == name).count();
        let has_stars = || linkage.imports.iter().any(|import| import.passes_all);
        let is_bound_by_this_import =
            times_bound == 1 && package.file == Some(file) && !is_relative && !has_stars();
        if times_bound > 0 && !is_bound_by_this_import {
            None
        } else if package.is_folder && self.may_be_built(named) {
            Some(Step::Fault(FlawKind::Unchecked, named.into()))
        } else if self.is_declared(named) || self.starred_modules().contains(name) {
            Some(Step::Outside)
        } else {
            is_bound_by_this_import.then(|| Step::Fault(FlawKind::MissingName, name.into()))
        }
    }

    /// `name` is the first module on the way to `whole` that the package lacks.
    fn missing(&self, file: &str, name: &str, whole: &str, is_relative: bool) -> Step<'a> {
        let is_shared =
            ancestors(name).all(|outer| self.importable.get(outer).is_some_and(Module::is_namespace));
        let kind = if way_to(whole)
            .skip(ancestors(name).count())
            .take(MOST_STEPS)
            .any(|name| self.is_declared(name))
        {
            return Step::Outside;
        } else if is_relative || !is_shared {
            self.lack(name)
        } else if self.dependencies.is_none() || self.may_be_built(name) || self.may_be_vendored(file, name) {
            FlawKind::Unchecked
        } else {
            FlawKind::Undeclared
        };
        Step::Fault(kind, name.into())
    }

    /// What it means that a module of the package's own is not there.
    pub fn lack(&self, name: &str) -> FlawKind {
        let may_be_made = self.may_be_built(name) || ancestors(name).any(|outer| self.makes_modules(outer));
        if may_be_made { FlawKind::Unchecked } else { FlawKind::MissingModule }
    }

    fn linkage(&self, module: &Module) -> Option<&'a Linkage> {
        Some(&self.located.files.get(module.file?)?.linkage)
    }

    /// Code that was not read may do anything.
    fn makes_modules(&self, name: &str) -> bool {
        self.importable.get(name).is_some_and(|module| {
            module.is_compiled || self.linkage(module).map_or(module.has_source, |own| own.makes_modules)
        })
    }

    fn is_declared(&self, name: &str) -> bool {
        self.dependencies.as_ref().is_some_and(|dependencies| dependencies.bring(name))
    }

    fn may_be_built(&self, name: &str) -> bool {
        !self.is_built && self.build_output.get_or_init(|| BuildOutput::new(self.located)).may_be(name)
    }

    /// Whether the package has a module of this name deeper down, and changes where imports look.
    fn may_be_vendored(&self, file: &str, name: &str) -> bool {
        let last_names = || self.importable.modules.keys().map(|name| last_segment(name)).collect();
        self.last_names.get_or_init(last_names).contains(name)
            && (self.located.files.get(file).is_some_and(|api| api.linkage.makes_modules)
                || way_to(&self.importable.package_of(file)).any(|outer| self.makes_modules(outer)))
    }

    /// The last names of the modules in each package that a star imports, as it passes on those that are loaded.
    fn starred_modules(&self) -> &FxHashSet<&'r str> {
        self.starred_modules.get_or_init(|| {
            let starred = self.located.files.iter().flat_map(|(file, api)| {
                let stars = api.linkage.imports.iter().filter(|import| import.passes_all);
                stars.filter_map(|import| self.importable.target(file, &import.specifier))
            });
            let starred: FxHashSet<Name> = starred.collect();
            let within = self.importable.modules.keys().filter(|name| starred.contains(parent_path(name)));
            within.map(|name| last_segment(name)).collect()
        })
    }
}
