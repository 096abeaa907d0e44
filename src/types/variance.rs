//! Takes a type and the way in which its values flow, and gives the way for each of its parts. The parameters of a
//! callback that is passed in flow out, for example.

use super::standard;
use crate::model::{Kind, Member, Operator, Passing, Side, Surface, Symbol, Traits, Type, Variance};

/// Generic types mention each other in circles, and each round carries what is known one step further.
const ROUNDS: usize = 4;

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
    /// Whether it is an argument or the result of a call, and not only a member of something.
    pub is_in_call: bool,
    /// Whether any of its members may be left out, as within `Partial`.
    pub is_partial: bool,
}

impl Flow {
    pub fn sure(side: Side) -> Self {
        Self { side, is_sure: true, is_in_call: false, is_partial: false }
    }

    fn flipped(self) -> Self {
        Self { side: self.side.flipped(), ..self }
    }

    fn doubtful(self) -> Self {
        Self { is_sure: false, ..self }
    }
}

impl Surface {
    pub fn variance(&self, symbol: &Symbol, position: usize) -> Variance {
        let known = self.variances.get(&symbol.id).and_then(|all| all.get(position).copied());
        known.unwrap_or(Variance { side: Side::None, is_partial: false })
    }

    /// Whether a type has a `Pick` or an `Omit` that keeps this member of a symbol as it is.
    pub fn selects_member(&self, ty: &Type, symbol: &Symbol, member: &str) -> bool {
        let is_of_it = |whole: &Type| {
            self.shape(whole)
                .is_some_and(|shape| shape.origin(member).declared_in.is_some_and(|own| own.id == symbol.id))
        };
        let keeps_it = |part: &Type| {
            matches!(part.as_named(), Some((name, [whole, _])) if standard::selects_keys(name) && is_of_it(whole))
                && self.shape(part).is_none_or(|shape| shape.member(member).is_some())
        };
        let is_loosened = |part: &Type| matches!(part.as_named(), Some((name, [inner])) if name == standard::PARTIAL && keeps_it(inner));
        ty.count(&keeps_it) > ty.count(&is_loosened)
    }

    /// Whether programs assign a function to this property for the library to call, as to a socket's `onerror`.
    pub fn is_handler(&self, member: &Member) -> bool {
        self.rules.types.is_structural
            && member.name.starts_with("on")
            && !member.traits.intersects(Traits::METHOD | Traits::READ_ONLY | Traits::ABSTRACT)
            && (member.required == Some(false) || member.ty.arms().iter().any(Type::is_absence))
            && member.ty.arms().iter().any(|arm| matches!(self.resolved(arm), Type::Function(_)))
    }

    /// Call this once the references of all symbols are bound.
    pub fn infer_variances(&mut self) {
        for _ in 0..ROUNDS {
            let generics = self.symbols.iter().filter(|symbol| !symbol.type_parameters().is_empty());
            let found = generics.map(|symbol| (symbol.id, self.variances_of(symbol))).collect();
            if std::mem::replace(&mut self.variances, found) == self.variances {
                break;
            }
        }
    }

    fn variances_of(&self, symbol: &Symbol) -> Box<[Variance]> {
        let mut found = vec![Variance { side: Side::None, is_partial: true }; symbol.type_parameters().len()];
        // What makes members optional at every depth passes plain values on whole.
        let makes_optional = |part: &Type| {
            matches!(part.as_operation(), Some((Operator::Mapped { optional: Some(true), .. }, _)))
        };
        let is_deep_partial = symbol
            .value()
            .is_some_and(|value| value.as_operation().is_some() && value.contains(&makes_optional));
        let members = symbol.members().iter().filter(|member| {
            (symbol.kind() != Kind::Class || member.name != self.constructor_name())
                && !member.traits.intersects(Traits::PROTECTED | Traits::INTERNAL)
        });
        for ty in members.map(|member| &*member.ty).chain(symbol.value()).chain(symbol.bases()) {
            self.follow(ty, Flow::sure(Side::Output), &mut |part, flow| {
                if let Type::Variable(own) = part
                    && let Some(known) =
                        found.get_mut(own.position).filter(|_| !own.of_function && flow.is_sure)
                {
                    known.side = known.side.merged(flow.side);
                    known.is_partial &= flow.is_partial || is_deep_partial;
                }
            });
        }
        found.into()
    }

    /// Visits each named type and variable within a type that values flow through.
    pub fn follow<'t>(&self, ty: &'t Type, flow: Flow, visit: &mut dyn FnMut(&'t Type, Flow)) {
        match ty {
            Type::Named(_) => visit(ty, flow),
            Type::Variable(variable) => {
                visit(ty, flow);
                variable.types().for_each(|ty| self.follow(ty, flow, visit));
            }
            Type::Function(overloads) => {
                let flow = Flow { is_in_call: true, is_partial: false, ..flow };
                for overload in overloads {
                    // What a method is called on, programs have from where they have the method.
                    for parameter in &overload.parameters {
                        let is_own = parameter.passing == Passing::Receiver && flow.side == Side::Output;
                        self.follow(
                            &parameter.ty,
                            if is_own { flow.doubtful() } else { flow.flipped() },
                            visit,
                        );
                    }
                    self.follow(&overload.returns, flow, visit);
                }
            }
            Type::Object(fields) => fields.iter().for_each(|field| {
                self.follow(&field.ty, Flow { is_in_call: false, is_partial: false, ..flow }, visit)
            }),
            Type::Applied(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let flow = index.checked_sub(1).map_or(flow, |at| self.flow_of_argument(ty, at, flow));
                    self.follow(part, flow, visit);
                }
            }
            Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().for_each(|part| self.follow(part, flow, visit))
            }
            _ => ty
                .parts()
                .iter()
                .for_each(|part| self.follow(part, Flow { is_partial: false, ..flow }, visit)),
        }
    }

    /// For an argument of a generic type, or an operand.
    pub fn flow_of_argument(&self, ty: &Type, at: usize, flow: Flow) -> Flow {
        if let Some((operator, operands)) = ty.as_operation() {
            let is_passed_on = |name| operands.iter().skip(2).any(|branch| branch.mentions_bound(name));
            return match (operator, at) {
                (Operator::Conditional { each: Some(name) }, 0) if is_passed_on(name) => flow,
                (Operator::KeyOf, _) | (Operator::Index, 1) => flow.doubtful(),
                (Operator::Index, 0) if self.plain_lookup(ty).is_some() => flow.doubtful(),
                (Operator::Conditional { .. }, 0 | 1) | (Operator::Mapped { .. }, 0 | 1 | 3) => {
                    flow.doubtful()
                }
                (Operator::Index, 0) => Flow { is_partial: true, ..flow },
                (Operator::Accessor, 1) => flow.flipped(),
                _ => flow,
            };
        }
        match (self.declaration(ty), ty.as_named()) {
            (Some((symbol, _)), _) => match self.variance(symbol, at) {
                Variance { side: Side::None, .. } => flow.doubtful(),
                Variance { side, is_partial } => Flow {
                    is_partial: is_partial || (flow.is_partial && symbol.kind() == Kind::Alias),
                    ..if side == Side::Input { flow.flipped() } else { flow }
                },
            },
            (None, Some((name, _))) if standard::gives_parameters(name) => flow.flipped().doubtful(),
            _ if at == 0
                && self.rules.types.is_structural
                && let Some((_, is_flipped)) = ty.component_argument() =>
            {
                if is_flipped {
                    flow.flipped()
                } else {
                    flow
                }
            }
            // Each new member of a declared type is held against what `Omit` keeps, which a variable hides.
            (None, Some((name, [Type::Variable(_), ..]))) if name == standard::OMIT => flow,
            (None, Some((name, _))) if standard::is_standard(name) => {
                Flow { is_partial: name == standard::PARTIAL || standard::selects_keys(name), ..flow }
            }
            (None, _) => flow.doubtful(),
        }
    }
}
