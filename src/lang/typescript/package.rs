//! Takes the text of each file of a package, and gives the package's surface.
//!
//! `read` turns one file into its declarations. `assemble` joins them, once all are read.

use std::collections::BTreeMap;

use super::paths::{is_declarations, module_of};
use super::reader::{Layer, Ordinary};
use super::{declarations, imports, modules, parser, pulumi, skeleton};
use crate::lang::mentions::mentions_pulumi;
use crate::lang::parsing::Parsing;
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::link::{self, direction, private};
use crate::model::Surface;

pub(super) fn read(path: &str, source: &str, parsing: Parsing, reuse: Reuse) -> Result<FileApi, String> {
    // Nested types and config may do without any import of Pulumi.
    let is_pulumi = mentions_pulumi(source)
        || ["input", "output", "types/input", "types/output", "config/vars"].contains(&&*module_of(path));
    if path.ends_with(".js") {
        return pulumi::read_script(path, source, parsing, is_pulumi);
    }
    let layer: &dyn Layer = if is_pulumi { &pulumi::Pulumi::default() } else { &Ordinary };
    let by_skeleton = || {
        let (text, cuts) = skeleton::of(source)?;
        let (api, is_in_doubt) =
            declarations::read(&parser::parse_skeleton(path, &text, cuts)?, layer, reuse);
        (!is_in_doubt).then_some(api)
    };
    let api = match (parsing == Parsing::Skeleton && is_declarations(path)).then(by_skeleton).flatten() {
        Some(api) => api,
        None => {
            let file = parser::parse(path, source)?;
            let behaviours = (is_pulumi && !is_declarations(path)).then(|| pulumi::behaviours(&file.module));
            FileApi { behaviours, ..declarations::read(&file, layer, Reuse::default()).0 }
        }
    };
    Ok(FileApi { references: imports::references(source), ..api })
}

pub(super) fn assemble(
    files: BTreeMap<String, Box<FileApi>>,
    entries: &[(String, String)],
    surface: &mut Surface,
) {
    let (mut by_module, mut scripts) = (BTreeMap::new(), BTreeMap::new());
    let is_generated = files.values().any(|api| api.is_generated());
    for (path, api) in files {
        let module = module_of(&path);
        // `x.d.ts` sorts before `x.ts`, which says more of generated code and less of any other.
        if path.ends_with(".js") {
            scripts.insert(module, api);
        } else if is_generated || !by_module.contains_key(&module) {
            by_module.insert(module, api);
        }
    }
    for (module, api) in &mut by_module {
        api.anchor(module);
        pulumi::add_behaviours(api, scripts.remove(module).filter(|_| is_generated));
    }
    // This asks anew whether the package is generated, as behaviours may have shown a function to be hand-written.
    let plan = modules::arrange(&mut by_module, entries, &surface.package);
    link::link(by_module, &plan, surface);
    if !plan.is_generated {
        private::publish_private_aliases(surface);
    }
    // Sides spread along references, which only linking has resolved.
    pulumi::mark_nested_types(surface, plan.is_generated);
    direction::infer_sides(surface, pulumi::apparent_side);
    pulumi::finish_types(surface, plan.is_generated);
}
