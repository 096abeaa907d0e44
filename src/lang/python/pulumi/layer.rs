//! The state of reading one of Pulumi's modules, and the members that all its kinds of class have.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::annotation::Annotation;
use super::body::Body;
use crate::lang::python::declarations::{Annotations, Reader};
use crate::lang::python::syntax::{Class, Expr, Function, Parameter, Simple, Stmt, decorator, docstring};
use crate::model::{Docs, Member, Name, Spelling};

pub(super) struct Layer<'r> {
    pub reader: &'r mut Reader,
    /// False if the module has a hand-written resource. Its types are then kept as they are written.
    pub is_generated: bool,
    /// By their addresses, which the `Rc` keeps from being used again.
    converted: FxHashMap<*const Expr, (Rc<Expr>, Annotation)>,
    /// What `Required` or `NotRequired` says in those of `converted` that stand on a key.
    keys: FxHashMap<*const Expr, Option<bool>>,
}

pub(super) fn lookup<'a, T>(pairs: &'a [(Name, T)], wanted: &str) -> Option<&'a T> {
    pairs.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
}

pub(super) fn is_property(function: &Function) -> bool {
    function.has_decorator("property") || function.has_decorator("getter")
}

impl<'r> Layer<'r> {
    pub fn new(reader: &'r mut Reader, is_generated: bool) -> Self {
        Self { reader, is_generated, converted: FxHashMap::default(), keys: FxHashMap::default() }
    }

    pub fn annotation(&mut self, annotation: Option<&Expr>) -> Annotation {
        // Generated code gets its enums from a star import, and one may be called `Protocol` or `Type`.
        let plain = Annotations { prefers_own_names: self.is_generated, ..self.reader.annotations() };
        let read = Annotation::of(plain.annotation(annotation), &self.reader.api.scope, self.is_generated);
        self.noted(read)
    }

    /// The skeleton gives one `Rc` for one text, so most annotations of a file have been read before.
    pub fn shared_annotation(&mut self, annotation: Option<&Rc<Expr>>) -> Annotation {
        let Some(shared) = annotation else { return self.annotation(None) };
        if let Some((_, known)) = self.converted.get(&Rc::as_ptr(shared)) {
            return self.noted(known.clone());
        }
        let read = self.annotation(Some(shared));
        self.converted.insert(Rc::as_ptr(shared), (shared.clone(), read.clone()));
        read
    }

    fn key_required(&mut self, annotation: &Rc<Expr>) -> Option<bool> {
        *self
            .keys
            .entry(Rc::as_ptr(annotation))
            .or_insert_with(|| self.reader.annotations().key_required(annotation))
    }

    fn noted(&mut self, annotation: Annotation) -> Annotation {
        self.reader
            .api
            .spellings
            .extend(annotation.is_optional_inside.then_some(Spelling::OptionalInsideInput));
        annotation
    }

    pub fn parameter(&mut self, parameter: &Parameter, required: Option<bool>) -> Member {
        self.shared_annotation(parameter.annotation.as_ref()).into_member(
            &parameter.name,
            parameter.line,
            required,
        )
    }

    /// The properties and annotated attributes of a class.
    pub fn outputs(&mut self, class: &Class) -> Vec<Member> {
        let mut members = self.attributes(class);
        for getter in class.functions().filter(|function| is_property(function)) {
            if !getter.name.starts_with('_') || getter.has_decorator("getter") {
                members.push(self.property(getter));
            }
        }
        members
    }

    pub fn property(&mut self, getter: &Function) -> Member {
        let annotation = self.shared_annotation(getter.returns.as_ref());
        let required = getter.returns.is_some().then_some(!annotation.optional);
        let mut member = annotation.into_member(&getter.name, getter.line, required);
        describe_from_getter(&mut member, getter);
        member
    }

    pub fn attributes(&mut self, class: &Class) -> Vec<Member> {
        let is_dict = class.has_base(|base| base == "TypedDict");
        let mut members = Vec::with_capacity(class.body.len());
        for (index, statement) in class.body.iter().enumerate() {
            if let Stmt::Simple { line, simple } = statement
                && let Simple::Assign { target: Expr::Path(name), annotation: Some(written), .. } = &**simple
                && (is_dict || !name.starts_with('_'))
            {
                let annotation = self.shared_annotation(Some(written));
                // The oldest SDKs annotate their outputs, but never as optional.
                let required = match is_dict {
                    true => Some(self.key_required(written).unwrap_or(class.total)),
                    false => annotation.optional.then_some(false),
                };
                let mut member = annotation.into_member(name, *line, required);
                if !(is_dict && class.name.ends_with("Dict")) {
                    member.docs = Docs::new(docstring(&class.body[index + 1..]));
                }
                members.push(member);
            }
        }
        members
    }
}

pub(super) fn describe_from_getter(member: &mut Member, getter: &Function) {
    if let Some(marked) = decorator(&getter.decorators, "getter") {
        let stated = marked.as_call().and_then(|call| call.keyword("name")?.as_str());
        member.wire_name = Some(stated.unwrap_or(&getter.name).into());
    }
    let decorated =
        decorator(&getter.decorators, "deprecated").and_then(|marked| marked.as_call()?.first_string());
    let has_code = !getter.body.is_empty();
    let warned = || has_code.then(|| Body::of([&getter.body]).warning).flatten();
    member.deprecated = decorated.map(|text| text.trim().into()).or_else(warned);
    member.docs = Docs::new(getter.docstring);
}
