//! Takes two versions of a package, and gives the report of what changed. `diff`, `check` and `changelog` run this.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use crate::compare::{Matching, follow_moves};
use crate::error::{Error, Problem};
use crate::lang;
use crate::load::{Loaded, Loader, Options, spec};
use crate::model::{Surface, Symbol, VersionNumber};
use crate::report::{Release, Report};
use crate::source::{Spec, check_package_name};
use crate::threads::on_all_cores;

pub(crate) fn run(loader: &Loader, old: &Path, new: &Path) -> Result<Report, Error> {
    loader.pair(old, new, |old, new| report(old, new, loader.options))
}

/// Compares a source with the newest published release below its version.
pub(crate) fn run_with_previous(loader: &Loader, new: &Path) -> Result<Report, Error> {
    let new = spec(new)?;
    on_all_cores(loader.options.limits, || {
        let new = loader.one(&new)?;
        let old = previous_release(loader, &new).map_err(|problem| problem.about(&new.spec))?;
        report(&loader.one(&old)?, &new, loader.options)
    })
}

fn previous_release(loader: &Loader, Loaded { surface, .. }: &Loaded) -> Result<Spec, Problem> {
    let (package, help) = (&surface.package, "name the old version too: check OLD NEW");
    let name = package.name.as_deref().ok_or_else(|| Problem::new("it does not state its name", help))?;
    check_package_name(name)?;
    let frontend = lang::frontend(package.language)
        .ok_or_else(|| Problem::new(format!("a {} is not published by itself", package.language), help))?;
    let version = loader.options.new_version.as_deref().or(package.version.as_deref());
    let version = VersionNumber::meaningful(version, surface.rules.versions);
    loader.registries.previous(frontend.index(), name, version.as_ref()).map(Spec::Published)
}

pub(crate) fn report(old: &Loaded, new: &Loaded, options: &Options) -> Result<Report, Error> {
    let (before, after) = releases(old, new, options)?;
    let [old, new] = comparable(&old.surface, &new.surface);
    Ok(Report::new(before, after, &Matching::new(&old, &new), options.quotes_declarations))
}

/// Takes out what is no difference: the file of a private declaration, and what only one version could record as the other
/// is an early snapshot.
pub(crate) fn comparable<'a>(old: &'a Surface, new: &'a Surface) -> [Cow<'a, Surface>; 2] {
    let [old, mut new] = [(old, new), (new, old)].map(|(own, other)| {
        let mut own = Cow::Borrowed(own);
        if other.is_early && !own.is_early {
            lang::frontend(own.package.language)
                .inspect(|frontend| frontend.forget_later_facts(own.to_mut(), other));
            own.to_mut().symbols.iter_mut().for_each(Symbol::forget_stability);
        }
        own
    });
    follow_moves(&old, &mut new);
    [old, new]
}

/// How a report names the two versions. The error is for two that are in different languages.
pub(crate) fn releases(old: &Loaded, new: &Loaded, options: &Options) -> Result<(Release, Release), Error> {
    let languages = (old.surface.package.language, new.surface.package.language);
    if languages.0 != languages.1 {
        let cause = format!("it is {}, but {} is {}", languages.1, old.spec, languages.0);
        let help = "give two versions of one SDK; comparing languages is the job of `sdkdrift audit`";
        return Err(Problem::new(cause, help).about(&new.spec));
    }
    Ok((release(old, options.old_version.clone()), release(new, options.new_version.clone())))
}

/// `version` replaces the one that the source states.
pub(crate) fn release(Loaded { spec, surface, .. }: &Loaded, version: Option<String>) -> Release {
    Release {
        name: surface.package.name.clone(),
        version: version.or_else(|| surface.package.version.clone()),
        language: surface.package.language,
        roots: roots(surface),
        scheme: surface.rules.versions,
        label: spec.label(),
        folder: spec.folder(lang::FILE_KINDS),
    }
}

/// A source that does not list its roots was read from its one file, or from the folder of its API.
fn roots(surface: &Surface) -> Vec<String> {
    let mut listed = surface.installed.as_ref().map(|installed| installed.roots.clone()).unwrap_or_default();
    let mut seen = BTreeSet::new();
    listed.retain(|root| seen.insert(root.clone()));
    if listed.is_empty() {
        let files: BTreeSet<_> = surface.symbols.iter().map(|symbol| &*symbol.location.file).collect();
        let folder = if surface.root.is_empty() { "./" } else { &surface.root };
        listed.push(files.first().filter(|_| files.len() == 1).copied().unwrap_or(folder).to_owned());
    }
    listed
}
