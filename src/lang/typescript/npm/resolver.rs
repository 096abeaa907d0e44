//! Takes a specifier, and gives the file that Node, a bundler or TypeScript finds for it.
//!
//! oxc_resolver has the algorithms. It sees the package as if it were installed alone, and reads nothing from disk.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery,
    TsconfigOptions, TsconfigReferences, TypesVersions,
};
use rustc_hash::FxHashMap;

use super::tree::Tree;
use crate::lang::layout::split;
use crate::link::file_api::ModuleSystem;

/// The compiler for which `typesVersions` and `types@` conditions are read.
const COMPILER: &str = "5.9.0";

/// Who resolves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Style {
    /// Node's `import`, which adds no ending and looks for no index.
    Import,
    Require,
    Bundler,
    ImportTypes,
    RequireTypes,
    /// TypeScript within the project, where its tsconfig applies.
    Project,
}

#[derive(Clone)]
pub(super) enum Found {
    /// Below the package's root.
    File(String),
    /// A built-in module.
    Outside,
    Nothing,
}

impl Found {
    pub fn file(self) -> Option<String> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}

#[derive(Clone, Default)]
struct Installation {
    /// `/node_modules/NAME/`.
    home: String,
    tree: Arc<Tree>,
    /// Each file and folder by its whole path, as the resolver tries several for each import.
    entries: Arc<FxHashMap<String, FileMetadata>>,
}

fn with_slashes(path: &Path) -> Option<Cow<'_, str>> {
    let path = path.to_str()?;
    Some(if path.contains('\\') { path.replace('\\', "/").into() } else { path.into() })
}

impl Installation {
    fn of(name: &str, tree: Tree) -> Self {
        let home = format!("/node_modules/{name}/");
        let mut entries = FxHashMap::default();
        for path in tree.files().chain([""]).map(|file| [&home, file].concat()) {
            for folder in path.rmatch_indices('/').map(|(slash, _)| &path[..slash.max(1)]) {
                if entries.contains_key(folder) {
                    break;
                }
                entries.insert(folder.to_owned(), FileMetadata::new(false, true, false));
            }
            let is_folder = path == home;
            entries.insert(path, FileMetadata::new(!is_folder, is_folder, false));
        }
        Self { home, tree: tree.into(), entries: entries.into() }
    }

    fn below(&self, path: &Path) -> Option<String> {
        Some(with_slashes(path)?.strip_prefix(&self.home)?.to_owned())
    }
}

impl FileSystem for Installation {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.below(path)
            .and_then(|path| self.tree.manifests.get(&path).cloned())
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        with_slashes(path)
            .and_then(|path| self.entries.get(&*path))
            .copied()
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Err(ResolveError::PathNotSupported(path.to_owned()))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}

pub(super) struct Resolver {
    /// The name under which it is installed.
    pub name: String,
    installation: Installation,
    /// In the order of [`Style`].
    by_style: [ResolverGeneric<Installation>; 6],
}

impl Resolver {
    pub fn new(name: &str, tree: Tree) -> Self {
        let installation = Installation::of(name, tree);
        let words = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
        let meeting = |conditions: &[&str]| ResolveOptions {
            condition_names: words(conditions),
            cwd: Some("/".into()),
            builtin_modules: true,
            symlinks: false,
            node_path: false,
            types_versions: TypesVersions::Version(COMPILER.to_owned()),
            ..ResolveOptions::default()
        };
        let config_file = format!("{}tsconfig.json", installation.home).into();
        let tsconfig = TsconfigDiscovery::Manual(TsconfigOptions {
            config_file,
            references: TsconfigReferences::Disabled,
        });
        let options = [
            ResolveOptions { fully_specified: true, ..meeting(&["node", "import"]) },
            meeting(&["node", "require"]),
            ResolveOptions {
                main_fields: words(&["module", "main"]),
                ..meeting(&["browser", "module", "import"])
            },
            meeting(&["node", "import"]),
            meeting(&["node", "require"]),
            ResolveOptions { tsconfig: Some(tsconfig), ..meeting(&["node", "import"]) },
        ];
        let first = ResolverGeneric::new_with_file_system(installation.clone(), meeting(&[]));
        Self {
            name: name.to_owned(),
            by_style: options.map(|options| first.clone_with_options(options)),
            installation,
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.installation.tree
    }

    /// For a program that imports a subpath of the package, which is empty for the package itself.
    pub fn entry(&self, subpath: &str, style: Style) -> Option<String> {
        let specifier =
            if subpath.is_empty() { self.name.clone() } else { format!("{}/{subpath}", self.name) };
        self.resolve("/", &specifier, style).file()
    }

    /// For an import in one of the package's own files.
    pub fn within(&self, file: &str, specifier: &str, style: Style) -> Found {
        self.resolve(&format!("{}{}", self.installation.home, split(file).0), specifier, style)
    }

    fn resolve(&self, folder: &str, specifier: &str, style: Style) -> Found {
        let resolver = &self.by_style[style as usize];
        let resolved = match style {
            Style::Import | Style::Require | Style::Bundler => {
                // With a slash at the end of the folder, the resolver does not find `.` in it.
                resolver.resolve(Path::new(folder).components().as_path(), specifier)
            }
            Style::ImportTypes | Style::RequireTypes | Style::Project => {
                resolver.resolve_dts(format!("{folder}main.ts"), specifier)
            }
        };
        match resolved {
            Ok(found) => self.installation.below(found.path()).map_or(Found::Nothing, Found::File),
            Err(ResolveError::Builtin { .. }) => Found::Outside,
            Err(_) => Found::Nothing,
        }
    }

    /// What its ending says, or else the nearest `package.json`.
    pub fn declared_system(&self, file: &str) -> Option<ModuleSystem> {
        match file.rsplit('.').next()? {
            "mjs" | "mts" => Some(ModuleSystem::EcmaScript),
            "cjs" | "cts" => Some(ModuleSystem::CommonJs),
            "js" | "ts" => {
                let mut folders = file.rmatch_indices('/').map(|(slash, _)| &file[..=slash]).chain([""]);
                *folders.find_map(|folder| self.tree().systems.get(folder))?
            }
            _ => None,
        }
    }
}
