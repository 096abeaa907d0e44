//! Reads the `.js` files of an SDK, and adds the behaviours in each to the symbols that are declared beside it.

use rustc_hash::FxHashMap;

use super::{code, detect, excerpt};
use crate::lang::parsing::Unparsed;
use crate::lang::typescript::lines::Line;
use crate::lang::typescript::parser;
use crate::link::file_api::FileApi;
use crate::model::{Kind, Name, join, last_segment, parent_path};
use crate::pulumi::behaviour::Behaviour;

/// What the compiler makes of the generator's import. A script with any other is parsed whole.
const GENERATED_IMPORTS: [&str; 2] = [
    r#"const pulumi = require("@pulumi/pulumi");"#,
    r#"const pulumi = __importStar(require("@pulumi/pulumi"));"#,
];

/// A script that neither uses Pulumi nor registers a token has no behaviours. Those of any script only count in a generated package.
/// `lines` are given where a shortcut may be taken.
pub(crate) fn read_script(path: &str, source: &str, lines: Option<&[Line]>) -> Result<FileApi, Unparsed> {
    let with = |behaviours| FileApi { behaviours: Some(behaviours), ..FileApi::default() };
    let needs_no_import = detect::may_lack_import(path);
    if !needs_no_import && !detect::may_use_pulumi(source) && !detect::may_pass_token(source) {
        return Ok(with(FxHashMap::default()));
    }
    if let Some(lines) = lines
        && (needs_no_import || lines.iter().any(|line| GENERATED_IMPORTS.contains(&line.text)))
        && let Ok(excerpt) = parser::parse(path, &excerpt::of(source, lines))
    {
        return Ok(with(code::behaviours(&excerpt.module)));
    }
    let file = parser::parse(path, source)?;
    let is_pulumi = needs_no_import || detect::uses_pulumi(&file) || detect::passes_token(&file);
    Ok(with(if is_pulumi { code::behaviours(&file.module) } else { FxHashMap::default() }))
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
            if let Some(member) = symbol.members_mut().iter_mut().find(|member| member.name == *name) {
                member.default = Some(default.clone());
            }
        }
    }
}
