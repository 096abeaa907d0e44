//! Decides what each interface is for. TypeScript declares inputs, state, results and nested types
//! alike, so the role comes from who uses it.

use crate::link::direction;
use crate::link::file_api::FileApi;
use crate::model::{
    Kind, Name, Side, Spelling, Surface, Symbol, Twin, TwinForm, head_and_rest, last_segment,
};

/// An interface that a resource or function names in its signature.
pub(super) struct Part {
    name: Name,
    owner: Name,
    kind: Kind,
    side: Side,
}

impl Part {
    pub fn new(name: Name, owner: &Symbol, side: Side) -> Self {
        Self { name, owner: owner.name.clone(), kind: owner.kind, side }
    }
}

/// Gives each part to its owner, and makes `getWidgetOutput` and its inputs twins of the plain forms.
pub(super) fn adopt_parts(parts: Vec<Part>, api: &mut FileApi) {
    let plain_form = |api: &FileApi, name: &str| {
        let main = api.find(name.strip_suffix("Output")?)?;
        (main.kind == Kind::Function && main.is_principal()).then(|| main.name.clone())
    };
    let lifted = |of| Some(Twin { form: TwinForm::Lifted, of });
    for part in &parts {
        let main = plain_form(api, &part.owner).filter(|_| part.kind == Kind::Function);
        let main_part =
            parts.iter().find(|other| Some(&other.owner) == main.as_ref() && other.side == part.side);
        let hand_written = api.find(&part.owner).is_some_and(|owner| owner.hand_written);
        if let Some(symbol) = api.find_mut(&part.name).filter(|symbol| symbol.kind == Kind::Interface) {
            // What is inherited or generic takes the comparison of ordinary code, which still gets its side from here.
            if !symbol.bases.is_empty() || !symbol.type_parameters.is_empty() {
                (symbol.side, symbol.owner) = (part.side, Some(part.owner.clone()));
                continue;
            }
            (symbol.kind, symbol.side, symbol.hand_written) = (part.kind, part.side, hand_written);
            symbol.owner = Some(main.unwrap_or_else(|| part.owner.clone()));
            symbol.twin =
                main_part.filter(|main| main.name != part.name).and_then(|main| lifted(main.name.clone()));
        }
    }
    for index in 0..api.symbols.len() {
        let symbol = &api.symbols[index];
        if let Some(main) = plain_form(api, &symbol.name).filter(|_| symbol.kind == Kind::Function) {
            api.symbols[index].twin = lifted(main);
            api.spellings.insert(Spelling::OutputTwins);
        }
    }
}

/// Generated nested types have their side in their path. Any other type takes the sides of its users.
pub(super) fn infer_sides(surface: &mut Surface, is_generated: bool) {
    let is_plain = |symbol: &Symbol| {
        symbol.kind == Kind::Interface
            && symbol.bases.is_empty()
            && symbol.type_parameters.is_empty()
            && symbol.members.iter().all(|member| member.wire_name.is_some())
    };
    for symbol in
        surface.symbols.iter_mut().filter(|symbol| (is_generated || surface.is_partial) && is_plain(symbol))
    {
        let holder = match symbol.name.strip_prefix("types.").map(|rest| head_and_rest(rest).0) {
            Some(module @ ("input" | "output")) => module,
            _ => head_and_rest(symbol.location.file.rsplit('/').next().unwrap_or_default()).0,
        };
        if let Some(side) = [Side::Input, Side::Output].into_iter().find(|side| side.word() == holder) {
            (symbol.kind, symbol.side) = (Kind::Type, side);
        }
    }
    // Nothing uses these, as in a lone file, so their names and members are all there is to go by.
    direction::infer_sides(surface, |symbol| {
        apparent_side(symbol).filter(|_| is_plain(symbol) && !symbol.members.is_empty())
    });
    for symbol in surface
        .symbols
        .iter_mut()
        .filter(|symbol| symbol.anonymous && is_plain(symbol) && !symbol.members.is_empty())
    {
        (symbol.kind, symbol.hand_written) = (Kind::Type, !is_generated);
    }
}

fn apparent_side(symbol: &Symbol) -> Option<Side> {
    let takes_outputs = symbol.members.iter().any(|member| !member.accepts.is_empty());
    match symbol.name.as_str() {
        name if name.ends_with("State") && takes_outputs => Some(Side::State),
        name if name.ends_with("Args") || takes_outputs => Some(Side::Input),
        name if name.ends_with("Result") => Some(Side::Output),
        _ => None,
    }
}

/// A type that a function takes comes twice: plain as `GetWidgetFilter`, and wrapped as `GetWidgetFilterArgs`.
pub(super) fn pair_lifted_types(surface: &mut Surface) {
    let is_plain = |symbol: &Symbol| symbol.members.iter().all(|member| member.accepts.is_empty());
    for index in 0..surface.symbols.len() {
        let symbol = &surface.symbols[index];
        let is_candidate = symbol.kind == Kind::Type
            && symbol.side == Side::Input
            && symbol.name.ends_with("Args")
            && last_segment(&symbol.name).starts_with("Get");
        let main =
            symbol.name.strip_suffix("Args").filter(|_| is_candidate).and_then(|name| surface.get(name));
        let same_names =
            |main: &Symbol| main.members.iter().map(|m| &m.name).eq(symbol.members.iter().map(|m| &m.name));
        if let Some(main) = main.filter(|main| is_plain(main) && (!is_plain(symbol) || same_names(main))) {
            surface.symbols[index].twin = Some(Twin { form: TwinForm::Lifted, of: main.name.clone() });
        }
    }
}
