//! Takes the files of a package, and gives what an import can find among them, by dotted name.

use rustc_hash::FxHashMap;

use super::file_names::{FILE_NAMES, is_wheel_record};
use super::pieces::is_identifier;
use super::rules::RULES;
use crate::lang::frontend::Located;
use crate::lang::layout::split;
use crate::model::{Name, Package, ancestors, join, parent_path};

/// What stands for the name of a package whose folder was given alone. No import can spell it.
const UNNAMED: &str = "<package>";

/// With no code of any kind, it is a namespace or only a stub.
#[derive(Clone, Copy, Default)]
pub(super) struct Module<'a> {
    /// Its `.py` file below the root, if that was read.
    pub file: Option<&'a str>,
    pub has_source: bool,
    pub is_compiled: bool,
    pub has_stub: bool,
    pub is_folder: bool,
}

impl Module<'_> {
    pub fn has_code(&self) -> bool {
        self.has_source || self.is_compiled
    }

    /// It lies among the files, and was not taken for a part of the package.
    pub fn is_unread(&self) -> bool {
        self.has_source && self.file.is_none()
    }

    pub fn is_namespace(&self) -> bool {
        self.is_folder && !self.has_code()
    }

    pub fn can_be_imported(&self) -> bool {
        self.is_folder || self.has_code()
    }
}

pub(super) struct Importable<'a> {
    pub modules: FxHashMap<Name, Module<'a>>,
    /// The name of the root, if that is a package itself. Otherwise empty.
    pub root: Name,
}

/// A wheel may keep its modules in a folder that the installer empties into the top.
fn as_installed(path: &str) -> &str {
    let data = path.split_once('/').filter(|(top, _)| top.ends_with(".data"));
    data.and_then(|(_, rest)| rest.strip_prefix("purelib/").or(rest.strip_prefix("platlib/"))).unwrap_or(path)
}

impl<'a> Importable<'a> {
    /// `is_listed` says that the manifests list the modules of the wheel, so that any other is missing from it.
    pub fn new(
        &Located { layout, files, paths, .. }: &Located<'a>,
        package: &Package,
        is_listed: bool,
    ) -> Self {
        // No installer gives a name to the top of a wheel.
        let is_top_of_wheel = layout.root.is_empty() && paths.iter().any(|path| is_wheel_record(path));
        let name = package.import_name.clone().or_else(|| Some(package.name.as_ref()?.replace('-', "_")));
        let root = match layout.importable.is_none() && !is_top_of_wheel {
            true => name.as_deref().unwrap_or(UNNAMED).into(),
            false => Name::default(),
        };
        let mut importable = Self { modules: FxHashMap::default(), root };
        let above = split(layout.root.trim_end_matches('/')).0;
        let root = importable.root.clone();
        files.keys().for_each(|file| importable.add(&root, file, Some(file)));
        for path in paths.iter().filter(|path| !(is_listed && FILE_NAMES.is_code(path))) {
            if let Some(below) = path.strip_prefix(&layout.root) {
                if !files.contains_key(below) {
                    importable.add(&root, below, None);
                }
            } else if let Some(beside) = path.strip_prefix(above).filter(|_| !importable.root.is_empty()) {
                importable.add("", beside, None);
            }
        }
        importable
    }

    fn add(&mut self, package: &str, path: &str, file: Option<&'a str>) {
        let (folder, name) = split(as_installed(path));
        let Some((stem, ending)) = name.split_once('.') else { return };
        let is_compiled = ending == "pyc" || matches!(ending.rsplit('.').next(), Some("so" | "pyd"));
        let is_module = is_compiled || matches!(ending, "py" | "pyi");
        let is_folder = stem == RULES.modules.entry;
        let steps = || folder.split_terminator('/').chain((is_module && !is_folder).then_some(stem));
        let name = steps().fold(Name::from(package), |name, step| join(&name, step));
        // Any folder within a package can be imported, if only to read the data in it.
        let is_beside_packages = !is_module && !name.contains('.');
        if name.is_empty() || is_beside_packages || !steps().all(is_identifier) {
            return;
        }
        for outer in ancestors(&name).rev() {
            if std::mem::replace(&mut self.modules.entry(outer.into()).or_default().is_folder, true) {
                break;
            }
        }
        let module = self.modules.entry(name).or_default();
        // A package hides a module of its name.
        if ending == "py" && (!module.has_source || (is_folder && file.is_some())) {
            (module.file, module.has_source) = (file, true);
        }
        module.is_folder |= is_folder || !is_module;
        module.is_compiled |= is_compiled;
        module.has_stub |= ending == "pyi";
    }

    pub fn get(&self, name: &str) -> Option<&Module<'a>> {
        self.modules.get(name).filter(|module| module.can_be_imported())
    }

    /// The absolute name of what a file imports. `None` if that is above the top package.
    pub fn target(&self, file: &str, specifier: &str) -> Option<Name> {
        let name = specifier.trim_start_matches('.');
        let Some(up) = (specifier.len() - name.len()).checked_sub(1) else { return Some(name.into()) };
        let package = self.package_of(file);
        let mut outer = package.as_str();
        (0..up).for_each(|_| outer = parent_path(outer));
        (!outer.is_empty()).then(|| join(outer, name))
    }

    pub fn package_of(&self, file: &str) -> Name {
        split(as_installed(file))
            .0
            .split_terminator('/')
            .fold(self.root.clone(), |name, step| join(&name, step))
    }
}
