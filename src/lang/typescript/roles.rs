//! Decides what each interface is for. TypeScript declares inputs, state, results and nested types
//! alike, so the role comes from who uses it.

use crate::link::direction;
use crate::link::file_api::FileApi;
use crate::model::{
    Heritage, Item, Kind, Name, PulumiItem, PulumiRole, Side, Spelling, Surface, Symbol, Twin, TwinForm,
    head_and_rest, last_segment,
};

/// An interface that a resource or function names in its signature.
pub(super) struct Part {
    name: Name,
    owner: Name,
    kind: Kind,
    side: Side,
}

impl Part {
    pub fn new(name: Name, (owner, kind): (&str, Kind), side: Side) -> Self {
        Self { name, owner: owner.into(), kind, side }
    }
}

/// Gives each part to its owner, and makes `getWidgetOutput` and its inputs twins of the plain forms.
pub(super) fn adopt_parts(parts: Vec<Part>, api: &mut FileApi) {
    let plain_form = |api: &FileApi, name: &str| {
        let main = api.find(name.strip_suffix("Output")?)?;
        (main.kind() == Kind::Invoke && main.is_principal()).then(|| main.name.clone())
    };
    let lifted = |of: Name| Some(Twin { form: TwinForm::Lifted, of: of.into() });
    for part in &parts {
        let main = plain_form(api, &part.owner).filter(|_| part.kind == Kind::Invoke);
        let main_part =
            parts.iter().find(|other| Some(&other.owner) == main.as_ref() && other.side == part.side);
        let hand_written =
            api.find(&part.owner).and_then(Symbol::pulumi).is_some_and(|owner| owner.is_hand_written);
        let Some(symbol) = api.find_mut(&part.name) else { continue };
        let Item::Interface(interface) = &mut symbol.item else { continue };
        symbol.side = part.side;
        // What is inherited or generic stays an interface, which still gets its side from here.
        if interface.heritage != Heritage::default() {
            interface.owner = Some(part.owner.clone().into());
            continue;
        }
        make_pulumi(
            symbol,
            PulumiRole::part_of(main.unwrap_or_else(|| part.owner.clone()), part.kind),
            hand_written,
        );
        symbol.set_twin(
            main_part.filter(|main| main.name != part.name).and_then(|main| lifted(main.name.clone())),
        );
    }
    for index in 0..api.symbols.len() {
        let symbol = &api.symbols[index];
        if let Some(main) = plain_form(api, &symbol.name).filter(|_| symbol.kind() == Kind::Invoke) {
            api.symbols[index].set_twin(lifted(main));
            api.spellings.insert(Spelling::OutputTwins);
        }
    }
}

/// Generated nested types have their side in their path. Any other type takes the sides of its users.
pub(super) fn infer_sides(surface: &mut Surface, is_generated: bool) {
    let is_plain = |symbol: &Symbol| {
        symbol.kind() == Kind::Interface
            && symbol.bases().is_empty()
            && symbol.type_parameters().is_empty()
            && symbol.members().iter().all(|member| member.wire_name.is_some())
    };
    for symbol in
        surface.symbols.iter_mut().filter(|symbol| (is_generated || surface.is_partial) && is_plain(symbol))
    {
        let holder = match symbol.name.strip_prefix("types.").map(|rest| head_and_rest(rest).0) {
            Some(module @ ("input" | "output")) => module,
            _ => head_and_rest(symbol.location.file.rsplit('/').next().unwrap_or_default()).0,
        };
        if let Some(side) = [Side::Input, Side::Output].into_iter().find(|side| side.word() == holder) {
            symbol.side = side;
            make_pulumi(symbol, PulumiRole::Type, false);
        }
    }
    // Nothing uses these, as in a lone file, so their names and members are all there is to go by.
    direction::infer_sides(surface, |symbol| {
        apparent_side(symbol).filter(|_| is_plain(symbol) && !symbol.members().is_empty())
    });
    for symbol in surface
        .symbols
        .iter_mut()
        .filter(|symbol| !symbol.is_public() && is_plain(symbol) && !symbol.members().is_empty())
    {
        make_pulumi(symbol, PulumiRole::Type, !is_generated);
    }
}

/// Turns a plain interface into one of Pulumi's items.
fn make_pulumi(symbol: &mut Symbol, role: PulumiRole, is_hand_written: bool) {
    let members = symbol.member_list().map(std::mem::take).unwrap_or_default();
    symbol.item = Item::Pulumi(PulumiItem { is_hand_written, ..PulumiItem::new(role, members) });
}

fn apparent_side(symbol: &Symbol) -> Option<Side> {
    let takes_outputs = symbol.members().iter().any(|member| !member.accepts.is_empty());
    match symbol.name.as_str() {
        name if name.ends_with("State") && takes_outputs => Some(Side::State),
        name if name.ends_with("Args") || takes_outputs => Some(Side::Input),
        name if name.ends_with("Result") => Some(Side::Output),
        _ => None,
    }
}

/// A type that a function takes comes twice: plain as `GetWidgetFilter`, and wrapped as `GetWidgetFilterArgs`.
pub(super) fn pair_lifted_types(surface: &mut Surface) {
    let is_plain = |symbol: &Symbol| symbol.members().iter().all(|member| member.accepts.is_empty());
    for index in 0..surface.symbols.len() {
        let symbol = &surface.symbols[index];
        let is_candidate = symbol.kind() == Kind::Type
            && symbol.side == Side::Input
            && symbol.name.ends_with("Args")
            && last_segment(&symbol.name).starts_with("Get");
        let main =
            symbol.name.strip_suffix("Args").filter(|_| is_candidate).and_then(|name| surface.get(name));
        let same_names = |main: &Symbol| {
            main.members().iter().map(|m| &m.name).eq(symbol.members().iter().map(|m| &m.name))
        };
        if let Some(main) = main.filter(|main| is_plain(main) && (!is_plain(symbol) || same_names(main))) {
            let twin = Twin { form: TwinForm::Lifted, of: main.reference() };
            surface.symbols[index].set_twin(Some(twin));
        }
    }
}
