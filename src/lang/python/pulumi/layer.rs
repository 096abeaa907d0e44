//! The state of reading one of Pulumi's modules, and the members that all its kinds of class have.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::annotation::{Annotation, is_known_word};
use super::body::Body;
use crate::lang::python::declarations::{Annotations, Reader};
use crate::lang::python::syntax::{Class, Expr, Function, Parameter, Simple, Stmt, decorator, docstring};
use crate::lang::remembered::CAPACITY;
use crate::lang::sharing::of_scope;
use crate::link::file_api::Fingerprint;
use crate::model::{Docs, Member, Name, Spelling};

/// By the address of an annotation, which the `Rc` keeps from being used again, the meaning of its module, and
/// whether that is generated.
type Converted = FxHashMap<(*const Expr, Fingerprint, bool), (Rc<Expr>, Annotation)>;

thread_local! {
    static CONVERTED: RefCell<Converted> = RefCell::default();
}

pub(super) struct Layer<'r> {
    pub reader: &'r mut Reader,
    /// False if the module has a hand-written resource. Its types are then kept as they are written.
    pub is_generated: bool,
    /// Stands for all in the module that bears on how an annotation is read.
    pub meaning: Fingerprint,
    /// What `Required` or `NotRequired` says in the annotation of a key, by its address.
    keys: FxHashMap<*const Expr, (Rc<Expr>, Option<bool>)>,
}

pub(super) fn lookup<'a, T>(pairs: &'a [(Name, T)], wanted: &str) -> Option<&'a T> {
    pairs.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
}

pub(super) fn is_property(function: &Function) -> bool {
    function.has_decorator("property") || function.has_decorator("getter")
}

impl<'r> Layer<'r> {
    pub fn new(reader: &'r mut Reader, is_generated: bool) -> Self {
        let meaning = of_scope(&reader.api, is_known_word);
        Self { reader, is_generated, meaning, keys: FxHashMap::default() }
    }

    pub fn annotation(&mut self, annotation: Option<&Expr>) -> Annotation {
        // Generated code gets its enums from a star import, and one may be called `Protocol` or `Type`.
        let plain = Annotations { prefers_own_names: self.is_generated, ..self.reader.annotations() };
        let read = Annotation::of(plain.annotation(annotation), &self.reader.api.scope, self.is_generated);
        self.noted(read)
    }

    /// The skeleton gives one `Rc` for one text, and generated modules import the same, so most annotations have been
    /// read before.
    pub fn shared_annotation(&mut self, annotation: Option<&Rc<Expr>>) -> Annotation {
        let Some(shared) = annotation else { return self.annotation(None) };
        let key = (Rc::as_ptr(shared), self.meaning, self.is_generated);
        if let Some(known) = CONVERTED.with_borrow(|converted| Some(converted.get(&key)?.1.clone())) {
            return self.noted(known);
        }
        let read = self.annotation(Some(shared));
        CONVERTED.with_borrow_mut(|converted| {
            if converted.len() == CAPACITY {
                converted.clear();
            }
            converted.insert(key, (shared.clone(), read.clone()))
        });
        read
    }

    fn key_required(&mut self, annotation: &Rc<Expr>) -> Option<bool> {
        let read = || (annotation.clone(), self.reader.annotations().key_required(annotation));
        self.keys.entry(Rc::as_ptr(annotation)).or_insert_with(read).1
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
                    true => Some(self.key_required(written).unwrap_or(class.is_total())),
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
        member.wire_name = Some(match marked.as_call().and_then(|call| call.keyword("name")) {
            Some(Expr::Str(stated)) => stated.clone(),
            _ => member.name.clone(),
        });
    }
    let decorated =
        decorator(&getter.decorators, "deprecated").and_then(|marked| marked.as_call()?.first_string());
    let has_code = !getter.body.is_empty();
    let warned = || has_code.then(|| Body::of([&getter.body]).warning).flatten();
    member.deprecated = decorated.map(|text| text.trim().into()).or_else(warned);
    member.docs = Docs::new(getter.docstring);
}
