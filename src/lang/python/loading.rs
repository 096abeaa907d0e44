//! Takes a package and what its manifests say, and adds the ways to import it and what would stop them.
//!
//! `importable` names the modules, `resolver` says where an import leads, and the shared `loading` follows them.

use std::collections::{BTreeMap, BTreeSet};

use super::file_names::is_stray;
use super::importable::{Importable, Module};
use super::modules::is_meant_for_programs;
use super::project::{EntryPoint, Stated};
use super::resolver::{Distributions, Resolver, way_to};
use crate::lang::frontend::{Description, Located};
use crate::lang::loading::{self, Start};
use crate::model::{Flaw, FlawKind, Name, Ways, ancestors, head_and_rest};
use crate::words::examples;

/// A module whose loss is no finding of its own, as a wheel and its sdist may differ in it.
const INCIDENTAL: Ways = Ways::IMPORT.union(Ways::DEEP);

pub(super) fn describe(located: &Located, stated: &Stated, description: &mut Description) {
    let entry_points = stated.entry_points.as_deref().unwrap_or_default();
    let Description { package, entries, installed, flaws, gaps, .. } = description;
    let installed = installed.get_or_insert_default();
    let is_built = package.manifest.as_ref().is_some_and(|path| path.ends_with("METADATA"));
    let importable = Importable::new(located, package, stated.contents.is_some());
    let main =
        entries.first().map_or_else(|| importable.root.clone(), |(_, path)| path.replace('/', ".").into());
    let is_generated = located.files.values().any(|api| api.is_generated());
    let mut ways_in = WaysIn { importable: &importable, main, imports: BTreeMap::new(), starts: Vec::new() };
    ways_in.add_public_modules(is_built, is_generated);
    entry_points.iter().for_each(|point| ways_in.add_entry_point(&point.module));

    let resolver = Resolver::new(located, &importable, package, is_built);
    let loaded = loading::check(located.files, &located.layout.root, &ways_in.starts, |file, import| {
        resolver.resolve(file, import)
    });
    for point @ EntryPoint { module, attribute, .. } in entry_points {
        let (kind, name) =
            match (importable.get(module), attribute.as_ref().map(|path| head_and_rest(path).0)) {
                // It may be a dependency's.
                (None, _) if importable.get(head_and_rest(module).0).is_none_or(Module::is_namespace) => {
                    let is_own = package.dependencies.as_ref().is_some_and(BTreeMap::is_empty);
                    (if is_own { resolver.lack(module) } else { FlawKind::Unchecked }, module.clone())
                }
                (None, _) => (resolver.lack(module), module.clone()),
                (Some(&Module { file: Some(file), is_compiled: false, .. }), Some(attribute))
                    if !loaded.may_have(file, &attribute.into())
                        && importable.get(&format!("{module}.{attribute}")).is_none() =>
                {
                    (FlawKind::MissingName, format!("{module}:{attribute}"))
                }
                (Some(_), _) => continue,
            };
        let cause = format!("the entry point {} leads to {name}, which is not in the package", point.label());
        flaws.push(Flaw { blocks: vec![Name::default()], ..Flaw::new(kind, &name, cause, None) });
    }

    // Those who use an extra have installed it, and a plugin is loaded by the package after which its group is named.
    let groups = entry_points.iter().filter(|point| !point.is_command()).map(|point| &point.group);
    let hosts = groups.map(|group| head_and_rest(group).0.trim_end_matches(|c: char| c.is_ascii_digit()));
    let optional = Distributions::new(installed.optional.iter().map(String::as_str).chain(hosts));
    let is_optional = |flaw: &Flaw| {
        matches!(flaw.kind, FlawKind::Undeclared | FlawKind::UndeclaredAside)
            && optional.bring(flaw.name.trim_start_matches('_'))
            && !flaw.blocks.iter().any(|import| import.is_empty())
    };
    flaws.extend(loaded.flaws.into_iter().filter(|flaw| !is_optional(flaw)));
    // The wheel of this project would have these.
    for flaw in flaws.iter().filter(|flaw| flaw.kind == FlawKind::Unchecked && !is_built) {
        if let Some(import) = ways_in.within_main(&flaw.name).map(Name::from) {
            ways_in.imports.entry(import).or_insert(INCIDENTAL);
        }
    }
    flaws.extend(compiled_code(&importable));
    gaps.extend(loaded.gaps);
    installed.imports = ways_in.imports;
    installed.is_unbuilt = !is_built;
}

struct WaysIn<'r, 'a> {
    importable: &'r Importable<'a>,
    /// Empty for loose files.
    main: Name,
    imports: BTreeMap<Name, Ways>,
    starts: Vec<Start<'a>>,
}

impl WaysIn<'_, '_> {
    fn within_main<'n>(&self, module: &'n str) -> Option<&'n str> {
        let rest = module.strip_prefix(self.main.as_str())?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
    }

    /// A generated SDK is imported by its folders alone, whose loss its API shows.
    fn add_public_modules(&mut self, is_built: bool, is_generated: bool) {
        for (name, module) in &self.importable.modules {
            let import = self.within_main(name).unwrap_or(name);
            let is_stray = import == name && !self.main.is_empty() && is_stray(head_and_rest(name).0);
            let is_api = is_meant_for_programs(import) && !is_stray;
            if !is_api || module.is_unread() || (is_generated && !module.is_folder) {
                continue;
            }
            let is_plain = module.file.is_some() || (module.is_compiled && module.has_stub);
            // A namespace imports with or without an `__init__`.
            if (is_plain || ancestors(&self.main).any(|outer| outer == name)) && !is_generated {
                self.imports.insert(import.into(), Ways::IMPORT);
            } else if module.has_code() || (module.has_stub && !is_built) || self.is_own_namespace(name) {
                self.imports.entry(import.into()).or_insert(INCIDENTAL);
            }
            let is_top =
                || ancestors(name).all(|outer| self.importable.get(outer).is_some_and(Module::is_namespace));
            if import.is_empty() || is_top() {
                self.promise(name, import);
            } else {
                self.starts.extend(module.file.map(|file| Start {
                    import: import.into(),
                    file,
                    is_promised: false,
                }));
            }
        }
        // Where nothing is built, the main package may be a stub or loose files.
        if self.importable.get(&self.main).is_some() || (!is_built && !self.importable.modules.is_empty()) {
            self.imports.insert(Name::default(), Ways::IMPORT);
        }
    }

    fn is_own_namespace(&self, name: &str) -> bool {
        self.within_main(name).is_some() && self.importable.get(name).is_some()
    }

    fn add_entry_point(&mut self, module: &str) {
        if self.importable.get(module).is_some() {
            let import = self.within_main(module).unwrap_or(module);
            self.imports.entry(import.into()).or_insert(INCIDENTAL);
            self.promise(module, import);
        }
    }

    fn promise(&mut self, module: &str, import: &str) {
        let files = way_to(module).filter_map(|name| self.importable.get(name)?.file);
        self.starts.extend(files.map(|file| Start { import: import.into(), file, is_promised: true }));
    }
}

fn compiled_code(importable: &Importable) -> Option<Flaw> {
    let compiled = importable.modules.iter().filter(|(_, module)| module.is_compiled && !module.has_source);
    let names: Vec<_> = compiled.map(|(name, _)| name).collect::<BTreeSet<_>>().into_iter().collect();
    let cause = format!("what {} may import or lack was not read", examples(&names));
    (!names.is_empty()).then(|| Flaw::new(FlawKind::Unchecked, "compiled code", cause, None))
}
