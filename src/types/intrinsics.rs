//! Takes one of TypeScript's global types that no declaration defines, and gives the type that it stands for.

use super::standard::GLOBAL;
use crate::model::{Operator, Primitive, Surface, Type};

fn with_first(text: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    change(first) + rest
}

impl Surface {
    /// A utility type such as `Partial<T>` as the mapped type that it is, where that stays generic.
    pub(super) fn written_out(&self, ty: &Type) -> Option<Type> {
        let (name, arguments) = ty.as_named()?;
        let name =
            name.strip_prefix(GLOBAL).filter(|_| matches!(arguments.first(), Some(Type::Variable(_))))?;
        let meaning =
            self.expand_once(&Type::generic(format!("{GLOBAL}Generic{name}"), arguments.iter().cloned()))?;
        Some(self.written_out(&meaning).unwrap_or(meaning))
    }

    pub(super) fn intrinsic(&self, name: &str, arguments: &[Type]) -> Option<Type> {
        let (name, [argument]) = (name.strip_prefix(GLOBAL)?, arguments) else { return None };
        let change: fn(&str) -> String = match name {
            "Uppercase" => str::to_uppercase,
            "Lowercase" => str::to_lowercase,
            "Capitalize" => |text| with_first(text, str::to_uppercase),
            "Uncapitalize" => |text| with_first(text, str::to_lowercase),
            // The class of another package has no declaration here to infer it from.
            "InstanceType" if let Type::Named(class) = argument.operand_of(&Operator::TypeOf)? => {
                return class.id.is_none().then(|| Type::Named(class.clone()));
            }
            _ => return None,
        };
        let changed = |value: Type| match value {
            Type::Primitive(Primitive::String) | Type::Unstated => Some(Type::Primitive(Primitive::String)),
            literal => Some(Type::string_literal(&change(&literal.as_string()?))),
        };
        Some(Type::either(self.values(argument).into_iter().map(changed).collect::<Option<Vec<_>>>()?))
    }
}
