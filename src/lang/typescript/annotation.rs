//! Turns a TypeScript type into a [`Type`], so that all spellings of one type are equal.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    TsEntityName, TsFnOrConstructorType, TsImportType, TsKeywordTypeKind as Keyword, TsLit, TsType,
    TsTypeAnn, TsTypeElement, TsTypeLit, TsTypeOperatorOp, TsTypeParamInstantiation, TsTypeQueryExpr,
    TsTypeRef, TsUnionOrIntersectionType as Combined,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::declarations::Declarations;
use super::imports;
use super::parser::entity_path;
use super::signatures::Parameter;
use crate::link::file_api::{ABSOLUTE, Target};
use crate::model::{
    Accepts, CALL, CONSTRUCT, Field, Interface, Item, Name, Primitive, STRING_INDEX, Side, Spelling, Symbol,
    Traits, Type, Visibility, head_and_rest, join, sort_members,
};
use crate::types::{SELF, TYPE_OF, standard};

const PULUMI_PACKAGE: &str = "@pulumi/pulumi";

/// Where a type is written, and what has been learned of it so far.
struct Site<'a> {
    /// In a property of generated code, the name for an object type that is written inline. There, `Input`
    /// and `Output` are erased.
    generated: Option<&'a str>,
    accepts: Accepts,
}

impl Declarations<'_> {
    /// `generated` is as in `Site`.
    pub fn type_at(&mut self, ty: &TsType, generated: Option<&str>) -> (Type, Accepts) {
        let mut site = Site { generated, accepts: Accepts::empty() };
        (self.convert(ty, &mut site, false), site.accepts)
    }

    pub fn plain(&mut self, ty: &TsType) -> Type {
        self.type_at(ty, None).0
    }

    pub fn annotation(&mut self, annotation: Option<&TsTypeAnn>) -> Type {
        annotation.map_or(Type::Unstated, |annotation| self.plain(&annotation.type_ann))
    }

    pub fn applied(&mut self, name: &str, arguments: Option<&TsTypeParamInstantiation>) -> Type {
        let arguments: Vec<_> =
            arguments.iter().flat_map(|list| &list.params).map(|argument| self.plain(argument)).collect();
        let is_global = !name.contains('.') && !self.api.scope.contains_key(name);
        match (if is_global { name } else { "" }, &arguments[..]) {
            ("Array", [element]) => Type::list(element.clone()),
            ("Record", [Type::Primitive(Primitive::String), value]) => Type::map(value.clone()),
            _ => Type::generic(name, arguments),
        }
    }

    /// `Input` of `pulumi.Input`, under whatever name the Pulumi package was imported.
    pub fn pulumi_name(&self, path: &str) -> Option<Name> {
        let (head, rest) = head_and_rest(path);
        match self.api.scope.get(head) {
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
            TsType::TsKeywordType(keyword) => keyword_type(keyword.kind),
            TsType::TsLitType(literal) => match &literal.lit {
                TsLit::Str(text) => Some(Type::string_literal(&text.value.to_string_lossy())),
                TsLit::Number(number) => Some(Type::number_literal(number.value)),
                TsLit::Bool(value) => Some(Type::boolean_literal(value.value)),
                TsLit::BigInt(_) | TsLit::Tpl(_) => None,
            },
            TsType::TsParenthesizedType(inner) => Some(self.convert(&inner.type_ann, site, nested)),
            TsType::TsTypeOperator(operator) if operator.op != TsTypeOperatorOp::KeyOf => {
                Some(match self.convert(&operator.type_ann, site, nested) {
                    Type::List(element) => {
                        Type::generic(format!("{ABSOLUTE}{}", standard::READONLY_ARRAY), [*element])
                    }
                    other => other,
                })
            }
            TsType::TsArrayType(array) => Some(Type::list(self.convert(&array.elem_type, site, true))),
            TsType::TsTupleType(tuple)
                if tuple.elem_types.iter().all(|e| {
                    !matches!(*e.ty, TsType::TsRestType(_) | TsType::TsOptionalType(_))
                        && e.label
                            .as_ref()
                            .is_none_or(|label| label.as_ident().is_some_and(|name| !name.optional))
                }) =>
            {
                Some(Type::Tuple(tuple.elem_types.iter().map(|element| self.plain(&element.ty)).collect()))
            }
            TsType::TsUnionOrIntersectionType(Combined::TsUnionType(union)) => {
                Some(Type::union(union.types.iter().map(|arm| self.convert(arm, site, nested))))
            }
            TsType::TsUnionOrIntersectionType(Combined::TsIntersectionType(all)) => {
                Some(Type::intersection(all.types.iter().map(|part| self.plain(part))))
            }
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(f)) => Some(self.function_type(
                f.type_params.as_deref(),
                &Parameter::all(&f.params),
                Some(&f.type_ann),
            )),
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsConstructorType(f)) => {
                let ty = self.function_type(
                    f.type_params.as_deref(),
                    &Parameter::all(&f.params),
                    Some(&f.type_ann),
                );
                Some(Type::Object(
                    [Field { name: CONSTRUCT.into(), ty, required: true, traits: Traits::METHOD }].into(),
                ))
            }
            TsType::TsTypePredicate(predicate) => {
                Some(Type::Primitive(if predicate.asserts { Primitive::Void } else { Primitive::Boolean }))
            }
            TsType::TsThisType(_) => Some(Type::Opaque(SELF.into())),
            TsType::TsTypeLit(object) => Some(self.object(object, site)),
            TsType::TsTypeRef(reference) => Some(self.reference(reference, site, nested)),
            TsType::TsImportType(import) => {
                let name = self.imported_name(import);
                Some(self.applied(&name, import.type_args.as_deref()))
            }
            TsType::TsTypeQuery(query) if query.type_args.is_none() => {
                let name = match &query.expr_name {
                    TsTypeQueryExpr::TsEntityName(name) => entity_path(name),
                    TsTypeQueryExpr::Import(import) => self.imported_name(import),
                };
                Some(Type::applied(Type::Opaque(TYPE_OF.into()), [Type::Named(name.into())]))
            }
            _ => None,
        };
        converted.unwrap_or_else(|| self.opaque(ty))
    }

    /// The text of a type that is not modelled, with a slot for each type directly inside it.
    fn opaque(&mut self, ty: &TsType) -> Type {
        struct Slots<'d, 'a>(&'d mut Declarations<'a>, Vec<(Span, Type)>);
        impl Visit for Slots<'_, '_> {
            fn visit_ts_type(&mut self, inner: &TsType) {
                self.1.push((inner.span(), self.0.plain(inner)));
            }
        }
        let mut slots = Slots(self, Vec::new());
        ty.visit_children_with(&mut slots);
        slots.1.sort_by_key(|(span, _)| span.lo);
        let (spans, slots): (Vec<_>, Vec<_>) = slots.1.into_iter().unzip();
        Type::applied(Type::Opaque(self.file.text(ty.span(), &spans).into()), slots)
    }

    /// `import("./x").Y` gets a name in the file's scope, as an import would give it.
    fn imported_name(&mut self, import: &TsImportType) -> Name {
        let qualifier = import.qualifier.as_ref().map(entity_path).unwrap_or_default();
        let name = Name::from(
            format!("import({}){qualifier}", import.arg.value.to_string_lossy()).replace('.', ":"),
        );
        self.api.bind(&name, imports::imported(&import.arg, &qualifier), false);
        name
    }

    fn reference(&mut self, reference: &TsTypeRef, site: &mut Site, nested: bool) -> Type {
        let path = entity_path(&reference.type_name);
        if let Some(variable) = self.variables.iter().rfind(|variable| variable.name == path) {
            return Type::Variable(variable.clone().into());
        }
        let arguments = reference.type_params.as_ref().map_or(&[][..], |list| &list.params);
        let is_global =
            matches!(reference.type_name, TsEntityName::Ident(_)) && !self.api.scope.contains_key(&path);
        let global = if is_global { path.as_str() } else { "" };
        match (self.pulumi_name(&path).as_deref().unwrap_or(global), arguments) {
            ("asset.Asset", []) => Type::Primitive(Primitive::Asset),
            ("asset.Archive", []) => Type::Primitive(Primitive::Archive),
            _ if site.generated.is_none() => self.applied(&path, reference.type_params.as_deref()),
            ("Input", [inner]) => {
                site.accepts |= if nested { Accepts::OUTPUT_ELEMENTS } else { Accepts::OUTPUT };
                let ty = self.convert(inner, site, nested);
                if ty.arms().contains(&Type::UNDEFINED) {
                    self.api.spellings.insert(Spelling::OptionalInsideInput);
                }
                ty
            }
            ("Output", [inner]) => self.convert(inner, site, nested),
            ("Array", [element]) => Type::list(self.convert(element, site, true)),
            ("Record", [key, value]) if self.plain(key) == Type::Primitive(Primitive::String) => {
                Type::map(self.convert(value, site, true))
            }
            _ => self.applied(&path, reference.type_params.as_deref()),
        }
    }

    /// In generated code an inline object becomes an anonymous symbol, so that it is compared like a named one.
    fn object(&mut self, object: &TsTypeLit, site: &mut Site) -> Type {
        if let [TsTypeElement::TsIndexSignature(index)] = &object.members[..]
            && self.index_name(index) == STRING_INDEX
        {
            return Type::map(
                index.type_ann.as_ref().map_or(Type::Any, |value| self.convert(&value.type_ann, site, true)),
            );
        }
        let Some(mut name) = site.generated.filter(|_| self.variables.is_empty()).map(Name::from) else {
            let mut members = self.members(&object.members, None);
            sort_members(&mut members);
            return match &members[..] {
                [only] if only.name == CALL => Type::clone(&only.ty),
                _ => Type::Object(members.into_iter().map(Field::from).collect()),
            };
        };
        while self.api.find(&name).is_some() {
            name.push('\'');
        }
        let item = Item::Interface(Interface {
            members: self.members(&object.members, Some(&name)),
            ..Interface::default()
        });
        self.api.declare(Symbol {
            visibility: Visibility::Private,
            ..self.symbol(&name, item, Side::Both, object.span)
        });
        Type::Named(name.into())
    }
}

fn keyword_type(keyword: Keyword) -> Option<Type> {
    Some(Type::Primitive(match keyword {
        Keyword::TsAnyKeyword => return Some(Type::Any),
        Keyword::TsIntrinsicKeyword => return None,
        Keyword::TsStringKeyword => Primitive::String,
        Keyword::TsNumberKeyword => Primitive::Number,
        Keyword::TsBooleanKeyword => Primitive::Boolean,
        Keyword::TsUndefinedKeyword => Primitive::Undefined,
        Keyword::TsVoidKeyword => Primitive::Void,
        Keyword::TsNullKeyword => Primitive::Null,
        Keyword::TsBigIntKeyword => Primitive::BigInt,
        Keyword::TsSymbolKeyword => Primitive::Symbol,
        Keyword::TsObjectKeyword => Primitive::Object,
        Keyword::TsNeverKeyword => Primitive::Never,
        Keyword::TsUnknownKeyword => Primitive::Unknown,
    }))
}
