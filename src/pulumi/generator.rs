//! Tells what a newer generator merely starts to say from what changed in the API.
//!
//! The test is whether the old SDK as a whole ever said it. If no property anywhere was an `int`,
//! then `float` meant "a number", and `int` in its place changes nothing.

use std::collections::BTreeSet;

use crate::model::{Both, Member, Primitive, Side, Spelling, Surface, Symbol, Type};

/// Something that old generators leave unsaid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GeneratorFeature {
    Integers,
    Constants,
    SecretInputs,
    SecretOutputs,
    DeprecatedOutputs,
}

impl GeneratorFeature {
    fn describe(self) -> &'static str {
        match self {
            Self::Integers => "integer types",
            Self::Constants => "literal types for constants",
            Self::SecretInputs => "secret inputs",
            Self::SecretOutputs => "secret outputs",
            Self::DeprecatedOutputs => "deprecations on outputs",
        }
    }
}

pub(crate) struct GeneratorSupport<'a> {
    surfaces: Both<&'a Surface>,
    unsaid: BTreeSet<GeneratorFeature>,
    /// Those of `unsaid` that explained a difference.
    invoked: BTreeSet<GeneratorFeature>,
}

fn ever(surface: &Surface, says: impl Fn(&Symbol, &Member) -> bool) -> bool {
    surface.members().any(|(symbol, member)| symbol.kind().is_pulumi() && says(symbol, member))
}

impl<'a> GeneratorSupport<'a> {
    pub fn new(surfaces: Both<&'a Surface>) -> Self {
        let Both { old, new } = surfaces;
        let was_vague = old.rules.pulumi.early_generators_were_vague;
        let has_integers =
            |surface| ever(surface, |_, m| m.ty.contains(&|t| *t == Type::Primitive(Primitive::Integer)));
        // The first generators wrote `int`, and those after them wrote `float` for a year.
        let lost_integers = new.spellings.contains(&Spelling::UnannotatedInputs) && !has_integers(new);
        let has_literals =
            || ever(old, |_, member| member.ty.contains(&|part| matches!(part, Type::Literal(..))));
        // A schema could always say all of this.
        let has_secrets = |side| {
            old.rules.pulumi.is_schema
                || ever(old, |symbol, member| symbol.side == side && member.secret == Some(true))
        };
        let deprecates =
            |side| ever(old, |symbol, member| symbol.side == side && member.deprecated.is_some());
        let unsaid = [
            (GeneratorFeature::Integers, was_vague && (!has_integers(old) || lost_integers)),
            (GeneratorFeature::Constants, was_vague && !has_literals()),
            (GeneratorFeature::SecretInputs, !has_secrets(Side::Input)),
            (GeneratorFeature::SecretOutputs, !has_secrets(Side::Output)),
            (
                GeneratorFeature::DeprecatedOutputs,
                was_vague && deprecates(Side::Input) && !deprecates(Side::Output),
            ),
        ];
        let unsaid =
            unsaid.into_iter().filter(|(_, is_unsaid)| *is_unsaid).map(|(feature, _)| feature).collect();
        Self { surfaces, unsaid, invoked: BTreeSet::new() }
    }

    /// Whether the generator accounts for a difference in this.
    pub fn explains(&mut self, feature: GeneratorFeature) -> bool {
        let is_unsaid = self.unsaid.contains(&feature);
        self.invoked.extend(is_unsaid.then_some(feature));
        is_unsaid
    }

    /// A type as the vaguer of the two generators would have written it.
    pub fn erase_unsupported(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Literal(primitive, _) if self.explains(GeneratorFeature::Constants) => {
                self.erase_unsupported(&Type::Primitive(*primitive))
            }
            _ => ty.clone().rewrite(&mut |part| match part {
                Type::Primitive(Primitive::Integer) if self.explains(GeneratorFeature::Integers) => {
                    Type::Primitive(Primitive::Number)
                }
                other => other,
            }),
        }
    }

    /// The habits that only the old version has, and those that only the new one has.
    pub fn habits(&self) -> Both<Vec<&'static str>> {
        let only = |own: &Surface, other: &Surface| -> Vec<_> {
            own.spellings.difference(&other.spellings).map(|spelling| spelling.describe()).collect()
        };
        let Both { old, new } = self.surfaces;
        let mut habits = Both { old: only(old, new), new: only(new, old) };
        habits.new.extend(self.invoked.iter().map(|feature| feature.describe()));
        habits
    }
}
