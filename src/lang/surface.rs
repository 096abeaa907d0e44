//! Takes the files of a package once they are read, and gives its [`Surface`].
//!
//! This has two steps, because a comparison reads the new version between them: it copies what is unchanged from
//! the old version's files, which linking then uses up.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::frontend::{Description, FileApis, Frontend, Located};
use super::frontends::frontend_of_file;
use super::locate::Found;
use super::reader::FileReader;
use super::unread;
use crate::error::Problem;
use crate::limits::Limits;
use crate::link::file_api::FileApi;
use crate::model::{Package, Surface};
use crate::source::{Contents, WHAT_IS_READ, duplicated};

/// A package whose code and manifests are read, and whose files are not linked yet.
pub(crate) struct Unlinked {
    frontend: &'static dyn Frontend,
    root: String,
    /// Where each file lies that is not below the root under its name.
    places: BTreeMap<String, String>,
    pub files: FileApis,
    description: Description,
}

impl Unlinked {
    /// `directory` is the source, if that is a folder on disk. `known_as` is the import name of the other version.
    pub fn package(
        contents: Contents<FileReader>,
        directory: Option<&Path>,
        limits: Limits,
        meets_early_snapshot: bool,
        known_as: Option<&str>,
    ) -> Result<Self, Problem> {
        let Contents { layout: Found { frontend, layout }, code, manifests, paths, wrapper } = contents;
        let mut files = FileApis::new();
        for (path, api) in code {
            if files.insert(layout.name_of(&path).unwrap_or(&path).to_owned(), api).is_some() {
                return Err(duplicated(&path));
            }
        }
        unread::note_what_is_behind(&mut files, frontend.rules().modules.entry);
        let (paths, wrapper) = (&paths, wrapper.as_deref());
        let located = Located {
            layout: &layout,
            files: &files,
            manifests: &manifests,
            paths,
            wrapper,
            directory,
            limits,
            meets_early_snapshot,
            known_as,
        };
        let description = Description { meets_early_snapshot, ..frontend.describe(&located)? };
        let places = layout.moved.into_iter().map(|(path, name)| (name, path)).collect();
        Ok(Self { frontend, root: layout.root, places, files, description })
    }

    pub fn lone_file(name: String, api: Box<FileApi>, meets_early_snapshot: bool) -> Result<Self, Problem> {
        let frontend = frontend_of_file(&name).ok_or_else(|| Problem::new("it is not code", WHAT_IS_READ))?;
        let files = FileApis::from([(name, api)]);
        let gaps = unread::beside_lone_file(&files);
        let description = Description {
            gaps,
            meets_early_snapshot,
            ..Description::of(Package::unnamed(frontend.language()))
        };
        Ok(Self { frontend, root: String::new(), places: BTreeMap::new(), files, description })
    }

    pub fn import_name(&self) -> Option<&str> {
        self.description.package.import_name.as_deref()
    }

    /// The surface may have no API. With `keeps_private`, it has all else that can be imported too.
    pub fn link(self, keeps_private: bool) -> Surface {
        let Self { frontend, root, mut places, mut files, mut description } = self;
        description.keeps_private = keeps_private;
        for (name, api) in &mut files {
            api.texts = Default::default();
            api.place(places.remove(name).unwrap_or_else(|| format!("{root}{name}")).into());
        }
        let mut surface = Surface::new(frontend.rules(), description.package.clone(), root);
        surface.builtins = frontend.builtins();
        surface.is_partial = files.len() == 1 && surface.package.manifest.is_none();
        (surface.flaws, surface.installed) =
            (std::mem::take(&mut description.flaws), description.installed.take());
        surface.provider = description.provider.take();
        frontend.assemble(files, &description, &mut surface);
        let known: FxHashSet<_> = surface.gaps.iter().map(|gap| gap.file.clone()).collect();
        surface.gaps.extend(description.gaps.into_iter().filter(|gap| !known.contains(&gap.file)));
        surface
    }
}
