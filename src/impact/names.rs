//! Follows a dotted path into the SDK, and finds the names on it that are gone.

use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Site, Typed, Value};
use crate::link::file_api::DEFAULT;
use crate::model::{Kind, Name, Symbol, Type, join};

impl Tracer<'_> {
    pub fn step_into(&mut self, path: &str, name: &str, at: Site) -> Value {
        let (full, owner) =
            (join(path, name), self.sdk.symbol(path).map(|owner| self.sdk.old().unaliased(owner)));
        if let Some(symbol) = self.sdk.symbol(&full) {
            self.mention(&full, at);
            let is_value = self.sdk.old().unaliased(symbol).kind() == Kind::Constant;
            return if is_value { self.constant(symbol, at) } else { Value::Path(full) };
        }
        match owner {
            Some(values) if values.kind() == Kind::Enum => self.enum_value(values, name, at),
            Some(class)
                if name == self.sdk.old().constructor_name()
                    || (class.kind() == Kind::Resource && name == "get") =>
            {
                Value::Path(full)
            }
            Some(class)
                if let typed = Typed::new(class.as_type(), Vec::new())
                    && self.declares(&typed, name) =>
            {
                self.read(&typed, Some(name), at, false)
            }
            _ if self.sdk.is_module(&full) => {
                self.mention(&full, at);
                Value::Path(full)
            }
            _ if name == DEFAULT => Value::Path(path.into()),
            _ => Value::Unknown,
        }
    }

    /// Notes that the program writes this path.
    pub fn mention(&mut self, path: &str, at: Site) {
        let declared = self.sdk.symbol(path).map(|symbol| self.sdk.names(symbol)).unwrap_or_default();
        for (finding, change) in self.sdk.rows_of(&[vec![Name::from(path)], declared].concat(), None) {
            // Another of the symbol's names may be the one that is gone.
            let is_this_name = change.subject.symbol.as_deref() == Some(path) || !self.sdk.still_has(path);
            self.hit_each(at, &[(finding, change)], |effects| {
                (effects.is_gone && is_this_name).then_some(Verdict::Breaks).or(effects.when_named)
            });
        }
    }

    /// The program asks for a class, as `except` does, which others may no longer extend.
    pub fn mention_as_base(&mut self, class: &Symbol, at: Site) {
        self.sdk.lost_heirs(class).for_each(|finding| self.hit((at, finding), Verdict::Check));
    }

    fn constant(&mut self, symbol: &Symbol, at: Site) -> Value {
        let names = self.sdk.names(symbol);
        let ty = symbol.value().cloned().unwrap_or(Type::Unstated);
        let rows = if matches!(ty, Type::Function(_)) { Vec::new() } else { self.sdk.rows_of(&names, None) };
        let doubts = self.doubts(&rows, at);
        self.output(Typed { doubts, ..Typed::new(ty, names) }, at)
    }

    fn enum_value(&mut self, values: &Symbol, name: &str, at: Site) -> Value {
        let Some(value) = values.member(name) else { return Value::Unknown };
        for (finding, change) in self.sdk.rows_of(&self.sdk.names(values), Some(name)) {
            self.hit(
                (at, finding),
                if change.kind.retype().is_some() { Verdict::Risky } else { Verdict::Breaks },
            );
        }
        Value::Typed(
            Typed::new(
                Type::Named(if self.sdk.rules.types.enums_are_unions {
                    join(&values.name, &value.name).into()
                } else {
                    values.reference()
                }),
                Vec::new(),
            )
            .into(),
        )
    }
}
