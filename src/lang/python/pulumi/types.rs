//! Takes a class that is no resource. Declares an input type, an output type or a dict twin, or else leaves the class
//! to the plain reader.

use super::body::Body;
use super::config::CONFIG_CLASS;
use super::detect::GENERATED_RECEIVER;
use super::layer::{Layer, describe_from_getter, is_property, lookup};
use crate::lang::python::declarations::prose;
use crate::lang::python::syntax::{Class, Expr, Parameter, decorator, docstring};
use crate::model::{Item, Kind, Member, PulumiRole, Side, Spelling, Symbol, Twin, TwinForm, Type, join};

impl Layer<'_> {
    /// `outer` is the resource around it, or empty.
    pub fn class(&mut self, class: &Class, outer: &str) {
        let name = if outer.is_empty() { class.name.clone() } else { join(outer, &class.name) };
        let has = |wanted| decorator(&class.decorators, wanted).is_some();
        let is_result = |name: &&str| {
            self.reader.api.find(&join(outer, name)).is_some_and(|base| base.kind() == Kind::Type)
        };
        let awaited = class.name.strip_prefix("Awaitable").filter(is_result);
        if class.name == CONFIG_CLASS {
            return self.config_class(class);
        }
        // The first only lets a result be awaited, and the second repeats `get()`.
        if class.has_base(|base| Some(base) == awaited)
            || (name.starts_with('_') && name.ends_with("State") && has("input_type"))
        {
            return;
        }
        let (side, members) = if has("input_type") {
            (Side::Input, self.inputs(class))
        } else if has("output_type") {
            (Side::Output, self.outputs(class))
        } else if name.ends_with("ArgsDict") && class.has_base(|base| base == "TypedDict") {
            (Side::Input, self.attributes(class))
        } else if let Some(members) = self.unannotated_result(class) {
            (Side::Output, members)
        } else {
            return self.plain_class(class, &name);
        };
        let symbol = self.reader.symbol(&name, Item::pulumi(PulumiRole::Type, members), side, class.line);
        self.reader.api.declare(Symbol { docs: prose(docstring(&class.body)), ..symbol });
    }

    fn plain_class(&mut self, class: &Class, name: &str) {
        self.reader.class(class, name);
        // Some generators keep an enum's token among its values.
        if let Some(Symbol { item: Item::Enum(declared), .. }) = self.reader.api.find_mut(name) {
            declared.values.retain(|value| value.name != "pulumi_type");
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

    /// The oldest result classes have no decorator, and state their types only in `isinstance` checks.
    fn unannotated_result(&mut self, class: &Class) -> Option<Vec<Member>> {
        let constructor = class.functions().find(|function| function.name == "__init__")?;
        let (receiver, parameters) = constructor.parameters.split_first()?;
        if receiver.name != GENERATED_RECEIVER || !class.name.ends_with("Result") {
            return None;
        }
        let checked = Body::of([&constructor.body]).checked_types;
        let member = |parameter: &Parameter| {
            let ty = lookup(&checked, &parameter.name).filter(|name| name.starts_with(char::is_lowercase));
            let ty = self.annotation(ty.cloned().map(Expr::Path).as_ref()).ty;
            let ty = if matches!(*ty, Type::Named(_)) { Type::Unstated.into() } else { ty };
            Member::new(parameter.name.clone(), ty, parameter.line)
        };
        Some(parameters.iter().map(member).collect())
    }

    pub fn pair_twins(&mut self) {
        for index in 0..self.reader.api.symbols.len() {
            let symbol = &self.reader.api.symbols[index];
            let main = symbol.name.strip_suffix("Dict").and_then(|name| self.reader.api.find(name));
            if let Some(main) = main.filter(|main| {
                main.side == Side::Input && symbol.side == Side::Input && symbol.kind() == Kind::Type
            }) {
                let twin = Twin { form: TwinForm::Dict, of: main.name.clone().into() };
                self.reader.api.symbols[index].set_twin(Some(twin));
                self.reader.api.spellings.insert(Spelling::DictTwins);
            }
        }
    }
}
