//! Takes the text of one TypeScript or JavaScript file and gives its `FileApi`, and links a package's files into its
//! surface.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::modules::{self, is_declarations, module_of};
use super::{code, declarations, excerpt, imports, parser, roles, skeleton};
use crate::lang::mentions::mentions_pulumi;
use crate::lang::parsing::Parsing;
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::link::{self, private};
use crate::model::{Kind, Name, Surface, join, last_segment, parent_path};
use crate::pulumi::behaviour::Behaviour;

/// A longer script that does not mention Pulumi is some bundle, and says nothing of the API.
const LONGEST_OTHER_SCRIPT: usize = 2048;

pub(super) fn read(path: &str, source: &str, parsing: Parsing, reuse: Reuse) -> Result<FileApi, String> {
    // Nested types and config may do without any import of Pulumi.
    let is_pulumi = mentions_pulumi(source)
        || ["input", "output", "types/input", "types/output", "config/vars"].contains(&&*module_of(path));
    if path.ends_with(".js") {
        let behaviours = |source: &str| {
            Ok(FileApi {
                behaviours: Some(code::behaviours(&parser::parse(path, source)?.module)),
                ..FileApi::default()
            })
        };
        if !is_pulumi && source.len() > LONGEST_OTHER_SCRIPT {
            return Ok(FileApi::default());
        }
        let excerpt = (parsing == Parsing::Skeleton).then(|| excerpt::of(source)).flatten();
        return excerpt.and_then(|excerpt| behaviours(&excerpt).ok()).map_or_else(|| behaviours(source), Ok);
    }
    let by_skeleton = || {
        let (text, cuts) = skeleton::of(source)?;
        let (api, is_in_doubt) =
            declarations::read(&parser::parse_skeleton(path, &text, cuts)?, is_pulumi, reuse);
        (!is_in_doubt).then_some(api)
    };
    let api = match (parsing == Parsing::Skeleton && is_declarations(path)).then(by_skeleton).flatten() {
        Some(api) => api,
        None => {
            let file = parser::parse(path, source)?;
            let behaviours = (is_pulumi && !is_declarations(path)).then(|| code::behaviours(&file.module));
            FileApi { behaviours, ..declarations::read(&file, is_pulumi, Reuse::default()).0 }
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
        let mut behaviours = api.behaviours.take();
        // A script only matters to the API where its declarations have some of their own.
        let matters = is_generated && behaviours.is_none() && !api.symbols.is_empty();
        if let Some(script) = scripts.remove(module).filter(|_| matters) {
            behaviours = script.behaviours;
            api.fault = script.fault;
        }
        if let Some(behaviours) = behaviours {
            apply(&behaviours, api);
        }
    }
    let plan = modules::arrange(&mut by_module, entries, &surface.package);
    link::link(by_module, &plan, surface);
    if !plan.is_generated {
        private::publish_private_aliases(surface);
    }
    roles::infer_sides(surface, plan.is_generated);
    roles::pair_lifted_types(surface);
}

fn apply(behaviours: &FxHashMap<Name, Behaviour>, api: &mut FileApi) {
    let provides_defaults = behaviours.keys().any(|name| name.ends_with("providedefaults"));
    for symbol in api.symbols.iter_mut().filter(|symbol| symbol.twin().is_none()) {
        symbol.states_defaults = true;
        if symbol.kind() != Kind::Interface {
            if let Some(behaviour) = behaviours.get(symbol.principal_name()) {
                behaviour.describe(symbol);
            }
            // It only looks like a provider's function, as its code calls none.
            let calls_none =
                symbol.kind() == Kind::Invoke && symbol.is_principal() && symbol.token().is_none();
            symbol.pulumi_mut().into_iter().for_each(|item| item.is_hand_written |= calls_none);
            continue;
        }
        if !provides_defaults {
            continue;
        }
        let provider = format!("{}providedefaults", last_segment(&symbol.name).to_lowercase());
        let defaults =
            behaviours.get(&join(parent_path(&symbol.name), &provider)).map(|found| &found.defaults);
        for (name, default) in defaults.into_iter().flatten() {
            if let Some(member) = symbol.members_mut().iter_mut().find(|member| member.name == name) {
                member.default = Some(default.clone());
            }
        }
    }
}
