//! Takes a type as the annotation reader gives it, and takes off what Pulumi wraps around it: `Input[str]` is a string
//! that may also be given as an Output.

use super::detect::{PACKAGE, Scope, pulumi_name};
use crate::lang::python::declarations;
use crate::lang::python::syntax::Expr;
use crate::model::{Accepts, Member, Name, Primitive, SharedType, Type};
use crate::pulumi::generator::as_generated;

#[derive(Clone)]
pub(super) struct Annotation {
    /// Without the `None` that makes it optional.
    pub ty: SharedType,
    pub optional: bool,
    pub accepts: Accepts,
    /// Whether it reads `Input[Optional[T]]`, where older generators wrote `Optional[Input[T]]`.
    pub is_optional_inside: bool,
}

impl Annotation {
    pub fn of(written: Type, scope: &Scope, is_generated: bool) -> Self {
        let mut unwrapper = Unwrapper { scope, is_generated, accepts: Accepts::empty() };
        let was_optional = written.has_arm(&Type::NULL);
        let (ty, optional) = unwrapper.whole(written).without(&Type::NULL);
        let accepts = unwrapper.accepts;
        let is_optional_inside = optional && !was_optional && accepts.contains(Accepts::OUTPUT);
        Self { ty: ty.into(), optional, accepts, is_optional_inside }
    }

    /// Its type where nothing else says that it is optional.
    pub fn with_none(&self) -> Type {
        Type::union([Type::clone(&self.ty)].into_iter().chain(self.optional.then_some(Type::NULL)))
    }

    pub fn into_member(self, name: &Name, line: u32, required: Option<bool>) -> Member {
        Member { required, accepts: self.accepts, ..Member::new(name.clone(), self.ty, line) }
    }
}

/// Whether a module that binds this name thereby changes how its annotations are read.
pub(super) fn is_known_word(name: &str) -> bool {
    matches!(name, PACKAGE | "Input" | "InputType" | "Output" | "Asset" | "Archive")
        || declarations::is_known_word(name)
}

/// How many times it says `Optional` outside any list or map. An `_output` function marks optional arguments with two,
/// which a type cannot hold.
pub(super) fn optionals(annotation: &Expr) -> usize {
    let of_arms =
        |arms: &[Expr]| usize::from(arms.contains(&Expr::None)) + arms.iter().map(optionals).sum::<usize>();
    match annotation {
        Expr::BitOr(arms) => of_arms(arms),
        Expr::Subscript(head, arguments) => match head.last_name() {
            "Optional" => 1 + of_arms(arguments),
            "Union" | "Input" => of_arms(arguments),
            _ => 0,
        },
        _ => 0,
    }
}

struct Unwrapper<'a> {
    scope: &'a Scope,
    is_generated: bool,
    accepts: Accepts,
}

impl Unwrapper<'_> {
    /// For the value itself. Whatever stands deeper is an element.
    fn whole(&mut self, ty: Type) -> Type {
        match ty {
            Type::Primitive(primitive) if primitive != Primitive::Unknown => ty,
            Type::Union(arms) => Type::union(arms.into_iter().map(|arm| self.whole(arm))),
            ty => match self.inside(ty, Accepts::OUTPUT) {
                Ok(inner) => self.whole(inner),
                Err(ty) => ty.rewrite(&mut |part| self.part(part)),
            },
        }
    }

    fn part(&mut self, ty: Type) -> Type {
        let is_asset = |path: &str| path.ends_with("Asset") || path.ends_with("Archive");
        match self.inside(ty, Accepts::OUTPUT_ELEMENTS) {
            Ok(inner) => inner,
            Err(Type::Named(class))
                if is_asset(&class.name)
                    && (class.name.contains('.') || self.scope.contains_key(&class.name)) =>
            {
                match pulumi_name(self.scope, &class.name).as_deref() {
                    Some("Asset") => Type::Primitive(Primitive::Asset),
                    Some("Archive") => Type::Primitive(Primitive::Archive),
                    _ => Type::Named(class),
                }
            }
            Err(ty) if self.is_generated => as_generated(ty),
            Err(ty) => ty,
        }
    }

    /// What a wrapper holds, or else the type itself as the error. `input` is what `Input` lets a program give here.
    fn inside(&mut self, ty: Type, input: Accepts) -> Result<Type, Type> {
        let Some((path, [_])) = ty.as_named() else { return Err(ty) };
        self.accepts |= match pulumi_name(self.scope, path).as_deref() {
            Some("Input") => input,
            Some("InputType") => Accepts::DICT,
            Some("Output") => Accepts::empty(),
            _ => return Err(ty),
        };
        Ok(ty.into_last_part())
    }
}
