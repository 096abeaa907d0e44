//! Audits the sources that the command line names, or else each package of the repository.

use super::discovery::{self, Found};
use super::named::workspace;
use super::run::REPOSITORY;
use crate::audit::run::Extras;
use crate::audit::{self, Audit, Audits};
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::lang::FILE_KINDS;
use crate::load::{Loader, Options};
use crate::report::{SkipReason, Skipped};
use crate::source::{Checkout, Folder, Spec};

pub(crate) enum Audited {
    Sources(Audit),
    Repository(Audits),
}

/// `only` has the names or paths of the packages, and is empty for all.
pub(crate) fn audit(
    loader: &Loader,
    sources: &[Spec],
    config: &Config,
    only: &[String],
    extras: Extras,
) -> Result<Audited, Error> {
    let run = |specs: &[Spec], options: Options| {
        let options = audit::run::options_for(specs, options);
        let mut audit = audit::run::run(&Loader::new(&options, loader.progress), specs, extras)?;
        config.apply_to_audit(&mut audit);
        Ok::<_, Error>(audit)
    };
    let is_in_git = sources.iter().all(|spec| matches!(spec, Spec::Git { .. }));
    let checkout = is_in_git.then(Checkout::find).and_then(Result::ok);
    let subject = sources.first().map_or(REPOSITORY.to_owned(), Spec::to_string);
    let about = |problem: Problem| problem.about(&subject);
    let Some((folder, mut found)) = packages(loader, sources, config, checkout.as_ref()).map_err(about)?
    else {
        return run(sources, loader.options.clone()).map(Audited::Sources);
    };
    found.select(only).map_err(about)?;
    let mut packages = Vec::new();
    for group in &found.groups {
        let specs: Vec<_> = group.members.iter().map(|member| folder.spec(&member.path)).collect();
        let paths: Vec<_> = group.members.iter().map(|member| member.shown_path()).collect();
        let (path, mut options) = (paths.join(", "), loader.options.clone());
        if let [only] = &group.members[..] {
            (options.language, options.other_packages) = (only.language(), only.others.clone());
        }
        match run(&specs, options) {
            Err(error) if error.is_lack_of_api() && specs.len() == 1 && found.groups.len() > 1 => {
                found.skipped.push(Skipped { path, reason: SkipReason::NoApi })
            }
            audit => packages.push((path, audit?)),
        }
    }
    if packages.is_empty() {
        return Err(about(Problem::new(
            "none of its packages has code",
            "build them, and give each as a source",
        )));
    }
    Ok(Audited::Repository(Audits { packages, skipped: found.skipped }))
}

/// `None` if the sources are packages themselves.
fn packages<'c>(
    loader: &Loader,
    sources: &[Spec],
    config: &Config,
    checkout: Option<&'c Checkout>,
) -> Result<Option<(Folder<'c>, Found)>, Problem> {
    let limits = loader.options.limits;
    Ok(match (sources, checkout) {
        ([], Some(checkout)) => {
            Some((Folder::WorkTree(checkout), discovery::in_checkout(checkout, config, limits)?))
        }
        ([], None) => {
            let here = Folder::Disk(".".into());
            let found = discovery::around(&here, "", &here.files(FILE_KINDS, limits)?)?;
            Some((here, found))
        }
        ([only], _) if let Some(folder) = Folder::of(only, checkout) => {
            workspace(loader, &folder)?.map(|it| (folder, it))
        }
        _ => None,
    })
}
