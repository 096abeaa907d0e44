//! Reads TypeScript SDKs: declarations from `.d.ts` or `.ts`, and behaviour from `.js` or the same `.ts`.

mod annotation;
mod callables;
mod code;
mod comment;
mod declarations;
mod excerpt;
mod imports;
mod lines;
mod parser;
mod properties;
mod roles;
mod skeleton;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::behaviour::Behaviour;
use super::sharing::Reuse;
use super::unit::Unit;
use super::{Parsing, link};
use crate::model::{Kind, Name, Surface, join, last_segment, parent_path};
pub(super) use parser::code_spans;

const ENTRY: &str = "index";
/// The name of the symbol, and of the behaviour, that holds the provider's config variables.
const CONFIG: &str = "config";

pub(super) fn read(path: &str, source: &str, parsing: Parsing, reuse: Reuse) -> Result<Unit, String> {
    if parsing == Parsing::Skeleton
        && let Some(unit) = read_by_shortcut(path, source, reuse)
    {
        return Ok(unit);
    }
    let file = parser::parse(path, source)?;
    let mut unit =
        if path.ends_with(".js") { Unit::default() } else { declarations::read(&file, Reuse::default()).0 };
    if !path.ends_with(".d.ts") {
        unit.behaviours = Some(code::behaviours(&file.module));
    }
    Ok(unit)
}

fn read_by_shortcut(path: &str, source: &str, reuse: Reuse) -> Option<Unit> {
    if path.ends_with(".js") {
        return read(path, &excerpt::of(source)?, Parsing::Whole, reuse).ok();
    }
    let (text, cuts) = path.ends_with(".d.ts").then(|| skeleton::of(source))??;
    let (unit, is_in_doubt) = declarations::read(&parser::parse_skeleton(path, &text, cuts)?, reuse);
    (!is_in_doubt).then_some(unit)
}

pub(super) fn assemble(files: BTreeMap<String, Unit>, surface: &mut Surface) {
    let (mut units, mut scripts) = (BTreeMap::new(), BTreeMap::new());
    for (path, unit) in files {
        // `x.d.ts` sorts before `x.ts`, which replaces it as the fuller account.
        match path.strip_suffix(".js") {
            Some(module) => scripts.insert(Name::from(module), unit),
            None => units.insert(Name::from(path.trim_end_matches(".ts").trim_end_matches(".d")), unit),
        };
    }
    for (module, unit) in &mut units {
        let mut behaviours = unit.behaviours.take();
        // A script only matters to the API where its declarations have some of their own.
        if let Some(script) =
            scripts.remove(module).filter(|_| behaviours.is_none() && !unit.symbols.is_empty())
        {
            behaviours = script.behaviours;
            unit.fault = script.fault;
        }
        if let Some(behaviours) = behaviours {
            apply(&behaviours, unit);
        }
    }
    link::link(units, ENTRY, surface);
    roles::settle_sides(surface);
    roles::pair_lifted_types(surface);
}

fn apply(behaviours: &FxHashMap<Name, Behaviour>, unit: &mut Unit) {
    let provides_defaults = behaviours.keys().any(|name| name.ends_with("providedefaults"));
    for symbol in unit.symbols.iter_mut().filter(|symbol| symbol.twin.is_none()) {
        symbol.states_defaults = true;
        if symbol.kind != Kind::Interface {
            if let Some(behaviour) = behaviours.get(symbol.owner.as_ref().unwrap_or(&symbol.name)) {
                behaviour.describe(symbol);
            }
            // It only looks like a provider's function, as its code calls none.
            symbol.hand_written |=
                symbol.kind == Kind::Function && symbol.is_principal() && symbol.token.is_none();
            continue;
        }
        if !provides_defaults {
            continue;
        }
        let provider = format!("{}providedefaults", last_segment(&symbol.name).to_lowercase());
        let defaults =
            behaviours.get(&join(parent_path(&symbol.name), &provider)).map(|found| &found.defaults);
        for (name, default) in defaults.into_iter().flatten() {
            if let Some(member) = symbol.members.iter_mut().find(|member| member.name == name) {
                member.default = Some(default.clone());
            }
        }
    }
}
