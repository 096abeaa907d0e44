//! Reads a module's classes: nested input and output types, dict twins, enums and config.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::annotation::{self, Annotation};
use super::body::Body;
use super::imports::{self, CONFIG_CLASS};
use super::ordinary;
use super::syntax::{Class, Expr, Function, Parameter, Simple, Stmt, decorator, docstring};
use crate::lang::limiter;
use crate::link::file_api::FileApi;
use crate::model::{
    Docs, Enum, Item, Kind, Location, Member, Name, PulumiRole, Side, Spelling, Symbol, Twin, TwinForm, Type,
    join,
};

const CONFIG: &str = "config";

/// Builds one file's file. Resources and functions are read in modules of their own.
pub(super) struct Declarations {
    pub file: Arc<str>,
    pub api: FileApi,
    /// Whether the file may hold generated code.
    pub is_pulumi: bool,
    /// By their addresses, which the `Rc` keeps from being used again.
    pub converted: FxHashMap<*const Expr, (Rc<Expr>, Annotation, BTreeSet<Spelling>)>,
}

pub(super) fn lookup<'a, T>(pairs: &'a [(Name, T)], wanted: &str) -> Option<&'a T> {
    pairs.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
}

/// The docs of a class or function, without its list of parameters.
pub(super) fn prose(docstring: &str) -> Docs {
    Docs::new(&docstring[..memchr::memmem::find(docstring.as_bytes(), b":param ").unwrap_or(docstring.len())])
}

pub(super) fn is_property(function: &Function) -> bool {
    function.has_decorator("property") || function.has_decorator("getter")
}

impl Declarations {
    pub fn symbol(&self, name: &str, item: Item, side: Side, line: u32) -> Symbol {
        Symbol { states_defaults: true, ..Symbol::new(name, item, side, self.location(line)) }
    }

    pub fn location(&self, line: u32) -> Location {
        Location { file: self.file.clone(), line }
    }

    pub fn annotation(&mut self, annotation: Option<&Expr>) -> Annotation {
        annotation::read(annotation, &self.api.scope, &mut self.api.spellings)
    }

    /// The skeleton gives one `Rc` for one text, so most annotations of a file have been converted before.
    pub fn shared_annotation(&mut self, annotation: Option<&Rc<Expr>>) -> Annotation {
        let Some(shared) = annotation else { return self.annotation(None) };
        let (_, annotation, spellings) = self.converted.entry(Rc::as_ptr(shared)).or_insert_with(|| {
            let mut spellings = BTreeSet::new();
            (shared.clone(), annotation::read(Some(shared), &self.api.scope, &mut spellings), spellings)
        });
        self.api.spellings.extend(&*spellings);
        annotation.clone()
    }

    pub fn parameter(&mut self, parameter: &Parameter, required: Option<bool>) -> Member {
        self.shared_annotation(parameter.annotation.as_ref()).into_member(
            &parameter.name,
            parameter.line,
            required,
        )
    }

    /// `declare_unread` takes the classes that have no body yet.
    pub fn module(
        &mut self,
        statements: &[&Stmt],
        declare_unread: impl Fn(&mut Self, &Class) -> Option<()>,
    ) -> Option<()> {
        let classes =
            statements.iter().filter_map(|s| if let Stmt::Class(class) = s { Some(class) } else { None });
        // Resources and functions adopt their Args and result classes, so those are read first.
        let (resources, others): (Vec<_>, Vec<_>) = classes.partition(|class| {
            self.is_pulumi
                && class.has_base(|base| {
                    matches!(base, "CustomResource" | "ComponentResource" | "ProviderResource")
                })
        });
        self.api.reserve(others.len() + 3 * resources.len());
        for class in others {
            if class.unread.is_empty() { self.class(class, "") } else { declare_unread(self, class)? }
        }
        for class in resources {
            class.unread.is_empty().then(|| self.resource(class))?;
        }
        for overloads in ordinary::by_name(statements.iter().copied()) {
            self.function(&overloads, "");
        }
        for statement in statements {
            limiter::may_go_on().then_some(())?;
            if let Stmt::Simple { line, simple } = statement
                && !self.assignment(simple, *line)
            {
                self.variable(simple, *line);
            }
        }
        self.pair_twins();
        if self.api.find(CONFIG).is_some_and(|symbol| symbol.kind() == Kind::Config) {
            imports::export_config(CONFIG, &mut self.api);
        }
        Some(())
    }

    pub fn class(&mut self, class: &Class, outer: &str) {
        let name = join(outer, &class.name);
        let has = |wanted| self.is_pulumi && decorator(&class.decorators, wanted).is_some();
        let awaited = class.name.strip_prefix("Awaitable").filter(|_| self.is_pulumi);
        if class.name == CONFIG_CLASS {
            return self.config_class(class);
        }
        if class.has_base(|base| Some(base) == awaited)
            || (name.starts_with('_') && name.ends_with("State") && has("input_type"))
        {
            return;
        }
        let nested = |members| Item::pulumi(PulumiRole::Type, members);
        let (side, item) = if has("input_type") {
            (Side::Input, nested(self.inputs(class)))
        } else if has("output_type") {
            (Side::Output, nested(self.outputs(class)))
        } else if self.is_pulumi && name.ends_with("ArgsDict") && class.has_base(|base| base == "TypedDict") {
            (Side::Input, nested(self.attributes(class)))
        } else if class.has_base(|base| matches!(base, "Enum" | "StrEnum" | "IntEnum" | "Flag" | "IntFlag")) {
            let is_plain = class.bases.iter().all(|base| matches!(base.last_name(), "Enum" | "Flag"));
            (
                Side::Enum,
                Item::Enum(Enum {
                    values: enum_values(class),
                    is_nominal: Some(is_plain && !self.is_pulumi),
                }),
            )
        } else if let Some(members) = unannotated_result(class) {
            (Side::Output, nested(members))
        } else {
            return self.ordinary_class(class, &name);
        };
        let deprecated =
            ordinary::deprecation(&class.decorators).filter(|_| side == Side::Enum && !self.is_pulumi);
        self.api.declare(Symbol {
            deprecated,
            docs: prose(docstring(&class.body)),
            ..self.symbol(&name, item, side, class.line)
        });
    }

    /// Declares the public methods of a resource, other than those in `except`.
    pub fn methods(&mut self, class: &Class, except: &[&str]) {
        let is_method = |statement: &&Stmt| matches!(statement, Stmt::Function(f) if !f.name.starts_with('_') && !is_property(f) && !f.has_decorator("setter") && !except.contains(&f.name.as_str()));
        for overloads in ordinary::by_name(class.body.iter().filter(is_method)) {
            self.function(&overloads, &class.name);
        }
    }

    /// The constructor gives types and requiredness, and the getters give wire names and docs.
    fn inputs(&mut self, class: &Class) -> Vec<Member> {
        let Some(constructor) = class.functions().rfind(|function| function.name == "__init__") else {
            return self.outputs(class);
        };
        let setup =
            class.functions().filter(|function| matches!(function.name.as_str(), "__init__" | "_configure"));
        let body = Body::of(setup.map(|function| &function.body));
        let getters: Vec<_> = class.functions().filter(|function| is_property(function)).collect();
        let parameters = constructor.parameters.iter().skip(1).enumerate();
        parameters
            .map(|(index, parameter)| {
                let mut member = self.parameter(parameter, Some(parameter.is_required()));
                // Getters come in the order of the parameters, so the search ends at once.
                let mut candidates = getters.get(index).into_iter().chain(&getters);
                if let Some(getter) = candidates.find(|getter| getter.name == parameter.name) {
                    describe_from_getter(&mut member, getter);
                }
                member.deprecated =
                    member.deprecated.or_else(|| lookup(&body.deprecated, &parameter.name).cloned());
                member.default = lookup(&body.behaviour.defaults, &parameter.name).cloned();
                member
            })
            .collect()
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

    fn property(&mut self, getter: &Function) -> Member {
        let annotation = self.shared_annotation(getter.returns.as_ref());
        let required = getter.returns.is_some().then_some(!annotation.optional);
        let mut member = annotation.into_member(&getter.name, getter.line, required);
        describe_from_getter(&mut member, getter);
        member
    }

    fn attributes(&mut self, class: &Class) -> Vec<Member> {
        let is_dict = class.has_base(|base| base == "TypedDict");
        let mut members = Vec::new();
        for (index, statement) in class.body.iter().enumerate() {
            if let Stmt::Simple { line, simple } = statement
                && let Simple::Assign { target: Expr::Path(name), annotation: Some(annotation), .. } =
                    &**simple
                && (is_dict || !name.starts_with('_'))
            {
                let annotation = self.annotation(Some(annotation));
                // The oldest SDKs annotate their outputs, but never as optional.
                let required = match is_dict {
                    true => Some(annotation.key_required.unwrap_or(class.total)),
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

    fn config_class(&mut self, class: &Class) {
        for getter in class.functions().filter(|function| is_property(function)) {
            let member = self.property(getter);
            self.config_variable(member, Body::of([&getter.body]));
        }
    }

    fn config_variable(&mut self, mut member: Member, mut body: Body) {
        if self.api.find(CONFIG).is_none() {
            self.api.declare(self.symbol(
                CONFIG,
                Item::pulumi(PulumiRole::Config, Vec::new()),
                Side::Output,
                member.line,
            ));
        }
        if let Some((wire_name, fallbacks)) = body.config {
            member.wire_name = Some(wire_name);
            body.behaviour.add_default(&member.name, &fallbacks);
            member.default = lookup(&body.behaviour.defaults, &member.name).cloned();
        }
        if let Some(config) = self.api.find_mut(CONFIG).and_then(Symbol::pulumi_mut) {
            config.members.push(member);
        }
    }

    /// The oldest SDKs assign config variables at the top of a module, and keep wire names in a table.
    /// False for any other statement.
    fn assignment(&mut self, simple: &Simple, line: u32) -> bool {
        let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = simple else {
            return false;
        };
        if let Expr::Dict(entries) = value
            && name.ends_with("SNAKE_TO_CAMEL_CASE_TABLE")
        {
            let pairs = entries
                .iter()
                .filter_map(|(name, wire)| Some((name.as_str()?.into(), wire.as_str()?.into())));
            self.api.wire_names.extend(pairs);
        }
        let mut body = Body::default();
        body.expression(value, None);
        let is_config = self.is_pulumi && body.config.is_some();
        if is_config {
            self.config_variable(Member::new(name.clone(), Type::Unstated, line), body);
        }
        is_config
    }

    fn pair_twins(&mut self) {
        for index in 0..self.api.symbols.len() {
            let symbol = &self.api.symbols[index];
            let main = symbol.name.strip_suffix("Dict").and_then(|name| self.api.find(name));
            if let Some(main) = main.filter(|main| {
                main.side == Side::Input && symbol.side == Side::Input && symbol.kind() == Kind::Type
            }) {
                let twin = Twin { form: TwinForm::Dict, of: main.name.clone().into() };
                self.api.symbols[index].set_twin(Some(twin));
                self.api.spellings.insert(Spelling::DictTwins);
            }
        }
    }
}

fn describe_from_getter(member: &mut Member, getter: &Function) {
    let argument = |name| decorator(&getter.decorators, name).and_then(Expr::as_call);
    if getter.has_decorator("getter") {
        let stated = argument("getter").and_then(|call| call.keyword("name")?.as_str());
        member.wire_name = Some(stated.unwrap_or(&getter.name).into());
    }
    let decorated =
        argument("deprecated").and_then(|call| call.first_string()).map(|text| text.trim().into());
    member.deprecated = decorated.or_else(|| Body::of([&getter.body]).warning);
    member.docs = Docs::new(docstring(&getter.body));
}

fn enum_values(class: &Class) -> Vec<Member> {
    let value = |(index, statement): (usize, &Stmt)| {
        let Stmt::Simple { line, simple } = statement else { return None };
        let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = &**simple else {
            return None;
        };
        let ty = value.as_literal().unwrap_or_else(|| Type::Opaque(value.to_string().into()));
        let docs = Docs::new(docstring(&class.body[index + 1..]));
        (name != "pulumi_type" && !(name.starts_with('_') && name.ends_with('_')) && !name.starts_with("__"))
            .then(|| Member { docs, ..Member::new(name.clone(), ty, *line) })
    };
    class.body.iter().enumerate().filter_map(value).collect()
}

/// The oldest result classes have no decorator, and state their types only in `isinstance` checks.
fn unannotated_result(class: &Class) -> Option<Vec<Member>> {
    let constructor = class.functions().find(|function| function.name == "__init__")?;
    let (receiver, parameters) = constructor.parameters.split_first()?;
    if receiver.name != "__self__" || !class.name.ends_with("Result") {
        return None;
    }
    let checked = Body::of([&constructor.body]).checked_types;
    let member = |parameter: &Parameter| {
        let ty = lookup(&checked, &parameter.name).and_then(|name| annotation::builtin(name));
        Member::new(parameter.name.clone(), ty.unwrap_or(Type::Unstated), parameter.line)
    };
    Some(parameters.iter().map(member).collect())
}
