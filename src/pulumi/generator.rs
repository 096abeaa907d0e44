//! Takes both versions of an SDK, and says which differences come only from a newer generator.
//!
//! The test is whether the old SDK as a whole ever said it. If no property anywhere was an `int`,
//! then `float` meant "a number", and `int` in its place changes nothing.

use std::cell::RefCell;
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
    /// A bridged provider stops marking these when it moves to another plugin framework.
    Replacements,
}

pub(crate) struct GeneratorSupport {
    was_vague: bool,
    /// What the generator of one version could not say.
    unsupported: BTreeSet<GeneratorFeature>,
    /// Those of `unsupported` that explained a difference.
    invoked: RefCell<BTreeSet<GeneratorFeature>>,
}

fn ever(surface: &Surface, says: impl Fn(&Symbol, &Member) -> bool) -> bool {
    surface.members().any(|(symbol, member)| symbol.kind().is_pulumi() && says(symbol, member))
}

fn marks_replacements(surface: &Surface) -> bool {
    let mut lists = surface.symbols.iter().filter_map(|symbol| symbol.pulumi()?.replace_on_changes.as_ref());
    lists.any(|list| !list.is_empty())
}

impl GeneratorSupport {
    pub fn new(Both { old, new }: Both<&Surface>) -> Self {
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
        let unsupported = [
            (GeneratorFeature::Integers, was_vague && (!has_integers(old) || lost_integers)),
            (GeneratorFeature::Constants, was_vague && !has_literals()),
            (GeneratorFeature::SecretInputs, !has_secrets(Side::Input)),
            (GeneratorFeature::SecretOutputs, !has_secrets(Side::Output)),
            (
                GeneratorFeature::DeprecatedOutputs,
                was_vague && deprecates(Side::Input) && !deprecates(Side::Output),
            ),
            (GeneratorFeature::Replacements, new.rules.pulumi.is_schema && !marks_replacements(new)),
        ];
        let unsupported = unsupported
            .into_iter()
            .filter(|(_, is_unsupported)| *is_unsupported)
            .map(|(feature, _)| feature)
            .collect();
        Self { was_vague, unsupported, invoked: RefCell::default() }
    }

    /// Whether the generator accounts for a difference in this.
    pub fn explains(&self, feature: GeneratorFeature) -> bool {
        let is_unsupported = self.unsupported.contains(&feature);
        self.invoked.borrow_mut().extend(is_unsupported.then_some(feature));
        is_unsupported
    }

    /// The features that have explained a difference.
    pub fn invoked(&self) -> Vec<GeneratorFeature> {
        self.invoked.borrow().iter().copied().collect()
    }

    /// A type as the vaguer of the two generators would have written it.
    pub fn erase_unsupported(&self, ty: &Type) -> Type {
        match ty {
            Type::Literal(primitive, _) if self.explains(GeneratorFeature::Constants) => {
                self.erase_unsupported(&Type::Primitive(*primitive))
            }
            _ => ty.clone().rewrite(&mut |part| match part {
                Type::Primitive(Primitive::Integer) if self.explains(GeneratorFeature::Integers) => {
                    Type::Primitive(Primitive::Number)
                }
                // An early snapshot has no type variables in a resource.
                Type::Variable(_) if self.was_vague => Type::Unstated,
                other if self.was_vague => as_generated(other),
                other => other,
            }),
        }
    }
}

/// One part of a type, as a generator means it. Its versions write `List` or `Sequence` for the same lists, and so on.
pub(crate) fn as_generated(ty: Type) -> Type {
    let Some((name, arguments)) = ty.as_named() else {
        return if ty == Type::Primitive(Primitive::Unknown) { Type::Any } else { ty };
    };
    // Before linking, a standard name starts with a mark.
    match (name.trim_start_matches(|first: char| !first.is_alphabetic()), arguments) {
        ("typing.Sequence", [_]) => Type::list(ty.into_last_part()),
        ("typing.Mapping", [Type::Primitive(Primitive::String), _]) => Type::map(ty.into_last_part()),
        ("typing.Awaitable", [_]) => ty.into_last_part(),
        _ => ty,
    }
}
