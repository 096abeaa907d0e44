//! Takes a function or method. Declares one that calls the provider, or its `_output` twin, and leaves any other to the
//! plain reader.

use super::annotation::optionals;
use super::body::Body;
use super::layer::{Layer, lookup};
use crate::lang::python::declarations::prose;
use crate::lang::python::syntax::{Function, Parameter};
use crate::model::{
    Docs, Invoke, Item, Kind, Name, PulumiItem, PulumiRole, Side, Spelling, Symbol, Twin, TwinForm, Type,
    find_member, join, last_segment, parent_path, sort_members,
};

impl Layer<'_> {
    /// `class` is empty for a function at the top of its module.
    pub fn function(&mut self, overloads: &[&Function], class: &str) {
        let Some(function) = overloads.last() else { return };
        let name = join(class, &function.name);
        let body = Body::of([&function.body]);
        let main = name.strip_suffix("_output").and_then(|main| self.reader.api.find(main)).filter(|main| {
            main.kind() == Kind::Invoke
                && (function.has_decorator("lift_output_func")
                    || main.token() == body.behaviour.token.as_ref())
        });
        let main = main.map(|main| main.name.clone());
        let is_method = !class.is_empty();
        if (body.behaviour.token.is_none() || function.name.starts_with('_')) && main.is_none() {
            return self.reader.function(overloads, class);
        }
        let has_receiver = is_method && !function.has_decorator("staticmethod");
        let parameters = function.parameters.iter().skip(usize::from(has_receiver));
        let parameters: Vec<_> = parameters.filter(|p| p.name != "opts").collect();
        let positional =
            parameters.iter().filter(|p| p.passing.is_by_position()).map(|p| p.name.clone()).collect();
        let mut invoke = Invoke { is_method, positional, ..Invoke::default() };
        if let Some(main) = main {
            let twin = self.output_twin(invoke, main, &parameters);
            return self.reader.api.declare(self.reader.symbol(&name, twin, Side::Input, function.line));
        }
        let docs = function.docstring;
        let (described, mut members) = (parameter_docs(docs), Vec::new());
        for parameter in parameters {
            // A provider function gives every parameter a default, so only its twin can tell.
            let required = (is_method || parameter.is_required()).then_some(parameter.is_required());
            let mut member = self.parameter(parameter, required);
            member.wire_name = lookup(&body.wire_names, &parameter.name).cloned();
            member.docs =
                lookup(&described, &parameter.name).map_or_else(Docs::default, |text| Docs::new(text));
            members.push(member);
        }
        invoke.returns =
            function.returns.as_deref().map(|returns| self.annotation(Some(returns)).with_none());
        self.adopt_result(&name, &mut invoke);
        let mut symbol = self.reader.symbol(
            &name,
            Item::pulumi(PulumiRole::Invoke(invoke.into()), members),
            Side::Input,
            function.line,
        );
        (symbol.docs, symbol.registration.token, symbol.deprecated) =
            (prose(docs), body.behaviour.token, body.warning);
        self.reader.api.declare(symbol);
    }

    fn output_twin(&mut self, invoke: Invoke, main: Name, parameters: &[&Parameter]) -> Item {
        let mut members = Vec::new();
        for parameter in parameters {
            let annotation = self.shared_annotation(parameter.annotation.as_ref());
            let required = Some(parameter.annotation.as_deref().map_or(0, optionals) < 2);
            members.push(annotation.into_member(&parameter.name, parameter.line, required));
        }
        sort_members(&mut members);
        for member in self.reader.api.find_mut(&main).into_iter().flat_map(Symbol::members_mut) {
            member.required = member.required.or_else(|| find_member(&members, &member.name)?.required);
        }
        self.reader.api.spellings.insert(Spelling::OutputTwins);
        let twin = Some(Twin { form: TwinForm::Lifted, of: main.into() }.into());
        Item::Pulumi(PulumiItem { twin, ..PulumiItem::new(PulumiRole::Invoke(invoke.into()), members) })
    }

    /// The result class is the one that is returned, or else the one named after the function.
    fn adopt_result(&mut self, function: &str, invoke: &mut Invoke) {
        let returned = match &invoke.returns {
            Some(Type::Named(class)) => class.name.strip_prefix("Awaitable").unwrap_or(&class.name),
            _ => "",
        };
        let usual = format!("{}result", last_segment(function).replace('_', ""));
        let is_result = |symbol: &&mut Symbol| {
            let is_usual = parent_path(&symbol.name) == parent_path(function)
                && last_segment(&symbol.name).eq_ignore_ascii_case(&usual);
            symbol.side == Side::Output
                && symbol.kind() == Kind::Type
                && (symbol.name == returned || is_usual)
        };
        if let Some(Symbol { name, item: Item::Pulumi(result), .. }) =
            self.reader.api.symbols.iter_mut().find(is_result)
        {
            result.role =
                PulumiRole::part_of(function, if invoke.is_method { Kind::Method } else { Kind::Invoke });
            if invoke.returns.is_none() || *name == returned {
                invoke.returns = Some(Type::Named(name.clone().into()));
            }
        }
    }
}

/// The text of each `:param TYPE name: text` in a docstring.
fn parameter_docs(docstring: &str) -> Vec<(Name, &str)> {
    let entries = docstring.split(":param ").skip(1).filter_map(|entry| entry.split_once(": "));
    entries.filter_map(|(declaration, text)| Some((declaration.rsplit(' ').next()?.into(), text))).collect()
}
