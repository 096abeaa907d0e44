//! Takes a linked surface, and gives each ordinary type its side, from how the API uses it.
//!
//! A type that parameters reach is an input, and one that results reach is an output. Where nothing is sure
//! to reach a type, the arguments of unknown generics count too, and where nothing at all does, it flows both ways.
//! A handle is an output though parameters reach it: it has methods, and the library makes it.

use crate::model::{
    CALL, Kind, Member, Side, Stability, Surface, Symbol, Traits, Type, VALUE, Visibility, copy_name,
};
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
    surface.infer_variances();
    let states = surface.symbols.iter().zip(extendable(surface)).map(|(symbol, is_extendable)| State {
        nature: nature(surface, symbol),
        is_extendable,
        ..State::default()
    });
    let mut states = Spread::run(surface, states.collect(), &guess);
    // A handle may turn out to be made only after it has been taken for an input.
    if states.iter().any(|state| state.is_handle() && state.side == Some(Side::Both)) {
        let known = states.into_iter().map(|State { nature, is_made, is_extendable, .. }| State {
            nature,
            is_extendable,
            is_made,
            ..State::default()
        });
        states = Spread::run(surface, known.collect(), &guess);
    }
    surface.meanings = Default::default();
    let is_structural = surface.rules.types.is_structural;
    for (symbol, state) in surface.symbols.iter_mut().zip(states).filter(|(symbol, _)| is_open(symbol)) {
        let is_given_in_part = matches!(state.side, Some(Side::Input | Side::Both)) && !state.is_given_whole;
        symbol.is_passed_back =
            (state.is_passed_back && state.nature == Nature::Behaviour) || is_given_in_part;
        // No program can make one to pass it, and only an override or an attribute without a type gives it one.
        if symbol.kind() == Kind::Class
            && !symbol.is_public()
            && state.side == Some(Side::Input)
            && !is_structural
        {
            symbol.stability = symbol.stability.max(Stability::Unstable);
        }
        symbol.side = match symbol.kind() {
            Kind::Class | Kind::Enum if !symbol.is_public() && !state.is_value => Side::None,
            Kind::Class if state.nature == Nature::Fields => state.side.unwrap_or(Side::Output),
            Kind::Class if !symbol.is_record() => Side::Output,
            Kind::Enum | Kind::Function | Kind::Constant => symbol.side,
            _ if symbol.visibility == Visibility::PrivateShared => state.side.unwrap_or(Side::None),
            _ => state.side.unwrap_or(Side::Both),
        };
    }
}

/// For each symbol, whether it is public or a base of what is, so that programs' own subclasses have its members.
fn extendable(surface: &Surface) -> Vec<bool> {
    let mut found: Vec<_> = surface.symbols.iter().map(Symbol::is_public).collect();
    let mut pending: Vec<_> = surface.symbols.iter().filter(|symbol| symbol.is_public()).collect();
    while let Some(symbol) = pending.pop() {
        // A constant may be a class.
        let constant = symbol.value().filter(|_| symbol.kind() == Kind::Constant);
        let mentioned = symbol.bases().iter().chain(constant).flat_map(Type::references);
        for at in mentioned.filter_map(|base| surface.position_of(base)) {
            pending.extend((!std::mem::replace(&mut found[at], true)).then_some(&surface.symbols[at]));
        }
    }
    found
}

/// What its members say of who makes the values of a type.
#[derive(Clone, Copy, Default, PartialEq)]
enum Nature {
    #[default]
    Plain,
    /// A class that programs can write as a literal, or make from the fields in its table.
    Fields,
    /// An interface with methods, which programs may implement.
    Behaviour,
    /// An interface with a key that no program can write.
    Branded,
}

fn nature(surface: &Surface, symbol: &Symbol) -> Nature {
    if symbol.members().iter().any(|member| member.traits.contains(Traits::TABLED)) {
        return Nature::Fields;
    }
    let is_object = matches!(symbol.value(), Some(Type::Object(_) | Type::Intersection(_)) | None);
    let is_plain = |member: &Member| member.wire_name.is_some();
    if !surface.rules.types.is_structural
        || !is_open(symbol)
        || !is_object
        || (symbol.bases().is_empty() && symbol.has_members() && symbol.members().iter().all(is_plain))
    {
        return Nature::Plain;
    }
    let Some(shape) = surface.shape(&symbol.as_type()) else { return Nature::Plain };
    let required = || {
        shape.members.iter().filter(|member| member.required == Some(true) && surface.is_of_values(member))
    };
    let has_method = required().any(|member| member.name != CALL && matches!(*member.ty, Type::Function(_)));
    if symbol.kind() == Kind::Class {
        // A constructor that takes anything says no more of the fields than a literal does.
        let is_constructed =
            shape.member(surface.constructor_name()).is_some_and(|constructor| match &*constructor.ty {
                Type::Function(overloads) => overloads
                    .iter()
                    .flat_map(|own| &own.parameters)
                    .any(|own| own.required && own.ty != Type::Any),
                _ => true,
            });
        let mut family = shape
            .ancestors
            .iter()
            .filter_map(|base| surface.declaration(base))
            .map(|(base, _)| base)
            .chain([symbol]);
        // An early snapshot does not say whether a class has private members.
        let is_sealed = surface.is_early || family.any(Symbol::is_sealed) || !shape.unknown_bases.is_empty();
        return if has_method || is_constructed || is_sealed { Nature::Plain } else { Nature::Fields };
    }
    let is_brand = |member: &Member| member.name.starts_with('[') && !member.name.starts_with("[Symbol.");
    match (required().any(is_brand), has_method) {
        (true, _) => Nature::Branded,
        (false, true) => Nature::Behaviour,
        (false, false) => Nature::Plain,
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    nature: Nature,
    is_extendable: bool,
    side: Option<Side>,
    /// Weaker evidence no longer counts.
    is_settled: bool,
    /// Whether it is used other than as a base.
    is_value: bool,
    /// Whether a call gives it to programs.
    is_made: bool,
    is_passed_back: bool,
    /// Whether programs give it with all that it requires, and not only within `Partial`.
    is_given_whole: bool,
}

impl State {
    fn may_be_handle(&self) -> bool {
        matches!(self.nature, Nature::Behaviour | Nature::Branded)
    }

    fn is_handle(&self) -> bool {
        self.may_be_handle() && self.is_made
    }
}

/// One way in which the symbol at a position is reached.
#[derive(Clone, Copy)]
struct Use {
    at: usize,
    flow: Flow,
    is_value: bool,
}

impl Use {
    fn new(at: usize, side: Side) -> Self {
        Self { at, flow: Flow::sure(side), is_value: true }
    }
}

struct Spread<'a> {
    surface: &'a Surface,
    states: Vec<State>,
    pending: Vec<Use>,
    unsure: Vec<Use>,
    /// The uses as an input of what may be a handle, which wait until all else is known.
    postponed: Vec<Use>,
}

impl<'a> Spread<'a> {
    fn run(surface: &'a Surface, states: Vec<State>, guess: &dyn Fn(&Symbol) -> Option<Side>) -> Vec<State> {
        let (pending, unsure, postponed) = Default::default();
        let mut spread = Self { surface, states, pending, unsure, postponed };
        for (at, symbol) in surface.symbols.iter().enumerate() {
            match symbol.kind() {
                Kind::Class | Kind::Function | Kind::Constant if symbol.is_public() => {
                    spread.emit(at, Side::None)
                }
                Kind::Interface if symbol.owner().is_some() => spread.pending.push(Use::new(at, symbol.side)),
                _ if symbol.kind().is_pulumi() => {
                    spread.emit(at, if symbol.side == Side::State { Side::Input } else { symbol.side })
                }
                _ => {}
            }
        }
        spread.finish_rounds();
        let by_default =
            |symbol: &Symbol| (symbol.kind() != Kind::Class || symbol.is_record()).then_some(Side::Both);
        for guess in [guess, &by_default] {
            let unused = surface
                .symbols
                .iter()
                .enumerate()
                .filter(|(_, symbol)| is_open(symbol) && symbol.is_public());
            spread.pending = unused.filter_map(|(at, symbol)| Some(Use::new(at, guess(symbol)?))).collect();
            spread.finish_rounds();
        }
        spread.states
    }

    fn finish_rounds(&mut self) {
        self.finish_round();
        while !self.unsure.is_empty() {
            self.pending = std::mem::take(&mut self.unsure);
            self.finish_round();
        }
    }

    fn finish_round(&mut self) {
        while !self.pending.is_empty() {
            while let Some(used) = self.pending.pop() {
                let state = &mut self.states[used.at];
                // A call that flows both ways gives it to programs too.
                state.is_made |= used.flow.is_in_call
                    && used.flow.side == Side::Both
                    && state.may_be_handle()
                    && !state.is_settled;
                match state.may_be_handle() && used.flow.side != Side::Output {
                    true => self.postponed.push(used),
                    false => self.note(used),
                }
            }
            for used in std::mem::take(&mut self.postponed) {
                let state = &mut self.states[used.at];
                state.is_passed_back |=
                    state.is_handle() && (used.flow.side == Side::Input || used.flow.is_in_call);
                let side = if state.is_handle() { Side::Output } else { used.flow.side };
                self.note(Use { flow: Flow { side, ..used.flow }, ..used });
            }
        }
        for state in &mut self.states {
            state.side.take_if(|side| *side == Side::None);
            state.is_settled = state.side.is_some();
        }
    }

    fn note(&mut self, Use { at, flow, is_value }: Use) {
        let state = &mut self.states[at];
        state.is_value |= is_value;
        let is_newly_made = flow.is_in_call
            && flow.side == Side::Output
            && !state.is_settled
            && !std::mem::replace(&mut state.is_made, true);
        let is_newly_whole = flow.side != Side::Output
            && !flow.is_partial
            && !state.is_settled
            && !std::mem::replace(&mut state.is_given_whole, true);
        let merged = state.side.unwrap_or(Side::None).merged(flow.side);
        if !state.is_settled
            && (state.side.replace(merged) != Some(merged) || is_newly_made || is_newly_whole)
        {
            self.emit(at, merged);
        }
    }

    /// Passes a side on to all that a symbol mentions. With `Side::None`, only to what programs call or read on it.
    fn emit(&mut self, at: usize, side: Side) {
        let (symbol, State { nature, is_made, is_extendable, is_given_whole, .. }) =
            (&self.surface.symbols[at], self.states[at]);
        // Programs catch errors far more often than they make them, which says little of what those hold.
        let is_error = symbol.name.ends_with("Error") || symbol.name.ends_with("Exception");
        let is_written = symbol.is_record() || nature == Nature::Fields;
        let (sure, is_read) = (self.pending.len(), |traits: Traits| match symbol.kind() {
            Kind::Class if nature == Nature::Fields => traits.intersects(Traits::METHOD | Traits::STATIC),
            Kind::Class => !(symbol.is_record() && traits.contains(Traits::FIELD)),
            Kind::Function | Kind::Constant => true,
            _ => false,
        });
        let side_of = |traits| if is_read(traits) { Side::Output } else { side };
        let surface = self.surface;
        let members = symbol.members().iter().map(|member| {
            let is_handler = symbol.kind().is_ordinary() && surface.is_handler(member);
            (&*member.ty, member.traits, if is_handler { Side::Input } else { side_of(member.traits) })
        });
        let members = members.filter(|(_, traits, _)| is_extendable || !traits.contains(Traits::PROTECTED));
        let value = symbol.value().map(|value| (value, Traits::empty(), side_of(Traits::empty())));
        for (ty, traits, own_side) in members.chain(value) {
            let flow = Flow {
                side: own_side,
                is_sure: !traits.intersects(Traits::PROTECTED | Traits::INTERNAL)
                    && symbol.stability != Stability::Internal,
                is_in_call: false,
                is_partial: symbol.kind() == Kind::Alias && !is_given_whole,
            };
            self.reach(ty, flow);
            // What an alias stands for is made with it, and so are the fields of a class that nothing takes.
            if is_made && symbol.kind() == Kind::Alias {
                self.reach(ty, Flow { side: Side::Output, is_in_call: true, ..flow });
            } else if side == Side::None && nature == Nature::Fields {
                self.reach(ty, Flow { side: Side::Output, is_sure: false, ..flow });
            }
        }
        if is_error {
            for used in self.pending.split_off(sure) {
                self.unsure.push(used);
                self.pending.extend(
                    (used.flow.side != Side::Input)
                        .then_some(Use { flow: Flow { side: Side::Output, ..used.flow }, ..used }),
                );
            }
        }
        for base in symbol.bases() {
            let position = base.as_reference().and_then(|(base, _)| self.surface.position_of(base));
            let class = position.filter(|&at| self.surface.symbols[at].kind() == Kind::Class);
            self.pending.extend(class.map(|base| Use { is_value: false, ..Use::new(base, side) }));
            let flow =
                Flow::sure(if symbol.kind() == Kind::Class && !is_written { Side::Output } else { side });
            let flow = Flow { is_partial: symbol.kind() == Kind::Interface && !is_given_whole, ..flow };
            match class {
                Some(_) => {
                    for (at, argument) in base.parts().iter().skip(1).enumerate() {
                        self.reach(argument, self.surface.flow_of_argument(base, at, flow));
                    }
                }
                None => self.reach(base, flow),
            }
        }
    }

    fn reach(&mut self, ty: &Type, flow: Flow) {
        if flow.side == Side::None || matches!(ty, Type::Primitive(_)) {
            return;
        }
        let has_values = self.surface.rules.types.values_are_named_apart
            && matches!(ty, Type::Applied(_) | Type::Function(_) | Type::Object(_));
        self.surface.follow(ty, flow, &mut |part, flow| {
            let Type::Named(reference) = part else { return };
            let value =
                has_values.then(|| self.surface.position(&copy_name(&reference.name, VALUE))).flatten();
            let used = self.surface.position_of(reference).into_iter().chain(value);
            let uses = used.filter(|&at| is_open(&self.surface.symbols[at])).map(|at| Use {
                at,
                flow,
                is_value: true,
            });
            if flow.is_sure { self.pending.extend(uses) } else { self.unsure.extend(uses) }
        });
    }
}
