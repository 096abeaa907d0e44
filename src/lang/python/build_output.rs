//! Takes a project that was not built, and says which of the modules that it lacks a build may add.

use rustc_hash::FxHashSet;

use crate::lang::frontend::Located;
use crate::lang::layout::split;
use crate::model::{last_segment, parent_path};

/// The endings of what is compiled into an extension.
const NATIVE: [&str; 9] = ["c", "cc", "cpp", "cxx", "cu", "f90", "pyx", "rs", "i"];
/// The endings of other files that stand for a module of their name until it is made.
const STAND_INS: [&str; 5] = ["pyi", "in", "tpl", "template", "proto"];
const BUILD_SETTINGS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

pub(super) struct BuildOutput<'a> {
    has_native_code: bool,
    /// The names, without any ending, of the files from which a module may be made.
    stems: FxHashSet<&'a str>,
    /// The neighbouring steps of each path or dotted name in the build's settings.
    named: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> BuildOutput<'a> {
    pub fn new(&Located { paths, manifests, .. }: &Located<'a>) -> Self {
        let files = || {
            paths.iter().filter_map(|path| Some((split(path).1.split_once('.')?.0, path.rsplit_once('.')?.1)))
        };
        let is_made_from = |ending: &str| NATIVE.contains(&ending) || STAND_INS.contains(&ending);
        let settings = manifests.iter().filter(|(path, _)| BUILD_SETTINGS.contains(&split(path).1));
        let names = settings
            .filter_map(|(_, bytes)| std::str::from_utf8(bytes).ok())
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_./".contains(c)));
        Self {
            has_native_code: files().any(|(_, ending)| NATIVE.contains(&ending)),
            stems: files().filter(|(_, ending)| is_made_from(ending)).map(|(stem, _)| stem).collect(),
            named: names
                .flat_map(|name| name.split(['.', '/']).zip(name.split(['.', '/']).skip(1)))
                .collect(),
        }
    }

    pub fn may_be(&self, module: &str) -> bool {
        let (package, name) = (last_segment(parent_path(module)), last_segment(module));
        let is_private_extension = self.has_native_code && name.starts_with('_');
        // At the top, a file or a setting of the same name more likely serves a dependency.
        is_private_extension
            || (!package.is_empty()
                && (name.trim_matches('_') == "version"
                    || self.stems.contains(name.trim_end_matches("_grpc").trim_end_matches("_pb2"))
                    || self.named.contains(&(package, name))))
    }
}
