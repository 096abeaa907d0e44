//! Takes the files of a package once they are read, and gives its [`Surface`].
//!
//! This has two steps, because a comparison reads the new version between them: it copies what is unchanged from
//! the old version's files, which linking then uses up.

use std::path::Path;

use super::frontend::{Description, FileApis, Frontend, Located};
use super::frontends::frontend_of_file;
use super::hints;
use super::locate::Found;
use super::reader::FileReader;
use crate::error::Problem;
use crate::limits::Limits;
use crate::link::file_api::FileApi;
use crate::model::{Package, Surface};
use crate::source::{Contents, WHAT_IS_READ, duplicated};

/// A package whose code and manifests are read, and whose files are not linked yet.
pub(crate) struct Unlinked {
    frontend: &'static dyn Frontend,
    root: String,
    pub files: FileApis,
    description: Description,
}

impl Unlinked {
    /// `directory` is the source, if that is a folder on disk.
    pub fn package(
        contents: Contents<FileReader>,
        directory: Option<&Path>,
        limits: Limits,
    ) -> Result<Self, Problem> {
        let Contents { layout: Found { frontend, layout }, code, manifests } = contents;
        let mut files = FileApis::new();
        for (path, api) in code {
            if files.insert(path[layout.root.len()..].to_owned(), api).is_some() {
                return Err(duplicated(&path));
            }
        }
        let located = Located { layout: &layout, files: &files, manifests: &manifests, directory, limits };
        let description = frontend.describe(&located)?;
        Ok(Self { frontend, root: layout.root, files, description })
    }

    pub fn lone_file(name: String, api: Box<FileApi>) -> Result<Self, Problem> {
        let frontend = frontend_of_file(&name).ok_or_else(|| Problem::new("it is not code", WHAT_IS_READ))?;
        let package = Package::unnamed(frontend.language());
        let description = Description { package, entries: Vec::new(), flaws: Vec::new() };
        Ok(Self { frontend, root: String::new(), files: FileApis::from([(name, api)]), description })
    }

    pub fn link(self) -> Result<Surface, Problem> {
        let Self { frontend, root, mut files, description: Description { package, entries, flaws } } = self;
        files.iter_mut().for_each(|(path, api)| api.place(format!("{root}{path}").into()));
        let is_partial = files.len() == 1 && package.manifest.is_none();
        let mut surface = Surface::new(frontend.rules(), package, root);
        (surface.flaws, surface.is_partial) = (flaws, is_partial);
        frontend.assemble(files, &entries, &mut surface);
        if surface.symbols.iter().any(|symbol| symbol.is_public()) {
            Ok(surface)
        } else {
            Err(hints::no_api(frontend, &surface))
        }
    }
}
