//! Follows a program against both versions of a package, and again each time that it has met more third packages.

use std::collections::BTreeSet;

use super::changes::Changes;
use super::graft::{Grafted, graft};
use super::installation::{Installation, Supply, after};
use super::program::Program;
use super::sdk::Sdk;
use super::tracer::{Trace, Tracer};
use crate::compare::Matching;
use crate::model::{Both, Name, Version};
use crate::source::ProgramFile;

/// Each third package may lead to further ones, which are ever less likely to matter.
const MOST_ROUNDS: usize = 4;

pub(super) struct Upgrade<'a> {
    pub matching: &'a Matching<'a>,
    pub changes: Changes<'a>,
    pub import_name: &'a str,
    pub supply: Option<&'a Supply<'a>>,
}

type IsMeant<'a> = &'a (dyn Fn(&ProgramFile) -> bool + Sync);

/// The files that the upgrade reaches, and what was found in them.
type Traces = (BTreeSet<usize>, Both<Trace>);

impl Upgrade<'_> {
    pub fn trace(&self, program: &Program, is_meant: IsMeant) -> Traces {
        let (mut traces, mut lacked) = self.round(program, is_meant, None);
        let Some(supply) = self.supply.filter(|_| !self.matching.is_generated() && !traces.0.is_empty())
        else {
            return traces;
        };
        let dependencies = self.matching.surfaces.as_ref().map(|it| &it.package.dependencies);
        if !self.changes.may_harm() && dependencies.old == dependencies.new {
            return traces;
        }
        let Both { mut old, mut new } =
            Both::from_fn(|it| Installation::new(supply, program, it, self.matching.surfaces.get(it)));
        lacked.extend(new.may_move(&old));
        for _ in 1..MOST_ROUNDS {
            if !(old.extend(&lacked, None) | new.extend(&lacked, Some(&old))) {
                break;
            }
            let grafted = Both { old: &old, new: &new }
                .map(|it| graft(it, &|name| program.frontend.is_from_dependency(name)));
            let further;
            (traces, further) = self.round(program, is_meant, Some(&grafted));
            lacked.extend(further);
        }
        traces
    }

    /// Also gives the names in third packages that it lacked.
    fn round(
        &self,
        program: &Program,
        is_meant: IsMeant,
        grafted: Option<&Both<Grafted>>,
    ) -> (Traces, BTreeSet<Name>) {
        let sdk = |version| {
            Sdk::new(
                self.matching,
                version,
                &self.changes,
                program.frontend,
                self.import_name,
                grafted.map(|it| it.get(version)),
            )
        };
        let old = sdk(Version::Old);
        let moved: Vec<_> = grafted
            .into_iter()
            .flat_map(|Both { old, new }| {
                old.imports.iter().filter(|(import, (_, version))| {
                    new.imports.get(*import).is_some_and(|it| it.1 != *version)
                })
            })
            .collect();
        let is_upgraded = |specifier: &&Name| {
            old.subpath(specifier).is_some() || moved.iter().any(|(it, _)| after(specifier, it).is_some())
        };
        let imported: BTreeSet<_> = program.importers_by_module().into_keys().filter(is_upgraded).collect();
        let imports_it = |&file: &usize| {
            let file = &program.files[file];
            is_meant(&file.found) && file.foreign.iter().any(|specifier| imported.contains(specifier))
        };
        let files = program.with_importers((0..program.files.len()).filter(imports_it).collect());
        if files.is_empty() {
            return Default::default();
        }
        let new = sdk(Version::New);
        let traces = Both { old: &old, new: &new }.map(|sdk| Tracer::new(sdk, program).trace(&files));
        ((files, traces), &old.lacked.take() | &new.lacked.take())
    }
}
