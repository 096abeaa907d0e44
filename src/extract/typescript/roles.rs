//! Decides what each interface is for. TypeScript declares inputs, state, results and nested types
//! alike, so the role comes from who uses it.

use rustc_hash::FxHashMap;

use crate::extract::unit::{Unit, head_and_rest};
use crate::model::{Kind, Name, Side, Spelling, Surface, Symbol, Twin, TwinForm, last_segment};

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
pub(super) fn adopt_parts(parts: Vec<Part>, unit: &mut Unit) {
    let plain_form = |unit: &Unit, name: &str| {
        let main = unit.find(name.strip_suffix("Output")?)?;
        (main.kind == Kind::Function && main.is_principal()).then(|| main.name.clone())
    };
    let lifted = |of| Some(Twin { form: TwinForm::Lifted, of });
    for part in &parts {
        let main = plain_form(unit, &part.owner).filter(|_| part.kind == Kind::Function);
        let main_part =
            parts.iter().find(|other| Some(&other.owner) == main.as_ref() && other.side == part.side);
        let hand_written = unit.find(&part.owner).is_some_and(|owner| owner.hand_written);
        if let Some(symbol) = unit.find_mut(&part.name).filter(|symbol| symbol.kind == Kind::Interface) {
            (symbol.kind, symbol.side, symbol.hand_written) = (part.kind, part.side, hand_written);
            symbol.owner = Some(main.unwrap_or_else(|| part.owner.clone()));
            symbol.twin =
                main_part.filter(|main| main.name != part.name).and_then(|main| lifted(main.name.clone()));
        }
    }
    for index in 0..unit.symbols.len() {
        let symbol = &unit.symbols[index];
        if let Some(main) = plain_form(unit, &symbol.name).filter(|_| symbol.kind == Kind::Function) {
            unit.symbols[index].twin = lifted(main);
            unit.spellings.insert(Spelling::OutputTwins);
        }
    }
}

/// Generated nested types have their side in their path. Any other type takes the sides of its users.
pub(super) fn settle_sides(surface: &mut Surface) {
    for symbol in surface.symbols.iter_mut().filter(|symbol| symbol.kind == Kind::Interface) {
        let holder = match symbol.name.strip_prefix("types.").map(|rest| head_and_rest(rest).0) {
            Some(module @ ("input" | "output")) => module,
            _ => head_and_rest(symbol.location.file.rsplit('/').next().unwrap_or_default()).0,
        };
        for (word, side) in [("input", Side::Input), ("output", Side::Output)] {
            if holder == word {
                (symbol.kind, symbol.side) = (Kind::Type, side);
            }
        }
    }
    let is_open = |symbol: &Symbol| matches!(symbol.kind, Kind::Interface | Kind::Alias);
    if !surface.symbols.iter().any(is_open) {
        return;
    }
    let mut sides: Vec<Option<Side>> =
        surface.symbols.iter().map(|s| (!is_open(s)).then_some(s.side)).collect();
    let mut pending: Vec<_> = (0..sides.len()).filter(|&index| sides[index].is_some()).collect();
    spread(surface, &mut sides, &mut pending, is_open);
    // Nothing uses these, as in a lone file, so their names and members are all there is to go by.
    for (index, symbol) in surface.symbols.iter().enumerate().filter(|(_, symbol)| !symbol.anonymous) {
        if sides[index].is_none() {
            sides[index] = apparent_side(symbol);
            pending.extend(sides[index].map(|_| index));
        }
    }
    spread(surface, &mut sides, &mut pending, is_open);
    for (symbol, side) in surface.symbols.iter_mut().zip(sides) {
        symbol.side = side.unwrap_or(Side::Both);
        if symbol.kind == Kind::Interface && symbol.anonymous {
            symbol.kind = Kind::Type;
        }
    }
}

fn spread(
    surface: &Surface,
    sides: &mut [Option<Side>],
    pending: &mut Vec<usize>,
    is_open: fn(&Symbol) -> bool,
) {
    let open: FxHashMap<_, _> =
        surface.symbols.iter().enumerate().filter(|(_, s)| is_open(s)).map(|(at, s)| (&s.name, at)).collect();
    while let Some(user) = pending.pop() {
        let side = sides[user].map(|side| if side == Side::State { Side::Input } else { side });
        let mut mentioned: Vec<usize> = Vec::new();
        surface.symbols[user]
            .types()
            .for_each(|ty| ty.for_each_name(&mut |name| mentioned.extend(open.get(name))));
        for used in mentioned {
            let merged = if sides[used].is_none() || sides[used] == side { side } else { Some(Side::Both) };
            if std::mem::replace(&mut sides[used], merged) != merged {
                pending.push(used);
            }
        }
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
