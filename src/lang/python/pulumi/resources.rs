//! Takes a class that extends one of Pulumi's, and declares a resource whose members are its outputs. Its inputs, its state
//! and each of its methods are symbols of their own.

use super::body::Body;
use super::detect::{is_hand_written, resource_base};
use super::layer::{Layer, is_property, lookup};
use crate::lang::python::declarations::{by_name, prose};
use crate::lang::python::syntax::{Class, Expr, Function, Parameter, Stmt, decorator, docstring};
use crate::model::{
    Item, Kind, Member, Name, PulumiItem, PulumiRole, Reference, Resource, Side, Spelling, Symbol, Twin,
    TwinForm, Type, Visibility, join,
};

/// The local name of the inputs of a resource that has no Args class. They get their usual name once
/// it is known that no nested type has it.
pub(super) const IMPLIED_ARGS: &str = "__args__";

const PLUMBING: [&str; 4] = ["opts", "__props__", "__name__", "__opts__"];
const GENERATED_METHODS: [&str; 4] =
    ["__init__", "get", "translate_input_property", "translate_output_property"];

/// The parameters that are properties. Both a constructor and `get()` start with two that are not.
fn properties<'a>(function: &'a Function) -> impl Iterator<Item = &'a Parameter> {
    function
        .parameters
        .iter()
        .skip(2)
        .filter(|p| !PLUMBING.contains(&p.name.as_str()) && !p.name.starts_with('*'))
}

/// Whether it is a public method that is no accessor, and that not every resource has.
fn has_own_symbol(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Function(method) if !method.name.starts_with('_')
        && !is_property(method)
        && !method.has_decorator("setter")
        && !GENERATED_METHODS.contains(&method.name.as_str()))
}

impl Layer<'_> {
    pub fn resource(&mut self, class: &Class) {
        let constructors: Vec<_> = class.functions().filter(|function| function.name == "__init__").collect();
        let setup = class.functions().filter(|f| matches!(f.name.as_str(), "__init__" | "_internal_init"));
        let mut body = Body::of(setup.map(|function| &function.body));
        let decorated = decorator(&class.decorators, "type_token").and_then(|d| d.as_call()?.first_string());
        body.behaviour.token = body.behaviour.token.or(decorated.map(Name::from));

        let base = resource_base(&self.reader.api.scope, class).unwrap_or_default();
        let role = PulumiRole::Resource(Resource {
            is_component: base == "ComponentResource",
            ..Resource::default()
        });
        let is_hand_written = is_hand_written(&self.reader.api.scope, class);
        let item = Item::Pulumi(PulumiItem { is_hand_written, ..PulumiItem::new(role, self.outputs(class)) });
        let mut resource = self.reader.symbol(&class.name, item, Side::Output, class.line);
        resource.sort_members();
        resource.deprecated = Body::of([&class.body]).warning;
        let mut docs = [docstring(&class.body)].into_iter().chain(constructors.iter().map(|f| f.docstring));
        resource.docs = prose(docs.find(|text| !text.is_empty()).unwrap_or_default());

        let inputs = self.adopt_args_class(&resource, &constructors).or_else(|| {
            let inputs = self.implied_inputs(&resource, constructors.last()?, &body);
            let name = inputs.name.clone();
            self.reader.api.declare(inputs);
            Some(name)
        });
        if let Some(inputs) = inputs.and_then(|name| self.reader.api.find_mut(&name)) {
            body.behaviour.describe(inputs);
        }
        body.behaviour.describe(&mut resource);
        // The first generators gave providers a `get()` too, though no provider can be looked up.
        let is_provider = base == "ProviderResource";
        if let Some(get) = class.functions().find(|function| function.name == "get" && !is_provider) {
            self.state(&resource, get);
        }

        for statement in &class.body {
            if let Stmt::Class(result) = statement {
                self.class(result, &class.name);
                self.reader
                    .api
                    .hidden
                    .extend(result.name.starts_with('_').then(|| join(&class.name, &result.name)));
            }
        }
        for overloads in by_name(class.body.iter().filter(|statement| has_own_symbol(statement))) {
            self.function(&overloads, &class.name);
        }
        if let Some(item) = resource.pulumi_mut().filter(|item| item.is_hand_written) {
            self.add_class(item, class);
        }
        self.reader.api.declare(resource);
    }

    fn part(&self, resource: &Symbol, name: &str, side: Side, line: u32, members: Vec<Member>) -> Symbol {
        let role = PulumiRole::part_of(resource.name.clone(), Kind::Resource);
        self.reader.symbol(join(&resource.name, name), Item::pulumi(role, members), side, line)
    }

    /// The class is whichever the `args:` overload names: it is `WidgetInitArgs` where `WidgetArgs` is taken.
    fn adopt_args_class(&mut self, resource: &Symbol, constructors: &[&Function]) -> Option<Name> {
        let third =
            |function: &&Function| function.parameters.get(2).map(|p| (p.name.clone(), p.annotation.clone()));
        let annotation = constructors.iter().filter_map(third).find(|(name, _)| name == "args")?.1;
        let Type::Named(Reference { name, .. }) = Type::clone(&self.annotation(annotation.as_deref()).ty)
        else {
            return None;
        };
        let args = self.reader.api.find_mut(&name).filter(|args| args.side == Side::Input)?;
        args.pulumi_mut()?.role = PulumiRole::part_of(resource.name.clone(), Kind::Resource);
        self.reader.api.spellings.insert(Spelling::ArgsClasses);

        if let Some(keywords) = constructors.iter().find(|f| third(f).is_some_and(|(name, _)| name == "opts"))
        {
            let members = properties(keywords).map(|parameter| self.parameter(parameter, None)).collect();
            let mut twin = self.part(resource, "__init__", Side::Input, keywords.line, members);
            twin.set_twin(Some(Twin { form: TwinForm::Constructor, of: name.clone().into() }));
            self.reader.api.declare(twin);
        }
        Some(name)
    }

    fn implied_inputs(&mut self, resource: &Symbol, constructor: &Function, body: &Body) -> Symbol {
        let mut members = Vec::new();
        for parameter in properties(constructor) {
            let required = parameter.is_required() || body.required.contains(&parameter.name);
            let mut member = self.like_output(resource, parameter, required);
            member.deprecated = lookup(&body.deprecated, &parameter.name).cloned();
            members.push(member);
        }
        if resource.is_generated()
            && constructor.parameters.iter().all(|p| p.annotation.as_deref().is_none_or(|a| *a == Expr::None))
        {
            self.reader.api.spellings.insert(Spelling::UnannotatedInputs);
        }
        Symbol {
            visibility: Visibility::Private,
            ..self.part(resource, IMPLIED_ARGS, Side::Input, constructor.line, members)
        }
    }

    fn state(&mut self, resource: &Symbol, get: &Function) {
        let members = properties(get).map(|p| self.like_output(resource, p, p.is_required())).collect();
        self.reader.api.declare(self.part(resource, "get", Side::State, get.line, members));
    }

    /// A parameter states no wire name, so it takes that of the output of its name.
    fn like_output(&mut self, resource: &Symbol, parameter: &Parameter, required: bool) -> Member {
        let wire_name = resource.member(&parameter.name).and_then(|output| output.wire_name.clone());
        Member { wire_name, ..self.parameter(parameter, Some(required)) }
    }
}
