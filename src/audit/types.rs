//! Takes the types of one property in two languages, and says whether they agree, as far as each language can say it.

use crate::model::{Kind, Primitive, Side, Surface, Symbol, Type};

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Agreement {
    Same,
    /// With what the note calls it.
    ByDesign(&'static str),
    Different,
}

const VAGUER_UNION: Agreement = Agreement::ByDesign("unions that one SDK states more vaguely");
const CONSTANT: Agreement = Agreement::ByDesign("constants that one SDK types as their primitive");
const CONFIG: Agreement = Agreement::ByDesign("config lists and objects that Python reads as strings");
const STRING: Type = Type::Primitive(Primitive::String);

#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    pub surface: &'a Surface,
    pub ty: &'a Type,
}

impl<'a> Typed<'a> {
    fn with(self, ty: &'a Type) -> Self {
        Self { ty, ..self }
    }

    fn symbol(self) -> Option<&'a Symbol> {
        if let Type::Named(reference) = self.ty {
            self.surface.referent(reference).map(|symbol| self.surface.unaliased(symbol))
        } else {
            None
        }
    }

    fn arms(self) -> impl Iterator<Item = Self> + Clone {
        self.ty.arms().iter().map(move |arm| self.with(arm))
    }

    /// An arm beside `string` that an SDK may fold into it: an enum, a literal, or a resource given by its id.
    fn is_special_string(self) -> bool {
        matches!(self.ty, Type::Literal(..))
            || self
                .symbol()
                .is_some_and(|symbol| matches!(symbol.kind(), Kind::Enum | Kind::Resource | Kind::Alias))
    }
}

pub(super) fn agreement(a: Typed, b: Typed, side: Side, kind: Kind) -> Agreement {
    let is_text = |typed: Typed| typed.surface.rules.pulumi.config_is_text && *typed.ty == STRING;
    match compare(a, b, side) {
        Agreement::Different if kind == Kind::Config && (is_text(a) || is_text(b)) => CONFIG,
        found => found,
    }
}

fn compare(a: Typed, b: Typed, side: Side) -> Agreement {
    if !matches!(a.ty, Type::Union(_)) && !matches!(b.ty, Type::Union(_)) {
        return arm(a, b, side);
    }
    let covered = |from: Typed, to: Typed| {
        let each = from.arms().map(|own| match to.arms().map(|other| arm(own, other, side)).min() {
            Some(Agreement::Different) if to.ty.arms().contains(&STRING) && own.is_special_string() => {
                VAGUER_UNION
            }
            best => best.unwrap_or(Agreement::Different),
        });
        each.max().unwrap_or(Agreement::Same)
    };
    // For an output, generators write a union as `any`, or as one of its arms.
    let stands_for = |single: Typed, union: Typed| {
        !matches!(single.ty, Type::Union(_))
            && (*single.ty == Type::Any
                || (side == Side::Output && covered(single, union) != Agreement::Different))
    };
    match covered(a, b).max(covered(b, a)) {
        Agreement::Different if stands_for(a, b) || stands_for(b, a) => VAGUER_UNION,
        found => found,
    }
}

fn arm(a: Typed, b: Typed, side: Side) -> Agreement {
    use Type::{List, Literal, Map, Named, Unstated};
    let same_if = |same| if same { Agreement::Same } else { Agreement::Different };
    let is_enum = |typed: Typed| typed.symbol().map(|symbol| symbol.kind() == Kind::Enum);
    // A lone file does not show what its names stand for, and the oldest SDKs write `dict` for anything.
    let is_unknown = |typed: Typed| match typed.ty {
        Named(_) => typed.surface.is_partial && typed.symbol().is_none(),
        Map(value) => **value == Unstated,
        _ => false,
    };
    match (a.ty, b.ty) {
        (Unstated, _) | (_, Unstated) => Agreement::Same,
        (List(x), List(y)) | (Map(x), Map(y)) => compare(a.with(x), b.with(y), side),
        (List(_), _) | (_, List(_)) => Agreement::Different,
        _ if is_unknown(a) || is_unknown(b) => Agreement::Same,
        (Named(_), Named(_)) => same_if(is_enum(a).zip(is_enum(b)).is_none_or(|(a, b)| a == b)),
        (Type::Primitive(x), Type::Primitive(y)) => same_if(is_one_primitive(*x, *y, a, b)),
        (Literal(x, _), Type::Primitive(y)) | (Type::Primitive(x), Literal(y, _))
            if is_one_primitive(*x, *y, a, b) =>
        {
            CONSTANT
        }
        (x, y) => same_if(x == y),
    }
}

fn is_one_primitive(x: Primitive, y: Primitive, a: Typed, b: Typed) -> bool {
    use Primitive::{Archive, Asset, Integer, Number};
    let has_one_number_type = [a, b].iter().any(|typed| !typed.surface.rules.pulumi.has_integers);
    match (x, y) {
        (Integer, Number) | (Number, Integer) => has_one_number_type,
        // A schema's asset is an asset or an archive in every SDK.
        (Asset, Archive) | (Archive, Asset) => [a, b]
            .iter()
            .any(|typed| typed.surface.rules.pulumi.is_schema && *typed.ty == Type::Primitive(Asset)),
        _ => x == y,
    }
}
