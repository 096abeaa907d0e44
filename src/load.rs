//! Runs the stages in order: source, extract, compare, report.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::audit::{self, Audit, Column};
use crate::compare::Matching;
use crate::error::{Error, Problem};
use crate::files::{self, FileReport};
use crate::history::Step;
use crate::impact::{self, Impact};
use crate::lang::{self, FileReader, Parsing, Sharing, schema};
use crate::limits::Limits;
use crate::link::file_api::FileApi;
use crate::model::{Language, Surface, VersionNumber};
use crate::progress::Progress;
use crate::report::{Release, Report};
use crate::snapshot;
use crate::source::{
    self, Inclusion, LanguageChoice, Opened, Reader, Registries, RegistryOptions, Spec, every_file,
};
use crate::threads::on_all_cores;
use crate::words::listed;

/// How to read the sources.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which SDK to take from a source that holds both.
    pub language: Option<Language>,
    pub(crate) parsing: Parsing,
    pub(crate) limits: Limits,
    /// Then nothing is gained by freeing the surfaces, which takes a tenth of the time.
    pub(crate) exits_afterwards: bool,
    pub(crate) registry: RegistryOptions,
    /// These replace the versions that the sources state.
    pub(crate) old_version: Option<String>,
    pub(crate) new_version: Option<String>,
}

pub(crate) struct Analysis<'a> {
    options: &'a Options,
    progress: &'a Progress,
    registries: Registries<'a>,
}

fn spec(argument: &Path) -> Result<Spec, Error> {
    Spec::parse(argument).map_err(|problem| problem.about(argument.display()))
}

impl<'a> Analysis<'a> {
    pub fn new(options: &'a Options, progress: &'a Progress) -> Self {
        Self { options, progress, registries: Registries::new(&options.registry, progress) }
    }

    pub fn surface(&self, source: &Path) -> Result<Surface, Error> {
        on_all_cores(self.options.limits, || self.read(&spec(source)?))
    }

    pub fn diff(&self, old: &Path, new: &Path) -> Result<Report, Error> {
        self.with_both(old, new, |old, new| self.compare(old, new))
    }

    pub fn impact(
        &self,
        old: &Path,
        new: &Path,
        program: &[PathBuf],
        import_name: Option<String>,
    ) -> Result<Impact, Error> {
        let packages = [old, new];
        self.with_both(old, new, |old, new| {
            let (releases, package) = (self.releases(old, new)?, &old.1.package);
            if old.1.rules.pulumi.is_schema {
                return Err(Problem::new(
                    "it is a schema, which no program imports",
                    "give the Python or TypeScript SDK",
                )
                .about(old.0));
            }
            let unnamed = || {
                Problem::new("it does not state its name", "say how it is imported, with --import-name")
                    .about(old.0)
            };
            let import_name = import_name.or_else(|| package.imported_as()).ok_or_else(unnamed)?;
            let files = source::program_files(program, package.language, &packages, self.options.limits)?;
            let matching = &Matching::new(old.1, new.1);
            impact::impact(
                Report::new(releases.0, releases.1, matching),
                matching,
                import_name,
                files,
                self.options.limits,
            )
        })
    }

    fn with_both<T: Send>(
        &self,
        old: &Path,
        new: &Path,
        work: impl FnOnce((&Spec, &Surface), (&Spec, &Surface)) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (old, new) = (spec(old)?, spec(new)?);
        on_all_cores(self.options.limits, || {
            let downloads = rayon::join(|| self.download(&old), || self.download(&new));
            let sharing = Sharing::new();
            let before = self.open((&old, downloads.0?), new.language(), Some(sharing))?;
            let after =
                self.open((&new, downloads.1?), old.language(), Some(sharing.after(before.files())))?;
            let (before, after) = rayon::join(|| self.extract(&old, before), || self.extract(&new, after));
            let (before, after) = (before?, after?);
            let done = work((&old, &before), (&new, &after));
            if self.options.exits_afterwards {
                std::mem::forget((before, after));
            }
            done
        })
    }

    pub fn audit(&self, sources: &[PathBuf]) -> Result<Audit, Error> {
        let specs: Vec<_> = sources.iter().map(|source| spec(source)).collect::<Result<_, _>>()?;
        on_all_cores(self.options.limits, || {
            let surfaces: Vec<_> = specs.par_iter().map(|spec| self.read(spec)).collect();
            let mut columns: Vec<(Column, Surface)> = Vec::new();
            for (spec, surface) in specs.iter().zip(surfaces) {
                let surface = surface?;
                let language = surface.package.language;
                if columns.iter().any(|(column, _)| column.language() == language) {
                    let help = "give at most one Python SDK, one TypeScript SDK and one schema; `sdkdrift diff` compares versions";
                    return Err(Problem::new(format!("it is a second {language} source"), help).about(spec));
                }
                columns.push((Column::new(release((spec, &surface), &None)), surface));
            }
            audit::audit(columns).map_err(|problem| {
                problem.about(listed(&specs.iter().map(Spec::to_string).collect::<Vec<_>>()))
            })
        })
    }

    /// Visits a series of releases in order, each with its version. They are read a few at a time, one
    /// for each thread, and only the last is kept for the next comparison.
    pub fn walk(
        &self,
        sources: &[PathBuf],
        inclusion: Inclusion,
        mut visit: impl FnMut(String, Step) + Send,
    ) -> Result<(), Error> {
        let mut specs = Vec::new();
        for source in sources {
            specs.extend(
                self.registries
                    .expand(spec(source)?, inclusion)
                    .map_err(|problem| problem.about(source.display()))?,
            );
        }
        let named = listed(&sources.iter().map(|source| source.display().to_string()).collect::<Vec<_>>());
        if specs.len() < 2 {
            let help = "give a range from an older to a newer version, as in pypi:NAME@1.0.0..2.0.0, or several sources";
            return Err(Problem::new("it names fewer than two releases", help).about(named));
        }
        self.progress.expect_releases(specs.len());
        on_all_cores(self.options.limits, || {
            let (mut previous, mut first_error, mut has_compared) = (None, None, false);
            for batch in specs.chunks(rayon::current_num_threads()) {
                let surfaces: Vec<_> = batch.par_iter().map(|spec| self.read(spec)).collect();
                for (spec, surface) in batch.iter().zip(surfaces) {
                    match surface.and_then(|surface| self.step(previous.as_ref(), spec, surface, &mut visit))
                    {
                        Ok(surface) => has_compared |= previous.replace((spec, surface)).is_some(),
                        Err(error) => {
                            first_error.get_or_insert_with(|| error.clone());
                            visit(spec.version_or_label(), Step::Unreadable(error));
                        }
                    }
                    self.progress.finish_release();
                }
            }
            first_error.filter(|_| !has_compared).map_or(Ok(()), Err)
        })
    }

    /// Visits one release of a series, and gives its surface back for the next.
    fn step(
        &self,
        previous: Option<&(&Spec, Surface)>,
        spec: &Spec,
        surface: Surface,
        visit: &mut impl FnMut(String, Step),
    ) -> Result<Surface, Error> {
        let step = match previous {
            Some((before, old)) => {
                Step::Next(&surface, Box::new(self.compare((before, old), (spec, &surface))?))
            }
            None => Step::First(&surface),
        };
        visit(surface.package.version.clone().unwrap_or_else(|| spec.version_or_label()), step);
        Ok(surface)
    }

    /// Without an old version, every file is new.
    pub fn files(
        &self,
        old: Option<&Path>,
        new: &Path,
        settings: &files::Settings,
    ) -> Result<FileReport, Error> {
        let (old, new) = (old.map(spec).transpose()?, spec(new)?);
        let read = |spec: &Spec| {
            every_file(spec, &self.registries, self.options.limits).map_err(|problem| problem.about(spec))
        };
        on_all_cores(self.options.limits, || {
            let (before, after) = rayon::join(|| old.as_ref().map(read).transpose(), || read(&new));
            let title = old.iter().chain([&new]).map(Spec::label).collect::<Vec<_>>().join(" → ");
            Ok(files::compare(title, &before?.unwrap_or_default(), &after?, settings))
        })
    }

    /// Compares a source with the newest published release below its version.
    pub fn diff_with_previous(&self, new: &Path) -> Result<Report, Error> {
        let new = spec(new)?;
        on_all_cores(self.options.limits, || {
            let after = self.read(&new)?;
            let package = &after.package;
            let version = self.options.new_version.as_deref().or(package.version.as_deref());
            let version = VersionNumber::meaningful(version, after.rules.versions);
            let unnamed =
                || Problem::new("it does not state its name", "name the old version too: check OLD NEW");
            let previous = (package.name.as_deref().ok_or_else(unnamed))
                .and_then(|name| self.registries.previous(package.language, name, version.as_ref()));
            let old = Spec::Published(previous.map_err(|problem| problem.about(&new))?);
            self.compare((&old, &self.read(&old)?), (&new, &after))
        })
    }

    fn read(&self, spec: &Spec) -> Result<Surface, Error> {
        self.extract(spec, self.open((spec, self.download(spec)?), None, None)?)
    }

    fn extract(&self, spec: &Spec, opened: Opened<Box<FileApi>>) -> Result<Surface, Error> {
        let surface = match opened {
            Opened::Code(contents) => lang::surface(*contents, self.options.limits),
            Opened::Json { name, text } => {
                snapshot::read(&text).and_then(|stored| stored.map_or_else(|| schema::read(&name, &text), Ok))
            }
        };
        let surface = surface.map_err(|problem| problem.about(spec))?;
        if let Some(warning) = lang::untyped(&surface) {
            self.progress
                .warn(format!("{} {warning}", surface.package.name.clone().unwrap_or_else(|| spec.label())));
        }
        Ok(surface)
    }

    fn download(&self, spec: &Spec) -> Result<Vec<u8>, Error> {
        source::download(spec, &self.registries).map_err(|problem| problem.about(spec))
    }

    fn open(
        &self,
        (spec, download): (&Spec, Vec<u8>),
        other_language: Option<Language>,
        sharing: Option<Sharing>,
    ) -> Result<Opened<Box<FileApi>>, Error> {
        let language =
            LanguageChoice { required: self.options.language, preferred: spec.language().or(other_language) };
        let code = &FileReader::new(self.options.parsing, self.options.limits, sharing);
        Reader { language, limits: self.options.limits, progress: self.progress, code }
            .open(spec, download)
            .map_err(|problem| problem.about(spec))
    }

    fn compare(&self, old: (&Spec, &Surface), new: (&Spec, &Surface)) -> Result<Report, Error> {
        let releases = self.releases(old, new)?;
        Ok(Report::new(releases.0, releases.1, &Matching::new(old.1, new.1)))
    }

    fn releases(&self, old: (&Spec, &Surface), new: (&Spec, &Surface)) -> Result<(Release, Release), Error> {
        let languages = (old.1.package.language, new.1.package.language);
        if languages.0 != languages.1 {
            let cause = format!("it is {}, but {} is {}", languages.1, old.0, languages.0);
            let help = "give two versions of one SDK; comparing languages is the job of `sdkdrift audit`";
            return Err(Problem::new(cause, help).about(new.0));
        }
        Ok((release(old, &self.options.old_version), release(new, &self.options.new_version)))
    }
}

fn release((spec, surface): (&Spec, &Surface), version: &Option<String>) -> Release {
    Release {
        name: surface.package.name.clone(),
        version: version.clone().or_else(|| surface.package.version.clone()),
        language: surface.package.language,
        scheme: surface.rules.versions,
        label: spec.label(),
        folder: spec.folder(),
    }
}
