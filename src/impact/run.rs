//! Takes two versions of a package and the sources of a program, and gives the lines that the upgrade touches.

use std::path::{Path, PathBuf};

use super::changes::Changes;
use super::installation::{Shelf, Supply};
use super::program::Program;
use super::report::Impact;
use super::rounds::Upgrade;
use super::verdicts::{self, User};
use crate::compare::Matching;
use crate::diff;
use crate::error::{Error, Problem};
use crate::lang::{self, FILE_KINDS, FRONTENDS, Frontend};
use crate::load::{Loaded, Loader, Options, spec};
use crate::model::Both;
use crate::report::Report;
use crate::source::{self, ProgramFile, Spec};

/// How packages must be read for this.
pub(crate) fn with_options(options: Options) -> Options {
    Options { ignores_nothing: true, keeps_private: true, ..options }
}

/// `import_name` replaces the one that the old version states.
pub(crate) fn run(
    loader: &Loader,
    old: &Path,
    new: &Path,
    program: &[PathBuf],
    import_name: Option<String>,
) -> Result<Impact, Error> {
    loader.pair(old, new, |before, after| {
        let frontend = frontend(before)?;
        let mut files = Vec::new();
        for source in program {
            let found = files_of(loader, &spec(source)?, frontend, &[old, new])?;
            if found.is_empty() {
                let cause = format!("it holds no {} code that .gitignore leaves in", frontend.language());
                return Err(
                    Problem::new(cause, "give the files or folders of your program").about(source.display())
                );
            }
            files.extend(found);
        }
        let program = &Program::read(files, frontend, loader.options.limits)?;
        let user = User { program, is_meant: &|_| true, is_type_checked: true };
        // Sources on this machine are judged without the network.
        let is_published = before.spec.index().or(after.spec.index()).is_some();
        let supply = Supply { loader, shelf: &Shelf::default(), locked: Both::default() };
        let mut impact = judge(loader, before, after, import_name, &[user], is_published.then_some(&supply))?;
        impact.gaps.extend(program.gaps());
        Ok(impact)
    })
}

fn frontend(loaded: &Loaded) -> Result<&'static dyn Frontend, Error> {
    lang::frontend(loaded.surface.package.language).ok_or_else(|| {
        let languages: Vec<_> = FRONTENDS.iter().map(|frontend| frontend.language().to_string()).collect();
        let help = format!("give the {} SDK", languages.join(" or "));
        Problem::new("it is a schema, which no program imports", help).about(&loaded.spec)
    })
}

/// The code in any source. `packages` are left out, should they lie within it.
pub(crate) fn files_of(
    loader: &Loader,
    source: &Spec,
    frontend: &dyn Frontend,
    packages: &[&Path],
) -> Result<Vec<ProgramFile>, Error> {
    let is_code = |name: &str| frontend.file_names().is_program(name);
    source::program_files(source, &loader.registries, is_code, FILE_KINDS, packages, loader.options.limits)
}

/// The gaps of the programs themselves are not among the impact's. Without `supply`, no third package is read.
pub(crate) fn judge(
    loader: &Loader,
    old: &Loaded,
    new: &Loaded,
    import_name: Option<String>,
    users: &[User],
    supply: Option<&Supply>,
) -> Result<Impact, Error> {
    let (before, after) = diff::releases(old, new, loader.options)?;
    let import_name = import_name.or_else(|| old.surface.package.imported_as()).ok_or_else(|| {
        Problem::new("it does not state its name", "say how it is imported, with --import-name")
            .about(&old.spec)
    })?;
    let [old, new] = diff::comparable(&old.surface, &new.surface);
    let matching = &Matching::new(&old, &new);
    let report = Report::new(before, after, matching, false);
    let upgrade =
        Upgrade { matching, changes: Changes::new(report.findings()), import_name: &import_name, supply };
    let found: Vec<_> = users.iter().map(|user| verdicts::find(&upgrade, *user)).collect();
    Ok(Impact::new(report, found, import_name))
}
