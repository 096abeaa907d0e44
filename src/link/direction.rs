//! Takes a linked surface, and gives each ordinary type its side, from how the API uses it.
//!
//! A type that parameters reach is an input, and one that results reach is an output. Where nothing is sure
//! to reach a type, the arguments of unknown generics count too, and where nothing at all does, it flows both ways.

use crate::model::{Kind, Side, Surface, Symbol, Traits, Type, VALUE, copy_name};
use crate::types::Flow;

/// Whether its side depends on its users.
fn is_open(symbol: &Symbol) -> bool {
    matches!(symbol.kind(), Kind::Interface | Kind::Alias | Kind::Class)
        || (!symbol.is_public() && !symbol.kind().is_pulumi())
}

/// `guess` may know the side of a public type that nothing uses.
pub(crate) fn infer_sides(surface: &mut Surface, guess: impl Fn(&Symbol) -> Option<Side>) {
    if !surface.symbols.iter().any(is_open) {
        return;
    }
    let count = surface.symbols.len();
    let mut spread =
        Spread { surface, states: vec![State::default(); count], pending: Vec::new(), unsure: Vec::new() };
    for (at, symbol) in surface.symbols.iter().enumerate() {
        match symbol.kind() {
            Kind::Class | Kind::Function | Kind::Constant if symbol.is_public() => {
                spread.emit(at, Side::None)
            }
            Kind::Interface if symbol.owner().is_some() => spread.pending.push((at, symbol.side, true)),
            _ if symbol.kind().is_pulumi() => {
                spread.emit(at, if symbol.side == Side::State { Side::Input } else { symbol.side })
            }
            _ => {}
        }
    }
    spread.finish_round();
    while !spread.unsure.is_empty() {
        spread.pending = std::mem::take(&mut spread.unsure);
        spread.finish_round();
    }
    for guess in [&guess as &dyn Fn(&Symbol) -> Option<Side>, &|_| Some(Side::Both)] {
        let unused =
            surface.symbols.iter().enumerate().filter(|(_, symbol)| is_open(symbol) && symbol.is_public());
        spread.pending = unused.filter_map(|(at, symbol)| Some((at, guess(symbol)?, true))).collect();
        spread.finish_round();
    }
    let states = spread.states;
    for (symbol, state) in surface.symbols.iter_mut().zip(states).filter(|(symbol, _)| is_open(symbol)) {
        symbol.side = match symbol.kind() {
            Kind::Class | Kind::Enum if !symbol.is_public() && !state.is_value => Side::None,
            Kind::Class if !symbol.is_record() => Side::Output,
            Kind::Enum | Kind::Function | Kind::Constant => symbol.side,
            _ => state.side.unwrap_or(Side::Both),
        };
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    side: Option<Side>,
    /// Weaker evidence no longer counts.
    is_settled: bool,
    /// Whether it is used other than as a base.
    is_value: bool,
}

/// The position of a symbol, the side on which it is reached, and whether as a value.
type Use = (usize, Side, bool);

struct Spread<'a> {
    surface: &'a Surface,
    states: Vec<State>,
    pending: Vec<Use>,
    unsure: Vec<Use>,
}

impl Spread<'_> {
    fn finish_round(&mut self) {
        while let Some((at, side, is_value)) = self.pending.pop() {
            let state = &mut self.states[at];
            state.is_value |= is_value;
            let merged = state.side.unwrap_or(Side::None).merged(side);
            if !state.is_settled && state.side.replace(merged) != Some(merged) {
                self.emit(at, merged);
            }
        }
        for state in &mut self.states {
            state.side.take_if(|side| *side == Side::None);
            state.is_settled = state.side.is_some();
        }
    }

    /// Passes a side on to all that a symbol mentions. With `Side::None`, only to what programs call or read on it.
    fn emit(&mut self, at: usize, side: Side) {
        let symbol = &self.surface.symbols[at];
        // Programs catch errors far more often than they make them, which says little of what those hold.
        let is_error = symbol.name.ends_with("Error") || symbol.name.ends_with("Exception");
        let (sure, is_read) = (self.pending.len(), |traits: Traits| match symbol.kind() {
            Kind::Class => !(symbol.is_record() && traits.contains(Traits::FIELD)),
            Kind::Function | Kind::Constant => true,
            _ => false,
        });
        let members = symbol.members().iter().map(|member| (&*member.ty, member.traits));
        for (ty, traits) in members.chain(symbol.value().into_iter().map(|value| (value, Traits::empty()))) {
            self.reach(ty, if is_read(traits) { Side::Output } else { side });
        }
        if is_error {
            for (at, side, is_value) in self.pending.split_off(sure) {
                self.unsure.push((at, side, is_value));
                self.pending.extend((side != Side::Input).then_some((at, Side::Output, is_value)));
            }
        }
        for base in symbol.bases() {
            let position = base.as_reference().and_then(|(base, _)| self.surface.position_of(base));
            let is_class = position.is_some_and(|at| self.surface.symbols[at].kind() == Kind::Class);
            self.pending.extend(position.filter(|_| is_class).map(|base| (base, side, false)));
            let side = if symbol.kind() == Kind::Class && !symbol.is_record() { Side::Output } else { side };
            match is_class {
                true => base.parts().iter().skip(1).for_each(|argument| self.reach(argument, side)),
                false => self.reach(base, side),
            }
        }
    }

    fn reach(&mut self, ty: &Type, side: Side) {
        if side == Side::None || matches!(ty, Type::Primitive(_)) {
            return;
        }
        let has_values = self.surface.rules.types.values_are_named_apart
            && matches!(ty, Type::Applied(_) | Type::Function(_) | Type::Object(_));
        self.surface.follow(ty, Flow { side, is_sure: true }, &mut |part, flow| {
            let Type::Named(reference) = part else { return };
            let value =
                has_values.then(|| self.surface.position(&copy_name(&reference.name, VALUE))).flatten();
            let used = self.surface.position_of(reference).into_iter().chain(value);
            let uses = used.filter(|&at| is_open(&self.surface.symbols[at])).map(|at| (at, flow.side, true));
            if flow.is_sure { self.pending.extend(uses) } else { self.unsure.extend(uses) }
        });
    }
}
