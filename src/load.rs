//! Takes sources, and gives their surfaces: one, several at once, a pair that shares work, or a long series.
//!
//! A source goes through three steps: it is downloaded, it is opened and its files are read, and they are linked.
//! Reading needs the large stacks of `threads::on_all_cores`. The methods that take a path start those threads, and
//! those that take a [`Spec`] must be called on them.

use std::path::Path;

use rayon::prelude::*;

use crate::error::{Error, Problem};
use crate::lang::{self, FileApis, FileReader, LanguageChoice, Parsing, Reading, Sharing, Unlinked, schema};
use crate::limits::Limits;
use crate::model::{Language, Surface, Ways};
use crate::progress::Progress;
use crate::snapshot;
use crate::source::{self, Opened, Opener, Registries, RegistryOptions, Spec};
use crate::threads::{on_all_cores, pool};

/// How to read the sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which SDK to take from a source that holds both.
    pub language: Option<Language>,
    /// The version of the old source, in place of the one that it states.
    pub old_version: Option<String>,
    /// The version of the new source, in place of the one that it states.
    pub new_version: Option<String>,
    pub(crate) parsing: Parsing,
    pub(crate) limits: Limits,
    /// Then nothing is gained by freeing the surfaces and ending the threads, which takes a tenth of the time.
    pub(crate) exits_afterwards: bool,
    /// Whether each finding keeps the text of its declarations, which only the HTML report shows.
    pub(crate) quotes_declarations: bool,
    /// Whether it is known that no config will ignore a module. Then a report need not keep who uses whom.
    pub(crate) ignores_nothing: bool,
    /// Whether surfaces have all that can be imported, as programs do not keep to the API.
    pub(crate) keeps_private: bool,
    /// The folders of a source that are other packages, each ending in `/`.
    pub(crate) other_packages: Vec<String>,
    pub(crate) registry: RegistryOptions,
}

/// A surface, and the source that it came from.
pub(crate) struct Loaded {
    pub spec: Spec,
    pub surface: Surface,
    /// True for a snapshot or a schema, of which no code was read.
    pub is_json: bool,
}

impl Loaded {
    /// A source without any API is an error, as it would compare as "no changes".
    pub fn with_api(self) -> Result<Self, Error> {
        match lang::no_api(&self.surface) {
            Some(problem) => Err(problem.about(&self.spec)),
            None => Ok(self),
        }
    }
}

fn has_lost_types(old: &Surface, new: &Surface) -> bool {
    let has_types = |surface: &Surface| {
        Some(surface.installed.as_ref()?.imports.values().any(|ways| ways.intersects(Ways::TYPES)))
    };
    has_types(old) == Some(true) && has_types(new) == Some(false)
}

pub(crate) struct Loader<'a> {
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub registries: Registries<'a>,
}

/// A source that is read, and is not linked yet.
enum Read {
    Code(Box<Unlinked>),
    /// A snapshot or a schema.
    Json(Box<Surface>),
}

/// What is known of the other version of a comparison, while one is read.
#[derive(Clone, Copy, Default)]
struct Other<'a> {
    language: Option<Language>,
    sharing: Option<Sharing<'a>>,
    is_early_snapshot: bool,
    import_name: Option<&'a str>,
}

impl Read {
    fn files(&self) -> Option<&FileApis> {
        if let Self::Code(package) = self { Some(&package.files) } else { None }
    }

    fn import_name(&self) -> Option<&str> {
        match self {
            Self::Code(package) => package.import_name(),
            Self::Json(surface) => surface.package.import_name.as_deref(),
        }
    }

    fn is_early_snapshot(&self) -> bool {
        matches!(self, Self::Json(surface) if surface.is_early)
    }
}

pub(crate) fn spec(argument: &Path) -> Result<Spec, Error> {
    Spec::parse(argument).map_err(|problem| problem.about(argument.display()))
}

/// The language of a source, where that is known without reading anything.
fn published_language(spec: &Spec) -> Option<Language> {
    Some(lang::frontend_of_index(spec.index()?)?.language())
}

impl<'a> Loader<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress) -> Self {
        Self { options, progress, registries: Registries::new(&options.registry, progress) }
    }

    pub fn surface(&self, source: &Path) -> Result<Surface, Error> {
        on_all_cores(self.options.limits, || Ok(self.one(&spec(source)?)?.surface))
    }

    /// Loads two versions of a package, and runs `work` on them while the threads last.
    pub fn pair<T: Send>(
        &self,
        old: &Path,
        new: &Path,
        work: impl FnOnce(&Loaded, &Loaded) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (old, new) = (spec(old)?, spec(new)?);
        let threads = pool(self.options.limits)?;
        let done = threads.install(|| self.both(&old, &new, work));
        if self.options.exits_afterwards {
            std::mem::forget(threads);
        }
        done
    }

    pub fn both<T>(
        &self,
        old: &Spec,
        new: &Spec,
        work: impl FnOnce(&Loaded, &Loaded) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let download = |own, other| self.download(&self.registries.for_platform_of(own, other));
        let downloads = rayon::join(|| download(old, new), || download(new, old));
        // The new version copies what is unchanged from the old one's files. So the old one is read first, and
        // is not linked until both are read.
        let unread = Other {
            language: published_language(new),
            sharing: Some(Sharing::default()),
            ..Other::default()
        };
        let before = self.read(old, downloads.0?, unread)?;
        let read = Other {
            language: published_language(old),
            sharing: Some(Sharing::after(before.files())),
            is_early_snapshot: before.is_early_snapshot(),
            import_name: before.import_name(),
        };
        let after = self.read(new, downloads.1?, read)?;
        // A snapshot cannot be read in another way, so the old version must follow it.
        let (is_early_snapshot, import_name) = (after.is_early_snapshot(), after.import_name());
        let differs =
            is_early_snapshot || import_name.zip(before.import_name()).is_some_and(|(new, old)| new != old);
        let before = match differs && after.files().is_none() && before.files().is_some() {
            true => {
                self.read(old, download(old, new)?, Other { is_early_snapshot, import_name, ..unread })?
            }
            false => before,
        };
        let (before, after) = rayon::join(|| self.finish(old, before), || self.finish(new, after));
        let (before, after) = (before.with_api()?, after);
        // A release that lost its declarations is a break to report, and no fault of the source.
        let after = if has_lost_types(&before.surface, &after.surface) { after } else { after.with_api()? };
        let done = work(&before, &after);
        if self.options.exits_afterwards {
            std::mem::forget((before, after));
        }
        done
    }

    pub fn one(&self, spec: &Spec) -> Result<Loaded, Error> {
        self.even_without_api(spec)?.with_api()
    }

    pub fn even_without_api(&self, spec: &Spec) -> Result<Loaded, Error> {
        Ok(self.finish(spec, self.read(spec, self.download(spec)?, Other::default())?))
    }

    /// Without the warnings about it, for a package that the user did not ask about.
    pub fn unremarked(&self, spec: &Spec) -> Result<Surface, Error> {
        Ok(self.link(self.read(spec, self.download(spec)?, Other::default())?))
    }

    /// Loads them all at once, and gives them in order.
    pub fn all(&self, specs: &[Spec]) -> Vec<Result<Loaded, Error>> {
        specs.par_iter().map(|spec| self.one(spec)).collect()
    }

    /// Gives them in order, and loads only one for each thread at a time, so that few are in memory together.
    pub fn series(&self, specs: &[Spec]) -> impl Iterator<Item = Result<Loaded, Error>> {
        specs.chunks(rayon::current_num_threads()).flat_map(|batch| self.all(batch))
    }

    fn download(&self, spec: &Spec) -> Result<Vec<u8>, Error> {
        source::download(spec, &self.registries).map_err(|problem| problem.about(spec))
    }

    fn read(&self, spec: &Spec, download: Vec<u8>, other: Other) -> Result<Read, Error> {
        let Options { language, parsing, limits, .. } = *self.options;
        let choice =
            LanguageChoice { required: language, preferred: published_language(spec).or(other.language) };
        let is_early = other.is_early_snapshot;
        let reader = &FileReader::new(choice, Reading { parsing, is_early }, limits, other.sharing);
        let read = || -> Result<_, Problem> {
            let opener =
                Opener { reader, limits, progress: self.progress, left_out: &self.options.other_packages };
            Ok(match opener.open(spec, download)? {
                Opened::Package(contents) => Read::Code(
                    Unlinked::package(contents, spec.directory(), limits, is_early, other.import_name)?
                        .into(),
                ),
                Opened::LoneFile { name, file } => {
                    Read::Code(Unlinked::lone_file(name, file, is_early)?.into())
                }
                Opened::Json { name, text } => {
                    let beside = |path: &str| opener.document_beside(spec, path);
                    let surface = match schema::read_openapi(&name, &text, &beside)? {
                        Some(document) => document,
                        None => snapshot::read(&text)?.map_or_else(|| schema::read(&name, &text), Ok)?,
                    };
                    Read::Json(surface.into())
                }
            })
        };
        read().map_err(|problem| problem.about(spec))
    }

    fn link(&self, read: Read) -> Surface {
        match read {
            Read::Code(package) => package.link(self.options.keeps_private),
            Read::Json(surface) => *surface,
        }
    }

    fn finish(&self, spec: &Spec, read: Read) -> Loaded {
        let (is_json, surface) = (read.files().is_none(), self.link(read));
        if let Some(warning) = lang::untyped(&surface) {
            self.progress
                .warn(format!("{} {warning}", surface.package.name.clone().unwrap_or_else(|| spec.label())));
        }
        Loaded { spec: spec.clone(), surface, is_json }
    }
}
