//! Takes a linked surface, and decides which of its interfaces are nested input or output types.
//!
//! TypeScript declares them all alike, so the role comes from the module that holds each and from who uses it.

use super::parts::make_pulumi;
use crate::model::{Kind, PulumiRole, Side, Surface, Symbol, Twin, TwinForm, head_and_rest, last_segment};

/// Runs before sides are inferred, as the types that it marks pass their side on to those that they mention.
pub(crate) fn mark_nested_types(surface: &mut Surface, is_generated: bool) {
    let is_lone_file_of_models =
        surface.is_partial && surface.members().any(|(_, member)| member.wire_name.is_some());
    if !is_generated && !is_lone_file_of_models {
        return;
    }
    for symbol in surface.symbols.iter_mut().filter(|symbol| is_plain_model(symbol)) {
        // The generator puts them in `types/input` and `types/output`, and says nowhere else which is which.
        let holder = match symbol.name.strip_prefix("types.").map(|rest| head_and_rest(rest).0) {
            Some(module @ ("input" | "output")) => module,
            _ => head_and_rest(symbol.location.file.rsplit('/').next().unwrap_or_default()).0,
        };
        if let Some(side) = [Side::Input, Side::Output].into_iter().find(|side| side.word() == holder) {
            symbol.side = side;
            make_pulumi(symbol, PulumiRole::Type, false);
        }
    }
}

/// Runs after sides are inferred, as only an interface can still take its side from its users.
pub(crate) fn finish_types(surface: &mut Surface, is_generated: bool) {
    let is_inline =
        |symbol: &Symbol| !symbol.is_public() && is_plain_model(symbol) && !symbol.members().is_empty();
    for symbol in surface.symbols.iter_mut().filter(|symbol| is_inline(symbol)) {
        make_pulumi(symbol, PulumiRole::Type, !is_generated);
    }
    pair_lifted_types(surface);
}

/// Whether it is an interface as the generator writes them: not generic, without bases, and all properties.
pub(crate) fn is_plain_model(symbol: &Symbol) -> bool {
    symbol.kind() == Kind::Interface
        && symbol.bases().is_empty()
        && symbol.type_parameters().is_empty()
        && symbol.members().iter().all(|member| member.wire_name.is_some())
}

/// For a model that nothing uses, as in a lone file, its name and members are all there is to go by.
pub(crate) fn apparent_side(symbol: &Symbol) -> Option<Side> {
    if !is_plain_model(symbol) || symbol.members().is_empty() {
        return None;
    }
    let takes_outputs = symbol.members().iter().any(|member| !member.accepts.is_empty());
    match symbol.name.as_str() {
        name if name.ends_with("State") && takes_outputs => Some(Side::State),
        name if name.ends_with("Args") || takes_outputs => Some(Side::Input),
        name if name.ends_with("Result") => Some(Side::Output),
        _ => None,
    }
}

/// A type that a function takes comes twice: plain as `GetWidgetFilter`, and wrapped as `GetWidgetFilterArgs`.
fn pair_lifted_types(surface: &mut Surface) {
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
