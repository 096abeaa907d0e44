//! Takes two versions of a package, and gives the report of what changed. `diff`, `check` and `changelog` run this.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use crate::compare::{Matching, follow_moves};
use crate::error::{Error, Problem};
use crate::lang;
use crate::load::{Loaded, Loader, Options, spec};
use crate::model::{Both, Surface, Symbol, Unshared, VersionNumber, too_many_paths};
use crate::pulumi::schema::supply_provider;
use crate::report::{Bump, Reach, Release, Report};
use crate::source::{Spec, check_package_name};
use crate::threads::on_all_cores;

pub(crate) fn run(loader: &Loader, old: &Path, new: &Path) -> Result<Report, Error> {
    loader.pair(old, new, |old, new| report(old, new, loader.options))
}

/// Compares a source with the release of its version or, if that is not published, with the newest below it.
pub(crate) fn run_with_previous(loader: &Loader, new: &Path) -> Result<Report, Error> {
    let new = spec(new)?;
    on_all_cores(loader.options.limits, || {
        let new = loader.one(&new)?;
        let [same, previous] = published(loader, &new).map_err(|problem| problem.about(&new.spec))?;
        let against = |old: Spec| {
            report(&loader.one(&loader.registries.for_platform_of(&old, &new.spec))?, &new, loader.options)
        };
        if let Some(same) = same.filter(|_| new.spec.index().is_none()) {
            let since = against(same)?;
            // An archive with the API that was published is that release. A checkout is what comes after it.
            let is_checkout = matches!(new.spec, Spec::Git { .. }) || new.spec.directory().is_some();
            let is_after = is_checkout && loader.options.new_version.is_none();
            if is_after || previous.is_none() || since.has_gaps() || since.required_bump() > Bump::Patch {
                return Ok(since);
            }
        }
        let unpublished =
            || Problem::new("no earlier release of it is published", NAME_THE_OLD).about(&new.spec);
        against(previous.ok_or_else(unpublished)?)
    })
}

const NAME_THE_OLD: &str = "name the old version too: check OLD NEW";

/// The release of a source's own version, and the one before it.
fn published(loader: &Loader, Loaded { surface, .. }: &Loaded) -> Result<[Option<Spec>; 2], Problem> {
    let package = &surface.package;
    let name =
        package.name.as_deref().ok_or_else(|| Problem::new("it does not state its name", NAME_THE_OLD))?;
    check_package_name(name)?;
    let frontend = lang::frontend(package.language).ok_or_else(|| {
        Problem::new(format!("a {} is not published by itself", package.language), NAME_THE_OLD)
    })?;
    let version = loader.options.new_version.as_deref().or(package.version.as_deref());
    let version = VersionNumber::meaningful(version, surface.rules.versions);
    let found = loader.registries.same_and_previous(frontend.index(), name, version.as_ref())?;
    Ok(found.map(|release| release.map(Spec::Published)))
}

pub(crate) fn report(old: &Loaded, new: &Loaded, options: &Options) -> Result<Report, Error> {
    let (before, after) = releases(old, new, options)?;
    if new.surface.rules.is_wire {
        return Ok(Report::of_wire(before, after, Both { old: &old.surface, new: &new.surface }));
    }
    let [old, new] = comparable(&old.surface, &new.surface);
    let reach = if options.ignores_nothing { Reach::default() } else { Reach::of(&old) };
    Ok(Report::new(before, after, &Matching::new(&old, &new), options.quotes_declarations).with_reach(reach))
}

/// Takes out what is no difference: the file of a private declaration, and what only one version could record as the other
/// is an early snapshot. Spells out the paths through star imports in which the two differ.
pub(crate) fn comparable<'a>(old: &'a Surface, new: &'a Surface) -> [Cow<'a, Surface>; 2] {
    let [old, mut new] = [(old, new), (new, old)].map(|(own, other)| {
        let unshared = Unshared::between(&own.shared_stars, &other.shared_stars);
        let gap = own.symbols.get(0).map(|first| too_many_paths(&first.location.file));
        let mut own = Cow::Borrowed(own);
        match unshared {
            None => own.to_mut().gaps.extend(gap),
            Some(unshared) if unshared.is_empty() => {}
            Some(unshared) => own.to_mut().spell_out(&unshared),
        }
        if other.is_early && !own.is_early {
            lang::frontend(own.package.language)
                .inspect(|frontend| frontend.forget_later_facts(own.to_mut(), other));
            own.to_mut().symbols.iter_mut().for_each(Symbol::forget_stability);
        }
        supply_provider(&mut own, other);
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
    let stated = Both { old, new }.map(|loaded| loaded.surface.package.version.as_deref());
    let starts_major = VersionNumber::starts_major(stated, new.surface.rules.versions);
    let new = Release { starts_major, ..release(new, options.new_version.clone()) };
    Ok((release(old, options.old_version.clone()), new))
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
        manifest: surface.package.manifest.clone(),
        provider: surface.provider_name().map(str::to_owned),
        starts_major: false,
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
