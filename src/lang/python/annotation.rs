//! Turns an annotation into a [`Type`], erasing how each generator era spelled it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::parser;
use super::syntax::Expr;
use crate::link::file_api::Target;
use crate::model::{Accepts, Member, Name, Primitive, Spelling, Type, head_and_rest};

const STANDARD_MODULES: [&str; 4] = ["builtins.", "typing.", "typing_extensions.", "collections.abc."];

const GENERICS: [&str; 17] = [
    "Optional",
    "Union",
    "Input",
    "InputType",
    "Output",
    "Awaitable",
    "Annotated",
    "Final",
    "Required",
    "NotRequired",
    "Sequence",
    "List",
    "list",
    "Mapping",
    "Dict",
    "dict",
    "Literal",
];

#[derive(Clone)]
pub(super) struct Annotation {
    /// Without the `None` that makes it optional.
    pub ty: Type,
    pub optional: bool,
    /// How many `Optional[` wrap the type. An `_output` function marks optional arguments with two.
    pub optionals: usize,
    /// What `Required[` or `NotRequired[` says.
    pub key_required: Option<bool>,
    pub accepts: Accepts,
}

impl Annotation {
    pub fn into_member(self, name: &str, line: u32, required: Option<bool>) -> Member {
        Member { required, accepts: self.accepts, ..Member::new(name, self.ty, line) }
    }
}

pub(super) fn read(
    annotation: Option<&Expr>,
    scope: &FxHashMap<Name, Target>,
    spellings: &mut BTreeSet<Spelling>,
) -> Annotation {
    let mut reader = Reader { scope, spellings, optionals: 0, key_required: None, accepts: Accepts::empty() };
    let (ty, optional) =
        annotation.map_or(Type::Unstated, |expr| reader.convert(expr, false)).without(&Type::NULL);
    Annotation {
        ty,
        optional,
        optionals: reader.optionals,
        key_required: reader.key_required,
        accepts: reader.accepts,
    }
}

/// Whether a file that declares this name thereby changes how its annotations are read.
pub(super) fn is_known_word(name: &str) -> bool {
    builtin(name).is_some() || GENERICS.contains(&name) || matches!(name, "pulumi" | "builtins")
}

/// The type that a bare standard name stands for.
pub(super) fn builtin(name: &str) -> Option<Type> {
    Some(match name {
        "str" => Type::Primitive(Primitive::String),
        "int" => Type::Primitive(Primitive::Integer),
        "float" => Type::Primitive(Primitive::Number),
        "bool" => Type::Primitive(Primitive::Boolean),
        "pulumi.Asset" | "pulumi.asset.Asset" => Type::Primitive(Primitive::Asset),
        "pulumi.Archive" | "pulumi.asset.Archive" => Type::Primitive(Primitive::Archive),
        "Any" | "object" => Type::Any,
        "list" => Type::list(Type::Unstated),
        "dict" => Type::map(Type::Unstated),
        _ => return None,
    })
}

struct Reader<'a> {
    scope: &'a FxHashMap<Name, Target>,
    spellings: &'a mut BTreeSet<Spelling>,
    optionals: usize,
    key_required: Option<bool>,
    accepts: Accepts,
}

impl Reader<'_> {
    /// A name as its own module spells it, whatever it was imported as. `None` for this package's names.
    fn canonical<'p>(&mut self, path: &'p str) -> Option<Cow<'p, str>> {
        let (head, rest) = head_and_rest(path);
        let full = match self.scope.get(head) {
            None => return Some(path.strip_prefix("builtins.").unwrap_or(path).into()),
            Some(Target::Absolute(full)) if full == head && !matches!(head, "builtins" | "typing") => {
                return Some(path.into());
            }
            Some(Target::Absolute(full)) => crate::model::join(full, rest),
            Some(_) => return None,
        };
        if full.starts_with("builtins.") {
            self.spellings.insert(Spelling::QualifiedBuiltins);
        }
        let short = STANDARD_MODULES.iter().find_map(|module| full.strip_prefix(module)).unwrap_or(&full);
        Some(if path.ends_with(short) {
            path[path.len() - short.len()..].into()
        } else {
            short.to_owned().into()
        })
    }

    fn name(&mut self, path: &str) -> Type {
        self.canonical(path).and_then(|name| builtin(&name)).unwrap_or_else(|| Type::Named(path.into()))
    }

    /// `nested` is true inside a list or a map.
    fn convert(&mut self, expr: &Expr, nested: bool) -> Type {
        match expr {
            Expr::None => Type::NULL,
            Expr::Path(path) => self.name(path),
            Expr::Str(text)
                if text.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'.')) =>
            {
                if &**text == "None" { Type::NULL } else { self.name(text) }
            }
            Expr::Str(text) => match parser::expression(text) {
                Some(deferred) => self.convert(&deferred, nested),
                None => opaque(expr),
            },
            Expr::BitOr(arms) => self.union(arms, nested),
            Expr::Subscript(head, arguments) => {
                let generic = head.as_path().and_then(|head| self.canonical(head));
                generic
                    .and_then(|name| self.generic(&name, arguments, nested))
                    .unwrap_or_else(|| opaque(expr))
            }
            _ => opaque(expr),
        }
    }

    fn union(&mut self, arms: &[Expr], nested: bool) -> Type {
        self.optionals += usize::from(!nested && arms.contains(&Expr::None));
        Type::union(arms.iter().map(|arm| self.convert(arm, nested)))
    }

    fn generic(&mut self, name: &str, arguments: &[Expr], nested: bool) -> Option<Type> {
        let name =
            Some(name.strip_prefix("pulumi.").unwrap_or(name)).filter(|name| GENERICS.contains(name))?;
        Some(match (name, arguments) {
            ("Optional", [inner]) => {
                self.optionals += usize::from(!nested);
                Type::union([self.convert(inner, nested), Type::NULL])
            }
            ("Union", arms) => self.union(arms, nested),
            ("Input", [inner]) => {
                self.accepts |= if nested { Accepts::OUTPUT_ELEMENTS } else { Accepts::OUTPUT };
                let before = self.optionals;
                let ty = self.convert(inner, nested);
                if before == 0 && self.optionals > 0 {
                    self.spellings.insert(Spelling::OptionalInsideInput);
                }
                ty
            }
            ("InputType", [inner]) => {
                self.accepts |= Accepts::DICT;
                self.convert(inner, nested)
            }
            ("Output" | "Awaitable" | "Annotated" | "Final", [inner, ..]) => self.convert(inner, nested),
            ("Required" | "NotRequired", [inner]) => {
                self.key_required = Some(name == "Required");
                self.convert(inner, nested)
            }
            ("Sequence" | "List" | "list", [element]) => Type::list(self.convert(element, true)),
            ("Mapping" | "Dict" | "dict", [key, value]) => {
                let has_string_keys = self.convert(key, true) == Type::Primitive(Primitive::String);
                has_string_keys.then(|| Type::map(self.convert(value, true)))?
            }
            ("Literal", values) => {
                Type::union(values.iter().map(Expr::as_literal).collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }
}

fn opaque(expr: &Expr) -> Type {
    Type::Opaque(expr.to_string().replace("_builtins.", "").replace("builtins.", "").into())
}
