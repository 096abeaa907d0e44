//! The trait that each language implements. It holds all that depends on the language.
//!
//! A package goes through the methods in the order in which they stand here: it is located, each of its files is
//! read, its manifests are read, and the files are assembled into a surface. `frontends` lists the implementations.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use super::layout::{FoundBy, Layout, Project};
use super::parsing::{Reading, Unparsed};
use super::sharing::Reuse;
use crate::error::Problem;
use crate::limits::Limits;
use crate::link::file_api::FileApi;
use crate::model::{
    Both, Flaw, Gap, Installed, Language, LanguageRules, Name, Package, Provider, Surface, Symbol, Type,
    last_segment,
};
use crate::source::{Index, Listing, Manifests};

pub(crate) trait Frontend: Sync {
    fn rules(&self) -> &'static LanguageRules;

    fn language(&self) -> Language {
        self.rules().language
    }

    /// What `--language` calls it.
    fn name(&self) -> &'static str;

    /// Other names that `--language` takes, and that the help does not list.
    fn aliases(&self) -> &'static [&'static str] {
        &[]
    }

    /// Where its packages are published.
    fn index(&self) -> Index;

    fn file_names(&self) -> &'static FileNames;

    fn hints(&self) -> &'static Hints;

    /// The project that this file marks, if it is a manifest that marks one.
    fn project<'a>(&self, path: &'a str) -> Option<Project<'a>>;

    /// The folder below `sdk/` in which a provider keeps its SDK.
    fn sdk_folder(&self) -> &'static str;

    /// What the manifests of one folder say of the project in it. `None` if there is none.
    fn identify(&self, read: ReadManifest) -> Result<Option<Identity>, Problem>;

    /// The members of the workspace that one folder declares, as patterns. One that starts with `!` leaves some out.
    fn workspace(&self, read: ReadManifest) -> Result<Vec<String>, Problem>;

    /// Refuses a source in which several packages are installed. It is asked whichever language is wanted.
    fn check_single_package(&self, _paths: &[&str]) -> Result<(), Problem> {
        Ok(())
    }

    /// Whether a folder only looks like a generated SDK, as the manifest above it names another package.
    fn is_overruled(&self, _listing: &Listing, _folder: &str) -> bool {
        false
    }

    /// Where the package lies among the files, given what led to it.
    fn layout(&self, listing: &Listing, found_by: FoundBy) -> Result<Layout, Problem>;

    /// Whether a manifest outside the folders of a layout is to be read too. It is asked whichever language the
    /// layout is for.
    fn is_manifest_apart(&self, _layout: &Layout, _path: &str) -> bool {
        false
    }

    /// Reads one file alone. `path` is only its name and its folder's.
    fn read(&self, path: &str, text: &str, reading: Reading, reuse: Reuse) -> Result<FileApi, Unparsed>;

    /// Reads the manifests.
    fn describe(&self, located: &Located) -> Result<Description, Problem>;

    /// Links the files, and fills the surface with their public symbols.
    fn assemble(&self, files: FileApis, description: &Description, surface: &mut Surface);

    /// Whether the new range shuts out a version that the old one allowed, other than by a higher floor.
    fn narrows(&self, ranges: Both<&str>) -> bool;

    /// Takes a surface from an early snapshot, and mends what that release read less exactly.
    fn complete_stored(&self, _surface: &mut Surface) {}

    /// Takes a surface that is compared with an early snapshot, and drops what that release did not read.
    fn forget_later_facts(&self, _surface: &mut Surface, _early: &Surface) {}

    /// The types that the language itself declares, as far as they are looked into.
    fn builtins(&self) -> &'static [Symbol] {
        &[]
    }

    /// Whether a type of this name comes from a dependency, which may have members that are not seen.
    fn is_from_dependency(&self, _name: &str) -> bool {
        false
    }

    /// Whether a base that the package does not declare has this member. `None` if that is not known.
    fn inherits(&self, _base: &Type, _member: &str) -> Option<bool> {
        None
    }

    /// The offsets of the text that is neither docs nor comments. `None` if the text is in doubt.
    fn code_spans(&self, path: &str, text: &str) -> Option<Vec<Range<usize>>>;

    /// Whether a file that is no manifest still only serves to build or publish the package.
    fn is_build_file(&self, path: &str) -> bool;

    /// The name of a package's top folder without the version, if it has the version in it.
    fn without_version(&self, _folder: &str) -> Option<String> {
        None
    }

    #[cfg(feature = "cli")]
    fn programs(&self) -> &'static dyn super::program::Programs;
}

/// Takes the name of a file in one folder, and gives its path and its text if it is there.
pub(crate) type ReadManifest<'a> = &'a dyn Fn(&str) -> Result<Option<(String, String)>, Problem>;

/// What a manifest says of its project at a glance. A name or version that the build computes is `None`.
#[derive(Clone, Default)]
pub(crate) struct Identity {
    pub name: Option<String>,
    pub version: Option<String>,
    /// Whether it is not meant to be published.
    pub is_private: bool,
}

type Names = &'static [&'static str];

/// Which files and folders are a language's own. Endings are without their dot.
pub(crate) struct FileNames {
    /// The endings of the files that declare an API.
    pub declarations: Names,
    /// The endings of the files that are read only for what the declarations leave out.
    pub companions: Names,
    /// The further endings that the files of a user's program may have.
    pub program_only: Names,
    pub manifests: Names,
    /// The files that stand for their folder in an import, the usual one first.
    pub entries: Names,
    /// Whether a folder with an entry file is a package that is imported by the folder's name. A project may then
    /// have several side by side.
    pub folders_are_packages: bool,
    /// Pulumi's generator writes one file of each list beside the entry file of an SDK.
    pub generated: &'static [Names],
    /// The folders that only tools fill. They are passed over everywhere.
    pub tool_folders: Names,
    /// The folders into which packages are installed. They are passed over on disk.
    pub install_folders: Names,
    /// What a folder holds if it is an environment of installed packages, whatever it is called.
    pub environment_marks: Names,
}

fn has_ending(path: &str, endings: Names) -> bool {
    let ending = last_segment(path);
    ending.len() < path.len() && endings.contains(&ending)
}

impl FileNames {
    pub(super) fn declares_api(&self, path: &str) -> bool {
        has_ending(path, self.declarations)
    }

    /// Whether it is read as a part of a package.
    pub(super) fn is_code(&self, path: &str) -> bool {
        self.declares_api(path) || has_ending(path, self.companions)
    }

    /// Whether it is read as a part of a user's program.
    pub fn is_program(&self, path: &str) -> bool {
        self.is_code(path) || has_ending(path, self.program_only)
    }

    /// Whether a file of this name makes its folder a package.
    pub(super) fn marks_package(&self, name: &str) -> bool {
        self.folders_are_packages && self.entries.contains(&name)
    }
}

/// The words of the messages about a package in which too little was found.
pub(crate) struct Hints {
    /// What was looked for, as in "it holds no Python code".
    pub code: &'static str,
    /// Why a package that was read without a fault has no API.
    pub no_api: &'static str,
    /// Takes a package's name, and says where its types may be published instead.
    pub types_elsewhere: fn(&str) -> String,
    /// Whether a package may have no annotations at all, which then deserves a warning.
    pub may_lack_annotations: bool,
}

/// What each code file declares, by its path below the root. The boxes keep large values from being copied as they
/// pass through several maps.
pub(crate) type FileApis = BTreeMap<String, Box<FileApi>>;

/// A package whose code has been read, and whose manifests are next.
pub(crate) struct Located<'a> {
    pub layout: &'a Layout,
    pub files: &'a FileApis,
    pub manifests: &'a Manifests,
    /// Every file of the source, code or not, sorted, from its top. Those in hidden and tool folders are left out.
    pub paths: &'a [String],
    /// The folder in which an archive wraps everything, such as `package/`. `None` for a folder on disk or in git.
    pub wrapper: Option<&'a str>,
    /// The source, if it is a folder on disk.
    pub directory: Option<&'a Path>,
    pub limits: Limits,
    /// Whether it is compared with a snapshot of the first release, and so must be entered where that release did.
    pub meets_early_snapshot: bool,
    /// The import name of the version that it is compared with. Its symbols are named after the same, if it still has that.
    pub known_as: Option<&'a str>,
}

/// What the manifests say.
pub(crate) struct Description {
    pub package: Package,
    /// Pairs of an import's subpath, "" being the package itself, and the path below the root that it leads to.
    pub entries: Vec<(String, String)>,
    /// The subpaths among them that `import` finds as ES modules.
    pub es_modules: BTreeSet<String>,
    pub installed: Option<Installed>,
    pub provider: Option<Provider>,
    /// What is wrong with the manifests, or would stop the package from loading.
    pub flaws: Vec<Flaw>,
    /// The files that loading it runs, and that could not be read.
    pub gaps: Vec<Gap>,
    /// The modules that bare specifiers lead to, where those are the package's own.
    pub own_modules: Vec<(Name, String)>,
    /// The files that its entry points lead to. `None` if any may be reached.
    pub reached: Option<BTreeSet<String>>,
    /// As in [`Located`].
    pub meets_early_snapshot: bool,
    /// Whether to keep all that can be imported, and not only the API.
    pub keeps_private: bool,
}

impl Description {
    pub fn of(package: Package) -> Self {
        let (entries, installed, provider, flaws, gaps, own_modules, reached, meets_early_snapshot) =
            Default::default();
        Self {
            package,
            entries,
            es_modules: BTreeSet::new(),
            installed,
            provider,
            flaws,
            gaps,
            own_modules,
            reached,
            meets_early_snapshot,
            keeps_private: false,
        }
    }
}
