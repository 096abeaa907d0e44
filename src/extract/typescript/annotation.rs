//! Turns a TypeScript type into a [`Type`], erasing how each generator era spelled it.

use swc_common::Spanned;
use swc_ecma_ast::{
    TsEntityName, TsKeywordTypeKind as Keyword, TsLit, TsType, TsTypeAnn, TsTypeElement, TsTypeLit,
    TsTypeOperatorOp, TsTypeRef, TsUnionOrIntersectionType as Combined,
};

use super::declarations::Declarations;
use super::imports;
use super::parser::entity_path;
use crate::extract::unit::{Target, head_and_rest};
use crate::model::{Accepts, Kind, Name, Primitive, Side, Spelling, Symbol, Type, join};

const PULUMI_PACKAGE: &str = "@pulumi/pulumi";

/// Where a type is written, and what has been learned of it so far.
struct Site<'a> {
    /// The name for an object type that is written inline here.
    name: &'a str,
    accepts: Accepts,
}

impl Declarations<'_> {
    pub fn annotation(&mut self, annotation: Option<&TsTypeAnn>, site: &str) -> (Type, Accepts) {
        annotation
            .map_or((Type::Unstated, Accepts::empty()), |annotation| self.type_at(&annotation.type_ann, site))
    }

    pub fn type_at(&mut self, ty: &TsType, site: &str) -> (Type, Accepts) {
        let mut site = Site { name: site, accepts: Accepts::empty() };
        (self.convert(ty, &mut site, false), site.accepts)
    }

    /// `Input` of `pulumi.Input`, under whatever name the Pulumi package was imported.
    pub fn pulumi_name(&self, path: &str) -> Option<Name> {
        let (head, rest) = head_and_rest(path);
        match self.unit.scope.get(head) {
            Some(Target::Absolute(full)) => {
                Some(join(full.strip_prefix(PULUMI_PACKAGE)?.trim_start_matches('.'), rest))
            }
            None if head == "pulumi" => Some(rest.into()),
            _ => None,
        }
    }

    /// `nested` is true inside a list or a map.
    fn convert(&mut self, ty: &TsType, site: &mut Site, nested: bool) -> Type {
        let converted = match ty {
            TsType::TsKeywordType(keyword) => match keyword.kind {
                Keyword::TsStringKeyword => Some(Type::Primitive(Primitive::String)),
                Keyword::TsNumberKeyword => Some(Type::Primitive(Primitive::Number)),
                Keyword::TsBooleanKeyword => Some(Type::Primitive(Primitive::Boolean)),
                Keyword::TsUndefinedKeyword | Keyword::TsVoidKeyword => Some(Type::NULL),
                Keyword::TsAnyKeyword => Some(Type::Any),
                _ => None,
            },
            TsType::TsLitType(literal) => match &literal.lit {
                TsLit::Str(text) => Some(Type::string_literal(&text.value.to_string_lossy())),
                TsLit::Number(number) => Some(Type::number_literal(number.value)),
                TsLit::Bool(value) => Some(Type::boolean_literal(value.value)),
                TsLit::BigInt(_) | TsLit::Tpl(_) => None,
            },
            TsType::TsParenthesizedType(inner) => Some(self.convert(&inner.type_ann, site, nested)),
            TsType::TsTypeOperator(operator) if operator.op == TsTypeOperatorOp::ReadOnly => {
                Some(self.convert(&operator.type_ann, site, nested))
            }
            TsType::TsArrayType(array) => Some(Type::list(self.convert(&array.elem_type, site, true))),
            TsType::TsUnionOrIntersectionType(Combined::TsUnionType(union)) => {
                Some(Type::union(union.types.iter().map(|arm| self.convert(arm, site, nested))))
            }
            TsType::TsTypeLit(object) => Some(self.object(object, site)),
            TsType::TsTypeRef(reference) => self.reference(reference, site, nested),
            // `import("./x").Y` gets a name in the file's scope, as an import would give it.
            TsType::TsImportType(import) if import.type_args.is_none() => {
                imports::re_export(ty).map(|target| {
                    let name = Name::from(self.file.text(ty.span()).replace('.', "_"));
                    self.unit.bind(&name, target, false);
                    Type::Named(name)
                })
            }
            _ => None,
        };
        converted.unwrap_or_else(|| Type::Opaque(self.file.text(ty.span()).into()))
    }

    fn reference(&mut self, reference: &TsTypeRef, site: &mut Site, nested: bool) -> Option<Type> {
        let path = entity_path(&reference.type_name);
        let arguments = reference.type_params.as_ref().map_or(&[][..], |list| &list.params);
        let is_global =
            matches!(reference.type_name, TsEntityName::Ident(_)) && !self.unit.scope.contains_key(&path);
        let global = if is_global { path.as_str() } else { "" };
        Some(match (self.pulumi_name(&path).as_deref().unwrap_or(global), arguments) {
            ("Input", [inner]) => {
                site.accepts |= if nested { Accepts::OUTPUT_ELEMENTS } else { Accepts::OUTPUT };
                let ty = self.convert(inner, site, nested);
                if ty.arms().contains(&Type::NULL) {
                    self.unit.spellings.insert(Spelling::OptionalInsideInput);
                }
                ty
            }
            ("Output" | "Promise", [inner]) => self.convert(inner, site, nested),
            ("Array" | "ReadonlyArray", [element]) => Type::list(self.convert(element, site, true)),
            ("Record", [key, value]) => {
                let has_string_keys = self.convert(key, site, true) == Type::Primitive(Primitive::String);
                has_string_keys.then(|| Type::map(self.convert(value, site, true)))?
            }
            ("asset.Asset", []) => Type::Primitive(Primitive::Asset),
            ("asset.Archive", []) => Type::Primitive(Primitive::Archive),
            (_, []) => Type::Named(path),
            _ => return None,
        })
    }

    /// An inline object becomes an anonymous symbol, so that it is compared like a named one.
    fn object(&mut self, object: &TsTypeLit, site: &mut Site) -> Type {
        if let [TsTypeElement::TsIndexSignature(index)] = &object.members[..] {
            let value = index.type_ann.as_ref().map(|value| self.convert(&value.type_ann, site, true));
            return Type::map(value.unwrap_or(Type::Any));
        }
        let mut name = Name::from(site.name);
        while self.unit.find(&name).is_some() {
            name.push('\'');
        }
        let symbol = self.symbol(&name, Kind::Interface, Side::Both, object.span);
        let members = self.members(&object.members, &name);
        self.unit.declare(Symbol { members, anonymous: true, ..symbol });
        Type::Named(name)
    }
}
