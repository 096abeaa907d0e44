//! Reads the `.js` files of an SDK, and adds the behaviours in each to the symbols that are declared beside it.

use rustc_hash::FxHashMap;

use super::{code, excerpt};
use crate::lang::parsing::Parsing;
use crate::lang::typescript::parser;
use crate::link::file_api::FileApi;
use crate::model::{Kind, Name, join, last_segment, parent_path};
use crate::pulumi::behaviour::Behaviour;

/// A longer script that does not mention Pulumi is some bundle, and says nothing of the API.
const LONGEST_OTHER_SCRIPT: usize = 2048;

pub(crate) fn read_script(
    path: &str,
    source: &str,
    parsing: Parsing,
    is_pulumi: bool,
) -> Result<FileApi, String> {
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
    excerpt.and_then(|excerpt| behaviours(&excerpt).ok()).map_or_else(|| behaviours(source), Ok)
}

/// Completes a module from its own code, or else from the script beside it.
pub(crate) fn add_behaviours(api: &mut FileApi, script: Option<Box<FileApi>>) {
    let mut behaviours = api.behaviours.take();
    // A script only matters to the API where its declarations have some symbols of their own.
    if let Some(script) = script.filter(|_| behaviours.is_none() && !api.symbols.is_empty()) {
        behaviours = script.behaviours;
        api.fault = script.fault;
    }
    if let Some(behaviours) = behaviours {
        apply(&behaviours, api);
    }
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
