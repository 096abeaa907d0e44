//! Which files are Python's, and what the folders that its build tools write are called.

use super::rules::RULES;
use crate::lang::frontend::FileNames;
use crate::lang::layout::{Project, split};

pub(super) const TYPE_MARKER: &str = "py.typed";

pub(super) const FILE_NAMES: FileNames = FileNames {
    declarations: &["py", "pyi"],
    companions: &[],
    program_only: &[],
    manifests: &[
        "METADATA",
        "PKG-INFO",
        "requires.txt",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "Cargo.toml",
        "entry_points.txt",
        "top_level.txt",
        "pulumi-plugin.json",
        TYPE_MARKER,
    ],
    entries: &["__init__.py", "__init__.pyi"],
    folders_are_packages: true,
    generated: &[&["provider.py"], &["_utilities.py", "utilities.py"]],
    tool_folders: &["__pycache__"],
    install_folders: &["site-packages"],
    environment_marks: &["pyvenv.cfg", "conda-meta"],
};

/// The endings of the folders in which a build records what it made.
pub(super) const RECORD_FOLDERS: [&str; 2] = [".dist-info/", ".egg-info/"];

/// The folders and scripts that are no API even where a wheel installs them beside its package.
const STRAYS: &str = "test tests testing doc docs example examples samples bench benchmarks script scripts tools build dist \
    setup conftest noxfile tasks versioneer";
/// What else projects keep beside their library. setuptools passes over these too.
const BESIDE_THE_LIBRARY: &str = "unit_test unit_tests documentation manpages news newsfragments changelog exercise \
    exercises benchmark ci bin debian venv env requirements htmlcov site_scons toxfile fabfile dodo pavement conanfile \
    manage";

pub(super) fn is_stray(name: &str) -> bool {
    STRAYS.split(' ').any(|known| known == name)
}

pub(super) fn is_beside_the_library(name: &str) -> bool {
    is_stray(name) || BESIDE_THE_LIBRARY.split(' ').any(|known| known == name)
}

pub(super) fn project_marked_by(path: &str) -> Option<Project<'_>> {
    let (folder, is_built) = match split(path) {
        (folder, "pyproject.toml" | "setup.py") => (folder, false),
        (folder, "PKG-INFO") if !folder.ends_with("-info/") => (folder, true),
        (folder, "METADATA") if folder.ends_with(".dist-info/") => {
            (split(folder.trim_end_matches('/')).0, true)
        }
        _ => return None,
    };
    Some(Project { folder, is_built })
}

/// Whether it is the METADATA at the top of a wheel, or of the folder into which a wheel was installed.
pub(super) fn is_wheel_record(path: &str) -> bool {
    path.ends_with(".dist-info/METADATA") && path.matches('/').count() == 1
}

/// `a/b` of `a/b/__init__`.
pub(super) fn package_of(module: &str) -> Option<&str> {
    module
        .strip_suffix(RULES.modules.entry)
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        .map(|folder| folder.trim_end_matches('/'))
}
