//! Which files are Python's, and what the folders that its build tools write are called.

use crate::lang::frontend::FileNames;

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
        "pulumi-plugin.json",
        "py.typed",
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

/// Whether it is the METADATA at the top of a wheel, or of the folder into which a wheel was installed.
pub(super) fn is_wheel_record(path: &str) -> bool {
    path.ends_with(".dist-info/METADATA") && path.matches('/').count() == 1
}
