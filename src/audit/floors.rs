//! Takes a package, and gives what it uses of a dependency that the lowest version it allows does not have yet.
//!
//! That is `impact` backwards: from the newest release that the package allows to the oldest.

use std::collections::{BTreeMap, BTreeSet};

use super::report::Observation;
use crate::error::Error;
use crate::impact::{self, Cause, Impact, Program, User};
use crate::lang::{self, FILE_KINDS};
use crate::load::{Loaded, Loader, Options};
use crate::model::{Gap, Location, Name, join};
use crate::rules::audit as rules;
use crate::source::{DependencySearch, Spec};

/// What is missing, and the first place that uses it.
type Lacks = BTreeMap<Name, Location>;

/// `source` is the package's position among `width` sources. The gaps are the dependencies that could not be read.
pub(super) fn check(
    loader: &Loader,
    package: &Loaded,
    source: usize,
    width: usize,
) -> Result<(Vec<Observation>, Vec<Gap>), Error> {
    let Some(frontend) = lang::frontend(package.surface.package.language) else {
        return Ok(Default::default());
    };
    let gap = |file: &str, reason: String| Gap { file: file.to_owned(), reason, ..Gap::default() };
    if package.is_json || package.surface.package.dependencies.is_none() {
        let reason = "--floors needs its code and a manifest that lists its dependencies".to_owned();
        return Ok((Vec::new(), vec![gap(&package.spec.label(), reason)]));
    }
    let options = impact::with_options(Options {
        parsing: Default::default(),
        other_packages: Vec::new(),
        ..loader.options.clone()
    });
    let loader = &Loader::new(&options, loader.progress);
    let program =
        Program::read(impact::files_of(loader, &package.spec, frontend, &[])?, frontend, options.limits)?;
    let search = DependencySearch {
        registries: &loader.registries,
        index: frontend.index(),
        kinds: FILE_KINDS,
        limits: options.limits,
    };
    let (mut observations, mut gaps) = (Vec::new(), Vec::new());
    for (name, releases) in search.allowed(&package.surface) {
        let missing = releases
            .and_then(|releases| missing(loader, &program, &releases).map_err(|error| error.summary()));
        for (used, mut at, cause) in missing.unwrap_or_else(|reason| {
            gaps.push(gap(&name, reason));
            Vec::new()
        }) {
            let mut cells = vec![String::new(); width];
            cells[source] = cause.clone();
            let inside = [package.spec.label(), package.spec.to_string()]
                .into_iter()
                .find_map(|top| Some(at.file.strip_prefix(&top)?.strip_prefix('/')?.to_owned()));
            at.file = inside.map_or(at.file, Into::into);
            let row = Observation::new(rules::FLOOR_TOO_LOW, format!("{name}: {cause}."), cells);
            observations.push(Observation {
                symbol: Some(name.as_str().into()),
                member: Some(used),
                location: Some((source, at)),
                ..row
            });
        }
    }
    Ok((observations, gaps))
}

/// `releases` are those that the package allows, oldest first.
fn missing(
    loader: &Loader,
    program: &Program,
    releases: &[Spec],
) -> Result<Vec<(Name, Location, String)>, Error> {
    let [_, .., newest] = releases else { return Ok(Vec::new()) };
    let newest = match loader.one(newest) {
        // Nothing is known of a package without types, in any version.
        Err(error) if error.is_lack_of_api() => return Ok(Vec::new()),
        loaded => loaded?,
    };
    let users = [User::published(program)];
    if impact::judge(loader, &newest, &newest, None, &users, None)?.unimported.is_some() {
        return Ok(Vec::new());
    }
    // A first release may only hold the name, and the earliest ones of a package may have no types.
    let is_empty = |release: &Spec| loader.one(release).is_err_and(|error| error.is_lack_of_api());
    let releases = &releases[releases.partition_point(is_empty).min(releases.len() - 1)..];
    let floor = &releases[0];
    let mut known = BTreeMap::new();
    let mut lacks_of = |at: usize| -> Result<Lacks, Error> {
        if let Some(lacks) = known.get(&at) {
            return Ok(Lacks::clone(lacks));
        }
        let impact = impact::judge(loader, &newest, &loader.one(&releases[at])?, None, &users, None)?;
        Ok(known.entry(at).or_insert(lacks(&impact)).clone())
    };
    let mut found = Vec::new();
    for (used, place) in lacks_of(0)? {
        let (mut lacking, mut having) = (0, releases.len() - 1);
        while having - lacking > 1 {
            let middle = usize::midpoint(lacking, having);
            // The name may be reported at another step of its path, while its module is still missing.
            let is_lacking = lacks_of(middle)?.iter().any(|(other, at)| *other == used || *at == place);
            if is_lacking { lacking = middle } else { having = middle }
        }
        let [floor, first] = [floor, &releases[having]].map(Spec::version_or_label);
        found.push((
            used,
            place,
            format!("this use fails with {floor}, which the package allows, and works from {first}"),
        ));
    }
    Ok(found)
}

fn lacks(impact: &Impact) -> Lacks {
    let (mut found, mut told) = (Lacks::new(), BTreeSet::new());
    for at in impact.uses.iter().filter(|at| {
        at.verdict == impact::Verdict::Breaks && told.insert((&at.file, at.line, at.columns.start))
    }) {
        let name = match &at.cause {
            Cause::Finding(index) => impact.report.findings()[*index].subject().name(),
            Cause::Rejection(it) => join(&it.symbol, it.member.as_deref().unwrap_or_default()),
        };
        found.entry(name).or_insert(Location { file: at.file.as_str().into(), line: at.line });
    }
    found
}
