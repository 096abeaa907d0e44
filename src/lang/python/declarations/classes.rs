//! Takes a class, and gives its bases, fields, properties, methods, and the attributes that its methods set.

use super::annotation::Annotations;
use super::enums;
use super::functions::{deprecation_of, literal_text};
use super::reader::{Reader, by_name, deprecation, prose};
use super::stability::stability;
use crate::lang::python::imports::flatten;
use crate::lang::python::syntax::{Class, Expr, Function, Simple, Stmt, decorator, docstring};
use crate::model::{
    self, Docs, Heritage, Interface, Item, Member, Name, Primitive, Side, Symbol, Traits, Type, join,
};

/// What every object has, or only the interpreter calls.
const OF_EVERY_OBJECT: [&str; 27] = [
    "class_getitem",
    "copy",
    "deepcopy",
    "del",
    "delattr",
    "dir",
    "eq",
    "format",
    "getattr",
    "getattribute",
    "getnewargs",
    "getstate",
    "hash",
    "init_subclass",
    "instancecheck",
    "ne",
    "post_init",
    "attrs_post_init",
    "reduce",
    "reduce_ex",
    "repr",
    "set_name",
    "setattr",
    "setstate",
    "sizeof",
    "str",
    "subclasshook",
];
const RECORD_DECORATORS: [&str; 6] = ["dataclass", "define", "frozen", "mutable", "s", "attrs"];
const FIELD_FUNCTIONS: [&str; 5] = ["field", "Field", "FieldInfo", "ib", "attrib"];

fn is_public_method(name: &str) -> bool {
    match name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")) {
        Some(special) => !OF_EVERY_OBJECT.contains(&special) && !special.contains("pydantic"),
        None => !name.starts_with('_'),
    }
}

impl Reader {
    /// Declares a class and those within it. `name` has the names of the classes around it.
    pub fn class(&mut self, class: &Class, name: &str) {
        let (item, side) = match enums::read(class) {
            Some(declared) => (Item::Enum(declared), Side::Enum),
            None => {
                for inner in flatten(&class.body).iter().filter_map(|statement| statement.as_class()) {
                    self.class(inner, &join(name, &inner.name));
                    self.api.hidden.extend(inner.name.starts_with('_').then(|| join(name, &inner.name)));
                }
                (self.class_item(class, name), Side::Output)
            }
        };
        self.api.declare(Symbol {
            deprecated: deprecation(&class.decorators),
            docs: prose(docstring(&class.body)),
            stability: stability(&class.decorators, docstring(&class.body)),
            ..self.symbol(name, item, side, class.line)
        });
    }

    pub fn class_item(&self, class: &Class, name: &str) -> Item {
        let body = flatten(&class.body);
        let nested = body.iter().filter_map(|statement| statement.as_class());
        let mut types = self.annotations();
        let type_parameters = types.introduce(&class.type_parameters, false).into();
        let has_base = |wanted: &str| class.bases.iter().any(|base| types.head(base) == wanted);
        let (is_dict, is_tuple) = (has_base("typing.TypedDict"), has_base("typing.NamedTuple"));
        let is_interface = is_dict || has_base("typing.Protocol");
        let record = RECORD_DECORATORS.iter().find_map(|name| decorator(&class.decorators, name));
        let bases = types.all(&class.bases).into();
        types
            .local
            .extend(nested.map(|inner| (inner.name.clone(), Type::Named(join(name, &inner.name).into()))));

        let option = |name| {
            record.and_then(Expr::as_call).and_then(|call| call.keyword(name)) == Some(&Expr::Bool(true))
        };
        let mut fields = Fields {
            types: &types,
            is_dict,
            total: class.total,
            by_position: (record.is_some() || is_tuple) && !option("kw_only"),
            positional: Vec::new(),
        };
        let methods = by_name(body.iter().copied());
        let mut members = Vec::new();
        methods.iter().flatten().for_each(|method| set_attributes(&method.body, &types, &mut members));
        for (index, statement) in body.iter().enumerate() {
            if let Stmt::Simple { line, simple } = statement
                && let Some(member) = fields.read(simple, *line)
            {
                let docs = if let Some(Stmt::Docstring(text)) = body.get(index + 1) {
                    Docs::new(text)
                } else {
                    Docs::default()
                };
                let is_frozen =
                    option("frozen") || record.is_some_and(|record| record.last_name() == "frozen");
                let traits = member.traits | if is_frozen { Traits::READ_ONLY } else { Traits::empty() };
                members.push(Member { docs, traits, ..member });
            }
        }
        let has_initialiser = methods.iter().any(|definitions| definitions[0].name == "__init__");
        let methods =
            methods.iter().filter(|definitions| !(has_initialiser && definitions[0].name == "__new__"));
        members.extend(methods.filter_map(|definitions| method(definitions, &types)));
        let (heritage, is_record) =
            (Heritage { type_parameters, bases }, is_dict || is_tuple || record.is_some());
        match is_interface {
            true => Item::Interface(Interface { members, heritage, is_record, owner: None }),
            false => Item::Class(model::Class {
                members,
                heritage,
                is_abstract: false,
                has_private_members: false,
                record: is_record.then_some(fields.positional),
            }),
        }
    }
}

/// Reads what is assigned or annotated in the body of a class.
pub(super) struct Fields<'a> {
    pub types: &'a Annotations<'a>,
    pub is_dict: bool,
    pub total: bool,
    pub by_position: bool,
    pub positional: Vec<Name>,
}

impl Fields<'_> {
    fn read(&mut self, statement: &Simple, line: u32) -> Option<Member> {
        let Simple::Assign { target: Expr::Path(name), annotation, value } = statement else { return None };
        if annotation.as_ref().is_some_and(|annotation| annotation.last_name() == "KW_ONLY") {
            self.by_position = false;
        }
        let is_operator = annotation.is_none()
            && name.starts_with("__")
            && is_public_method(name)
            && matches!(value, Some(Expr::Path(_)));
        (self.is_dict || is_operator || !name.starts_with('_') && !name.contains('.'))
            .then(|| self.field(name, annotation.as_deref(), value.as_ref(), line))
    }

    pub fn field(
        &mut self,
        name: &str,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
        line: u32,
    ) -> Member {
        let wrappers = self.types.wrappers(annotation);
        let is_wrapped = |wanted: &str| wrappers.iter().any(|wrapper| wrapper == wanted);
        // pydantic also takes a field's settings from `Annotated`.
        let annotated = if let Some(Expr::Subscript(_, parts)) = annotation.filter(|_| value.is_none()) {
            &parts[..]
        } else {
            &[]
        };
        let call = value
            .into_iter()
            .chain(annotated)
            .filter_map(Expr::as_call)
            .find(|call| FIELD_FUNCTIONS.contains(&call.name()));
        let option = |name| call.and_then(|call| call.keyword(name));
        let default = match call {
            Some(call) => {
                option("default").or(call.arguments.first()).filter(|value| value.to_string() != "...")
            }
            None => value,
        };
        let has_default = default.or(option("default_factory")).or(option("factory")).is_some();
        let is_field = (annotation.is_some() || call.is_some())
            && !is_wrapped("typing.ClassVar")
            && option("init") != Some(&Expr::Bool(false));
        if is_field && self.by_position && option("kw_only") != Some(&Expr::Bool(true)) {
            self.positional.push(name.into());
        }
        let ty = match self.types.annotation(annotation) {
            Type::Unstated => value.and_then(Expr::as_literal).map_or(Type::Unstated, Type::widened),
            ty => ty,
        };
        let mut traits = if is_field { Traits::FIELD } else { Traits::empty() };
        traits.set(Traits::READ_ONLY, is_wrapped("typing.Final") || is_wrapped("typing.ReadOnly"));
        let required = annotation
            .and_then(|annotation| self.types.key_required(annotation))
            .unwrap_or(self.total && !has_default);
        let default = default.filter(|_| is_field).and_then(literal_text).map(Into::into);
        Member { required: Some(required), traits, default, ..Member::new(name, ty, line) }
    }
}

/// What is only assigned has no stated type, though a checker would infer one.
fn set_attributes(statements: &[Stmt], types: &Annotations, members: &mut Vec<Member>) {
    for statement in statements {
        match statement {
            Stmt::Block { body, .. } => set_attributes(body, types, members),
            Stmt::Simple { line, simple } if let Simple::Assign { target, annotation, .. } = &**simple => {
                let targets = if let Expr::Sequence(targets) = target {
                    &targets[..]
                } else {
                    std::slice::from_ref(target)
                };
                let names = targets.iter().filter_map(|target| target.as_path()?.strip_prefix("self."));
                for name in names.filter(|name| !name.starts_with('_') && !name.contains('.')) {
                    if annotation.is_some() || members.iter().all(|member| member.name != name) {
                        members.push(Member {
                            required: Some(true),
                            ..Member::new(name, types.annotation(annotation.as_deref()), *line)
                        });
                    }
                }
            }
            _ => {}
        }
    }
}

fn method(definitions: &[&Function], types: &Annotations) -> Option<Member> {
    let first = definitions.first().filter(|first| is_public_method(&first.name))?;
    let is_marked = |name| definitions.iter().any(|function| function.has_decorator(name));
    let getter = definitions
        .iter()
        .find(|function| function.decorators.iter().any(|d| d.last_name().ends_with("property")));
    let mut traits = Traits::empty();
    traits.set(Traits::METHOD, getter.is_none());
    // A decorator of the package's own may stand in for `classmethod`.
    let is_of_class =
        definitions.iter().flat_map(|function| &function.decorators).any(|d| d.last_name().contains("class"));
    traits.set(Traits::STATIC, first.name != "__new__" && (is_marked("staticmethod") || is_of_class));
    traits.set(Traits::READ_ONLY, is_marked("property") && !is_marked("setter"));
    traits.set(Traits::ABSTRACT, is_marked("abstractmethod"));
    traits.set(Traits::OVERRIDE, is_marked("override"));
    let (ty, deprecated) = match getter {
        Some(getter) => (
            match types.clone().signature(getter, true).returns {
                Type::Primitive(Primitive::Void) => Type::NULL,
                ty => ty,
            },
            deprecation(&getter.decorators),
        ),
        None => (types.function(definitions, true), deprecation_of(definitions)),
    };
    let docs = definitions.iter().map(|function| function.docstring).find(|docs| !docs.is_empty());
    traits |=
        stability(definitions.iter().flat_map(|function| &function.decorators), docs.unwrap_or_default())
            .into();
    let name = if first.name == "__new__" { "__init__" } else { &first.name };
    Some(Member {
        required: Some(true),
        traits,
        deprecated,
        docs: prose(docs.unwrap_or_default()),
        ..Member::new(name, ty, first.line)
    })
}
