//! Takes a type as TypeScript writes it, and gives a [`Type`], so that all spellings of one type are equal.
//!
//! Names stay as they are written. Linking resolves them once all files are read.

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    TsFnOrConstructorType, TsImportType, TsKeywordTypeKind as Keyword, TsLit, TsType, TsTypeAnn,
    TsTypeElement, TsTypeLit, TsTypeOperatorOp, TsTypeParamInstantiation, TsTypeQueryExpr, TsTypeRef,
    TsUnionOrIntersectionType as Combined,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::imports;
use super::operators::operation;
use super::parser::{entity_path, is_string};
use super::reader::{Reader, TypeSite};
use super::signatures::Parameter;
use crate::link::file_api::ABSOLUTE;
use crate::model::{
    Accepts, CALL, CONSTRUCT, Field, Name, Operator, Primitive, STRING_INDEX, Traits, Type, sort_members,
};
use crate::types::{SELF, standard};

impl Reader<'_> {
    /// `model_member` is as in [`TypeSite`].
    pub fn type_at(&mut self, ty: &TsType, model_member: Option<&str>) -> (Type, Accepts) {
        let mut site = TypeSite { model_member, is_element: false, accepts: Accepts::empty() };
        (self.convert(ty, &mut site), site.accepts)
    }

    pub fn plain(&mut self, ty: &TsType) -> Type {
        self.type_at(ty, None).0
    }

    pub fn annotation(&mut self, annotation: Option<&TsTypeAnn>) -> Type {
        annotation.map_or(Type::Unstated, |annotation| self.plain(&annotation.type_ann))
    }

    /// A plain name that the file has neither imported nor declared.
    pub fn global_name<'n>(&self, path: &'n str) -> Option<&'n str> {
        (!path.contains('.') && !self.api.scope.contains_key(path)).then_some(path)
    }

    pub fn applied(&mut self, name: &str, arguments: Option<&TsTypeParamInstantiation>) -> Type {
        let arguments: Vec<_> =
            arguments.iter().flat_map(|list| &list.params).map(|argument| self.plain(argument)).collect();
        match (self.global_name(name), &arguments[..]) {
            (Some("Array"), [element]) => Type::list(element.clone()),
            (Some("Record"), [Type::Primitive(Primitive::String), value]) => Type::map(value.clone()),
            _ => Type::generic(name, arguments),
        }
    }

    /// The type of the elements of a list or map.
    fn element(&mut self, ty: &TsType, site: &mut TypeSite) -> Type {
        let outer = std::mem::replace(&mut site.is_element, true);
        let element = self.convert(ty, site);
        site.is_element = outer;
        element
    }

    pub fn convert(&mut self, ty: &TsType, site: &mut TypeSite) -> Type {
        let converted = match ty {
            TsType::TsKeywordType(keyword) => keyword_type(keyword.kind),
            TsType::TsLitType(literal) => match &literal.lit {
                TsLit::Str(text) => Some(Type::string_literal(&text.value.to_string_lossy())),
                TsLit::Number(number) => Some(Type::number_literal(number.value)),
                TsLit::Bool(value) => Some(Type::boolean_literal(value.value)),
                TsLit::Tpl(template) if let [text] = &template.quasis[..] => {
                    Some(Type::string_literal(&text.raw))
                }
                TsLit::BigInt(_) | TsLit::Tpl(_) => None,
            },
            TsType::TsParenthesizedType(inner) => Some(self.convert(&inner.type_ann, site)),
            TsType::TsTypeOperator(operator) if operator.op != TsTypeOperatorOp::KeyOf => {
                Some(match self.convert(&operator.type_ann, site) {
                    Type::List(element) => {
                        Type::generic(format!("{ABSOLUTE}{}", standard::READONLY_ARRAY), [*element])
                    }
                    other => other,
                })
            }
            TsType::TsArrayType(array) => Some(Type::list(self.element(&array.elem_type, site))),
            TsType::TsUnionOrIntersectionType(Combined::TsUnionType(union)) => {
                Some(Type::union(union.types.iter().map(|arm| self.convert(arm, site))))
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
            TsType::TsTypePredicate(guard) if self.is_early => {
                Some(Type::Primitive(if guard.asserts { Primitive::Void } else { Primitive::Boolean }))
            }
            TsType::TsThisType(_) => Some(Type::Opaque(SELF.into())),
            TsType::TsTypeLit(object) => Some(self.object(object, site)),
            TsType::TsTypeRef(reference) => Some(self.reference(reference, site)),
            TsType::TsImportType(import) => {
                let name = self.imported_name(import);
                Some(self.applied(&name, import.type_args.as_deref()))
            }
            TsType::TsTypeQuery(query) if query.type_args.is_none() => {
                let name = match &query.expr_name {
                    TsTypeQueryExpr::TsEntityName(name) => entity_path(name),
                    TsTypeQueryExpr::Import(import) => self.imported_name(import),
                };
                Some(Type::operation(Operator::TypeOf, [Type::Named(name.into())]))
            }
            _ => None,
        };
        converted.unwrap_or_else(|| self.compound(ty))
    }

    /// An operation, or else the text of the type with a slot for each type directly inside it.
    fn compound(&mut self, ty: &TsType) -> Type {
        struct Slots<'d, 'a>(&'d mut Reader<'a>, Vec<(Span, Type)>);
        impl Visit for Slots<'_, '_> {
            fn visit_ts_type(&mut self, inner: &TsType) {
                self.1.push((inner.span(), self.0.plain(inner)));
            }
        }
        let mut slots = Slots(self, Vec::new());
        ty.visit_children_with(&mut slots);
        slots.1.sort_by_key(|(span, _)| span.lo);
        let (spans, slots): (Vec<_>, Vec<_>) = slots.1.into_iter().unzip();
        operation(ty, slots).unwrap_or_else(|slots| {
            Type::applied(Type::Opaque(self.file.text(ty.span(), &spans).into()), slots)
        })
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

    fn reference(&mut self, reference: &TsTypeRef, site: &mut TypeSite) -> Type {
        let path = entity_path(&reference.type_name);
        if let Some(variable) = self.variables.iter().rfind(|variable| variable.name == path) {
            return Type::Variable(variable.clone().into());
        }
        let arguments = reference.type_params.as_ref().map_or(&[][..], |list| &list.params);
        if let Some(ty) = self.layer.reference(self, &path, arguments, site) {
            return ty;
        }
        // The elements of these belong to the same member, as do those of `T[]`.
        match (self.global_name(&path), arguments) {
            (Some("Array"), [element]) => Type::list(self.element(element, site)),
            (Some("Record"), [key, value]) if is_string(key) => Type::map(self.element(value, site)),
            _ => self.applied(&path, reference.type_params.as_deref()),
        }
    }

    fn object(&mut self, object: &TsTypeLit, site: &mut TypeSite) -> Type {
        if let [TsTypeElement::TsIndexSignature(index)] = &object.members[..]
            && self.index_name(index) == STRING_INDEX
        {
            return Type::map(
                index.type_ann.as_ref().map_or(Type::Any, |value| self.element(&value.type_ann, site)),
            );
        }
        if let Some(ty) = site.model_member.and_then(|path| self.layer.model_object(self, path, object)) {
            return ty;
        }
        let mut members = self.members(&object.members, None);
        sort_members(&mut members);
        match &members[..] {
            [only] if only.name == CALL => Type::clone(&only.ty),
            _ => Type::Object(members.into_iter().map(Field::from).collect()),
        }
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
