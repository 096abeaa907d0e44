//! Takes a type and the way in which its values flow, and gives the way for each of its parts. The parameters of a
//! callback that is passed in flow out, for example.

use super::standard;
use crate::model::{Kind, Side, Surface, Symbol, Type};

/// Generic types mention each other in circles. Beyond this, an argument is taken to flow with its holder.
const DEEPEST: usize = 2;

impl Side {
    /// The side of the parameters of a function that is on this side.
    pub fn flipped(self) -> Self {
        match self {
            Self::Input | Self::State => Self::Output,
            Self::Output => Self::Input,
            other => other,
        }
    }

    pub fn merged(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, side) | (side, Self::None) => side,
            _ if self == other => self,
            _ => Self::Both,
        }
    }
}

/// How a part of a type is used.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub side: Side,
    /// False within a type that is not known, which may do anything with its arguments.
    pub is_sure: bool,
}

impl Surface {
    /// Visits each named type and variable within a type.
    pub fn follow<'t>(&self, ty: &'t Type, flow: Flow, visit: &mut dyn FnMut(&'t Type, Flow)) {
        self.follow_within(ty, flow, DEEPEST, visit);
    }

    /// Whether a generic type only takes values of this parameter, as a handler does, and gives none.
    pub fn only_takes(&self, symbol: &Symbol, position: usize) -> bool {
        self.only_takes_within(symbol, position, DEEPEST)
    }

    fn only_takes_within(&self, symbol: &Symbol, position: usize, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        let mut found = Side::None;
        let members = symbol
            .members()
            .iter()
            .filter(|member| symbol.kind() != Kind::Class || member.name != self.constructor_name());
        for ty in members.map(|member| &*member.ty).chain(symbol.value()).chain(symbol.bases()) {
            self.follow_within(ty, Flow { side: Side::Output, is_sure: true }, depth, &mut |part, flow| {
                if matches!(part, Type::Variable(own) if !own.of_function && own.position == position) {
                    found = found.merged(flow.side);
                }
            });
            if matches!(found, Side::Output | Side::Both) {
                return false;
            }
        }
        found == Side::Input
    }

    fn follow_within<'t>(
        &self,
        ty: &'t Type,
        flow: Flow,
        depth: usize,
        visit: &mut dyn FnMut(&'t Type, Flow),
    ) {
        let flipped = Flow { side: flow.side.flipped(), ..flow };
        match ty {
            Type::Named(_) => visit(ty, flow),
            Type::Variable(variable) => {
                visit(ty, flow);
                variable.types().for_each(|ty| self.follow_within(ty, flow, depth, visit));
            }
            Type::Function(overloads) => {
                for overload in overloads {
                    overload.parameters.iter().for_each(|p| self.follow_within(&p.ty, flipped, depth, visit));
                    self.follow_within(&overload.returns, flow, depth, visit);
                }
            }
            Type::Object(fields) => {
                fields.iter().for_each(|field| self.follow_within(&field.ty, flow, depth, visit))
            }
            Type::Applied(parts) => {
                let own = self.declaration(ty).map(|(symbol, _)| symbol);
                let is_standard = ty.as_named().is_some_and(|(name, _)| standard::is_standard(name));
                for (index, part) in parts.iter().enumerate() {
                    let flow = match own {
                        Some(symbol) if index > 0 && self.only_takes_within(symbol, index - 1, depth) => {
                            flipped
                        }
                        Some(_) => flow,
                        None => Flow { is_sure: flow.is_sure && is_standard, ..flow },
                    };
                    self.follow_within(part, flow, depth, visit);
                }
            }
            _ => ty.parts().iter().for_each(|part| self.follow_within(part, flow, depth, visit)),
        }
    }
}
