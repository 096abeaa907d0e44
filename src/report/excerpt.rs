//! Writes a symbol or one of its members as a short declaration, with its types as their language writes them.

use crate::model::{Member, Side, Speller, Symbol, Type, display_name};

const MOST_MEMBERS: usize = 25;

/// With `member`, only that one is shown, if the symbol has it.
pub(super) fn write(symbol: &Symbol, member: Option<&str>, spell: Speller) -> String {
    let mut lines = vec![format!("{} {}", symbol.kind().noun(), display_name(&symbol.name))];
    let shown_members = match member {
        Some(name) => Vec::from_iter(symbol.member(name)),
        None => {
            lines.extend(symbol.token().into_iter().map(|token| format!("  token {token}")));
            lines.extend(symbol.registration.aliases.iter().map(|alias| format!("  alias {alias}")));
            lines.extend(symbol.deprecated.iter().map(|why| format!("  deprecated {why}")));
            lines.extend(symbol.value().into_iter().map(|value| {
                format!(
                    "  {} {}",
                    if symbol.kind().is_ordinary() { "is" } else { "gives" },
                    spell(value, false)
                )
            }));
            lines.extend(symbol.bases().iter().map(|base| format!("  extends {}", spell(base, false))));
            symbol.members().iter().filter(|member| member.is_known_to_pulumi()).collect()
        }
    };
    lines.extend(
        (!symbol.positional().is_empty())
            .then(|| format!("  positional ({})", symbol.positional().join(", "))),
    );
    for shown in shown_members.iter().take(MOST_MEMBERS) {
        lines.push(signature(shown, symbol.side, spell));
        lines.extend(member.into_iter().flat_map(|_| traits(shown)));
    }
    lines.extend(
        (shown_members.len() > MOST_MEMBERS)
            .then(|| format!("  … and {} more", shown_members.len() - MOST_MEMBERS)),
    );
    lines.join("\n")
}

fn signature(member: &Member, side: Side, spell: Speller) -> String {
    let optional = if member.required == Some(false) { "?" } else { "" };
    let ty = match &*member.ty {
        Type::Unstated => String::new(),
        ty if side == Side::Enum => format!(" = {ty}"),
        ty => format!(": {}", spell(ty, false)),
    };
    format!(
        "  {}{optional}{ty}{}",
        member.name,
        member.default.as_ref().map(|default| format!(" = {default}")).unwrap_or_default()
    )
}

fn traits(member: &Member) -> impl Iterator<Item = String> {
    let traits = [
        member
            .wire_name
            .as_ref()
            .filter(|wire_name| **wire_name != member.name)
            .map(|name| format!("wire name {name}")),
        (member.secret == Some(true)).then(|| "secret".to_owned()),
        member.deprecated.as_ref().map(|why| format!("deprecated {why}")),
        Some(member.docs.summary())
            .filter(|summary| !summary.is_empty())
            .map(|summary| format!("// {summary}")),
    ];
    traits.into_iter().flatten().map(|line| format!("    {line}"))
}
