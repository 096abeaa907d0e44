//! Takes a class, and gives its bases, fields, properties, methods, and the attributes that its methods set.

use rustc_hash::FxHashMap;

use super::annotation::Annotations;
use super::enums;
use super::functional::made_type;
use super::functions::deprecation_of;
use super::reader::{Reader, by_name, deprecation, prose};
use super::records::{self, Fields, Maker, SETTINGS};
use super::stability::stability;
use crate::lang::python::branches::{bind_for_checkers, bound_name, flatten, not_everywhere};
use crate::lang::python::syntax::{Class, Expr, Function, RECEIVERS, Simple, Stmt, decorator, docstring};
use crate::model::{
    self, Docs, Heritage, Interface, Item, Marks, Member, Name, Operator, Primitive, Side, Symbol, Traits,
    Type, join,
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
pub(in crate::lang::python) const SLOTS: &str = "__slots__";
/// Only Python 2 or pydantic 1 calls these.
const OBSOLETE: [&str; 10] = [
    "__get_validators__",
    "__modify_schema__",
    "__cmp__",
    "__div__",
    "__getslice__",
    "__long__",
    "__metaclass__",
    "__nonzero__",
    "__rdiv__",
    "__unicode__",
];
/// These leave a method a method, or are understood.
const KNOWN_DECORATORS: [&str; 12] = [
    "abstractmethod",
    "asynccontextmanager",
    "cache",
    "classmethod",
    "contextmanager",
    "deprecated",
    "final",
    "lru_cache",
    "overload",
    "override",
    "staticmethod",
    "wraps",
];
/// How the decorators end of the methods that only a record library calls.
const HOOKS: [&str; 4] = ["validator", "serializer", "default", "converter"];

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
        let symbol = Symbol {
            deprecated: deprecation(&class.decorators),
            docs: prose(docstring(&class.body)),
            stability: stability(&class.decorators, docstring(&class.body)),
            ..self.symbol(name, item, side, class.line)
        };
        if side == Side::Enum {
            for definitions in by_name(flatten(&class.body).into_iter()) {
                let own =
                    method(&definitions, &self.annotations()).and_then(|own| enums::method(&symbol, own));
                own.into_iter().for_each(|own| self.api.declare(own));
            }
        }
        self.api.declare(symbol);
    }

    pub fn class_item<'s>(&self, class: &'s Class, name: &str) -> Item {
        let body = flatten(&class.body);
        let nested = body.iter().filter_map(|statement| statement.as_class());
        let mut types = self.annotations();
        let type_parameters = types.introduce(&class.type_parameters, false).into();
        let has_base = |wanted: &str| class.bases.iter().any(|base| types.head(base) == wanted);
        let (is_dict, is_tuple) = (has_base("typing.TypedDict"), has_base("typing.NamedTuple"));
        let is_interface = is_dict || has_base("typing.Protocol");
        let maker = Maker::of(class);
        // `class Pair(namedtuple("Pair", "a b"))` has the fields of a base that has no name.
        let made = |base: &Expr| match made_type(base, &types, name, class.line) {
            Some(Item::Class(made)) => Some(made),
            _ => None,
        };
        let tuple = class.bases.iter().find_map(made);
        let bases =
            class.bases.iter().filter(|base| made(base).is_none()).map(|base| types.convert(base)).collect();
        let of_settings = records::marks_of_settings(class, &body);
        let mut marks = marks(class, &body) | maker.map(Maker::marks).unwrap_or_default() | of_settings;
        marks.set(Marks::TUPLE, is_tuple || tuple.is_some());
        let has_fixed_fields = is_tuple || of_settings.contains(Marks::HASHED);
        let is_frozen = maker.is_some_and(Maker::is_frozen);
        let has_initialiser = body.iter().any(|statement| bound_name(statement) == Some("__init__"));
        let maker = maker.filter(|maker| maker.option("init") != Some(false) && !has_initialiser);
        marks.set(Marks::GENERATED, maker.is_some());
        let is_record = is_dict || marks.contains(Marks::TUPLE) || maker.is_some();
        let model::Class { mut members, record, .. } = tuple.unwrap_or_default();
        types
            .local
            .extend(nested.map(|inner| (inner.name.clone(), Type::Named(join(name, &inner.name).into()))));

        let by_position = is_tuple || maker.is_some_and(|maker| maker.option("kw_only") != Some(true));
        let mut fields = Fields {
            types: &types,
            total: class.is_total(),
            by_position,
            positional: record.unwrap_or_default().into(),
        };
        let methods = by_name(body.iter().copied());
        let mut other_names: Vec<_> =
            body.iter().filter_map(|it| bound_name(it)).filter(|it| it.starts_with('_')).collect();
        let mut assigned = |name: &'s str, annotation: Option<&Expr>, line, traits| {
            if name.starts_with('_') {
                other_names.push(name);
            } else if annotation.is_some() || members.iter().all(|member| member.name != name) {
                // What is only assigned has no stated type, though a checker would infer one.
                let member = Member::new(name, types.annotation(annotation), line);
                members.push(Member { required: Some(true), traits, ..member });
            }
        };
        for (receiver, traits) in RECEIVERS.into_iter().zip([Traits::ON_INSTANCES, Traits::empty()]) {
            let visit = &mut |name, annotation, line| assigned(name, annotation, line, traits);
            methods.iter().flatten().for_each(|method| for_each_attribute(&method.body, receiver, visit));
        }
        slots(&body).for_each(|name| assigned(name, None, class.line, Traits::ON_INSTANCES));
        other_names.sort_unstable();
        other_names.dedup();
        for (index, statement) in body.iter().enumerate() {
            if let Stmt::Simple { line, simple } = statement
                && let Some(mut member) = attribute(&mut fields, simple, *line, is_dict, maker)
            {
                member.docs =
                    Docs::new(if let Some(Stmt::Docstring(text)) = body.get(index + 1) { text } else { "" });
                let default = join(&member.name, "default");
                let gives_default = |method: &&Function| {
                    method.decorators.iter().any(|marked| marked.as_path() == Some(&default))
                };
                if is_frozen || (has_fixed_fields && member.traits.contains(Traits::FIELD)) {
                    member.traits |= Traits::READ_ONLY;
                }
                member.required =
                    member.required.map(|is| is && !methods.iter().flatten().any(gives_default));
                members.push(member);
            }
        }
        let methods =
            methods.iter().filter(|definitions| !(has_initialiser && definitions[0].name == "__new__"));
        let methods: Vec<_> = methods.filter_map(|definitions| method(definitions, &types)).collect();
        members.extend(second_names(&body, &methods));
        members.extend(methods);
        let conditional = not_everywhere(&class.body);
        for member in members.iter_mut().filter(|member| conditional.contains(member.name.as_str())) {
            member.traits |= Traits::CONDITIONAL;
        }
        let heritage = Heritage { type_parameters, bases, marks };
        match is_interface {
            true => Item::Interface(Interface { members, heritage, is_record, owner: None }),
            false => Item::Class(model::Class {
                members,
                heritage,
                record: is_record.then(|| fields.positional.into()),
                other_names: Some(other_names.into_iter().map(Name::from).collect()),
                ..model::Class::default()
            }),
        }
    }
}

/// What its decorators and special members say, apart from those that make it a record.
fn marks(class: &Class, body: &[&Stmt]) -> Marks {
    let is_marked = |name| decorator(&class.decorators, name).is_some();
    let binds = |name| body.iter().any(|statement| bound_name(statement) == Some(name));
    let drops_hash =
        body.iter().any(|statement| records::assignment(statement) == Some(("__hash__", &Expr::None)));
    let mut marks = Marks::empty();
    marks.set(Marks::FINAL, is_marked("final"));
    let has_metaclass = class.keyword("metaclass").is_some_and(|maker| maker.last_name() != "ABCMeta");
    marks.set(Marks::DECORATED, has_metaclass || class.decorators.len() > usize::from(is_marked("final")));
    marks.set(Marks::RUNTIME_CHECKED, is_marked("runtime_checkable"));
    marks.set(Marks::ORDERED, is_marked("total_ordering"));
    marks.set(Marks::OPEN, bind_for_checkers(&class.body, "__getattr__"));
    let has_hash = binds("__hash__") || slots(body).any(|name| name == "__hash__");
    marks.set(Marks::HASHED, has_hash && !drops_hash);
    // Python takes the hash away from a class that compares in its own way.
    marks.set(Marks::UNHASHABLE, drops_hash || binds("__eq__"));
    marks
}

fn slots<'s>(body: &[&'s Stmt]) -> impl Iterator<Item = &'s str> {
    let listed = body.iter().filter_map(|statement| records::assignment(statement));
    listed.filter(|(name, _)| *name == SLOTS).flat_map(|(_, names)| names.strings().chain(names.as_str()))
}

/// What is assigned or annotated in the body of a class, if programs can use it.
fn attribute(
    fields: &mut Fields,
    statement: &Simple,
    line: u32,
    is_key: bool,
    maker: Option<Maker>,
) -> Option<Member> {
    let Simple::Assign { target: Expr::Path(name), annotation, value } = statement else { return None };
    if annotation.as_ref().is_some_and(|annotation| annotation.last_name() == "KW_ONLY") {
        fields.by_position = false;
    }
    let is_operator = annotation.is_none()
        && name.starts_with("__")
        && is_public_method(name)
        && matches!(value, Some(Expr::Path(_)));
    let keyword = name
        .strip_prefix('_')
        .filter(|rest| rest.starts_with(char::is_alphabetic) && maker.is_some_and(Maker::is_attrs));
    let is_public = is_key || is_operator || (!name.starts_with('_') && !name.contains('.'));
    let mut member = (is_public || keyword.is_some())
        .then(|| fields.field(name, annotation.as_deref(), value.as_ref(), line))?;
    if let Some(keyword) = keyword {
        member.traits.contains(Traits::FIELD).then_some(())?;
        member.traits |= Traits::CONSTRUCTOR_ONLY | Traits::ALIASED;
        member.wire_name.get_or_insert(keyword.into());
    }
    member.traits.set(Traits::UNASSIGNED, value.is_none());
    member.traits.set(Traits::WRAPPED, annotation.is_none() && matches!(value, Some(Expr::Call(_))));
    if [SETTINGS[0], SLOTS].iter().chain(&OBSOLETE).any(|own| name == own) {
        member.traits |= Traits::INTERNAL;
    }
    Some(member)
}

/// Visits each attribute that these statements of a method assign, with its annotation and its line.
fn for_each_attribute<'s>(
    statements: &'s [Stmt],
    receiver: &str,
    visit: &mut impl FnMut(&'s str, Option<&'s Expr>, u32),
) {
    for statement in statements {
        match statement {
            Stmt::Block { body, .. } => for_each_attribute(body, receiver, visit),
            Stmt::Simple { line, simple } if let Simple::Assign { target, annotation, .. } = &**simple => {
                let targets = if let Expr::Sequence(targets) = target {
                    &targets[..]
                } else {
                    std::slice::from_ref(target)
                };
                let paths = targets.iter().filter_map(Expr::as_path);
                let names =
                    paths.filter_map(|path| path.strip_prefix(receiver)).filter(|name| !name.contains('.'));
                names.for_each(|name| visit(name, annotation.as_deref(), *line));
            }
            _ => {}
        }
    }
}

/// After `heatUp = heat_up`, a method is there twice.
fn second_names(body: &[&Stmt], methods: &[Member]) -> Vec<Member> {
    let public = methods.iter().filter(|method| !method.traits.contains(Traits::PROTECTED));
    let by_name: FxHashMap<_, _> = public.map(|method| (method.name.as_str(), method)).collect();
    let copy = |statement: &&Stmt| {
        let Stmt::Simple { line, simple } = statement else { return None };
        let Simple::Assign { target: Expr::Path(name), annotation: None, value } = &**simple else {
            return None;
        };
        let method = *by_name.get(value.as_ref()?.as_path()?)?;
        let mut traits = method.traits - Traits::ABSTRACT;
        traits.set(Traits::INTERNAL, traits.contains(Traits::INTERNAL) || OBSOLETE.contains(&name.as_str()));
        (is_public_method(name) && !name.contains('.') && !by_name.contains_key(name.as_str()))
            .then(|| Member { name: name.clone(), line: *line, traits, ..method.clone() })
    };
    body.iter().filter_map(copy).collect()
}

/// With what its setter takes, where both say.
fn property_type(getter: &Function, definitions: &[&Function], types: &Annotations) -> Type {
    let read = match types.clone().signature(getter, true).returns {
        Type::Primitive(Primitive::Void) => Type::NULL,
        ty => ty,
    };
    let setter = definitions.iter().find(|function| function.has_decorator("setter"));
    let written = setter.and_then(|setter| Some(types.clone().signature(setter, true).parameters.pop()?.ty));
    match written.filter(|written| ![&read, written].contains(&&Type::Unstated)) {
        Some(written) => Type::operation(Operator::Accessor, [read, written]),
        None => read,
    }
}

fn method(definitions: &[&Function], types: &Annotations) -> Option<Member> {
    let first =
        definitions.first().filter(|first| is_public_method(&first.name) || !first.name.starts_with("__"))?;
    let is_marked = |name| definitions.iter().any(|function| function.has_decorator(name));
    let is_private = !is_public_method(&first.name);
    // Old code has `abstractproperty` and the like.
    let is_abstract = ["abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"]
        .into_iter()
        .any(is_marked);
    if is_private && !is_abstract {
        return Some(Member {
            traits: Traits::PROTECTED | Traits::METHOD,
            ..Member::new(first.name.clone(), Type::Unstated, first.line)
        });
    }
    let decorators =
        || definitions.iter().flat_map(|function| &function.decorators).map(|marked| marked.last_name());
    let getter = definitions.iter().find(|function| {
        function
            .decorators
            .iter()
            .any(|d| d.last_name().ends_with("property") || d.last_name() == "computed_field")
    });
    let mut traits = Traits::empty();
    traits.set(Traits::METHOD, getter.is_none());
    traits.set(Traits::PROPERTY, getter.is_some());
    traits.set(Traits::PROTECTED, is_private);
    traits
        .set(Traits::WRAPPED, getter.is_none() && decorators().any(|name| !KNOWN_DECORATORS.contains(&name)));
    let is_hook = decorators().any(|name| HOOKS.iter().any(|hook| name.ends_with(hook)));
    traits.set(Traits::INTERNAL, is_hook || OBSOLETE.contains(&first.name.as_str()));
    // A decorator of the package's own may stand in for `classmethod`.
    let is_of_class =
        definitions.iter().flat_map(|function| &function.decorators).any(|d| d.last_name().contains("class"));
    traits.set(Traits::STATIC, first.name != "__new__" && (first.is_static() || is_of_class));
    traits.set(
        Traits::READ_ONLY,
        (is_marked("property") || is_marked("abstractproperty")) && !is_marked("setter"),
    );
    traits.set(Traits::ABSTRACT, is_abstract);
    traits.set(Traits::INFERRED, getter.is_some_and(|getter| getter.returns.is_none()));
    traits.set(Traits::FINAL, is_marked("final"));
    traits.set(Traits::OVERRIDE, is_marked("override"));
    let (ty, deprecated) = match getter {
        Some(getter) => (property_type(getter, definitions, types), deprecation(&getter.decorators)),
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
