//! Reads functions and methods: those that call the provider, and their `_output` twins.

use super::body::Body;
use super::declarations::{Declarations, lookup, prose};
use super::syntax::{Function, Parameter, docstring};
use crate::model::{
    Docs, Kind, Name, Side, Spelling, Symbol, Twin, TwinForm, Type, join, last_segment, parent_path,
};

impl Declarations {
    /// `class` is empty for a function at the top of its module.
    pub fn function(&mut self, overloads: &[&Function], class: &str) {
        let Some(function) = overloads.last() else { return };
        let name = join(class, &function.name);
        let body = Body::of([&function.body].into_iter().filter(|_| self.is_pulumi));
        let main = name.strip_suffix("_output").and_then(|main| self.api.find(main)).filter(|main| {
            main.kind == Kind::Function
                && (function.has_decorator("lift_output_func") || main.token == body.behaviour.token)
        });
        let main = main.map(|main| main.name.clone());
        let kind = match (body.behaviour.token.is_some() && !function.name.starts_with('_')) || main.is_some()
        {
            true if class.is_empty() => Kind::Function,
            true => Kind::Method,
            false => return self.ordinary_function(overloads, &name, !class.is_empty()),
        };
        let has_receiver = !class.is_empty() && !function.has_decorator("staticmethod");
        let parameters = function.parameters.iter().skip(usize::from(has_receiver));
        let parameters: Vec<_> = parameters.filter(|p| p.name != "opts").collect();

        let mut symbol = self.symbol(&name, kind, Side::Input, function.line);
        symbol.positional =
            parameters.iter().filter(|p| p.passing.is_by_position()).map(|p| p.name.clone()).collect();
        if let Some(main) = main {
            return self.output_twin(symbol, main, &parameters);
        }
        let docs = docstring(&function.body);
        let described = parameter_docs(docs);
        for parameter in parameters {
            // A provider function gives every parameter a default, so only its twin can tell.
            let required =
                (kind != Kind::Function || parameter.is_required()).then_some(parameter.is_required());
            let mut member = self.parameter(parameter, required);
            member.wire_name = lookup(&body.wire_names, &parameter.name).cloned();
            member.docs =
                lookup(&described, &parameter.name).map_or_else(Docs::default, |text| Docs::new(text));
            symbol.members.push(member);
        }
        symbol.docs = prose(docs);
        symbol.value = function.returns.as_deref().map(|returns| {
            let returns = self.annotation(Some(returns));
            if returns.optional { Type::union([returns.ty, Type::NULL]) } else { returns.ty }
        });
        (symbol.token, symbol.deprecated) = (body.behaviour.token, body.warning);
        self.adopt_result(&mut symbol);
        self.api.declare(symbol);
    }

    fn output_twin(&mut self, mut twin: Symbol, main: Name, parameters: &[&Parameter]) {
        for parameter in parameters {
            let annotation = self.shared_annotation(parameter.annotation.as_ref());
            let required = Some(annotation.optionals < 2);
            twin.members.push(annotation.into_member(&parameter.name, parameter.line, required));
        }
        twin.sort_members();
        for member in self.api.find_mut(&main).into_iter().flat_map(|main| &mut main.members) {
            member.required = member.required.or_else(|| twin.member(&member.name)?.required);
        }
        twin.twin = Some(Twin { form: TwinForm::Lifted, of: main });
        self.api.spellings.insert(Spelling::OutputTwins);
        self.api.declare(twin);
    }

    /// The result class is the one that is returned, or else the one named after the function.
    fn adopt_result(&mut self, function: &mut Symbol) {
        let returned = match &function.value {
            Some(Type::Named(name)) => name.strip_prefix("Awaitable").unwrap_or(name),
            _ => "",
        };
        let usual = format!("{}result", last_segment(&function.name).replace('_', ""));
        let is_result = |symbol: &&mut Symbol| {
            let is_usual = parent_path(&symbol.name) == parent_path(&function.name)
                && last_segment(&symbol.name).eq_ignore_ascii_case(&usual);
            symbol.side == Side::Output && symbol.kind == Kind::Type && (symbol.name == returned || is_usual)
        };
        if let Some(result) = self.api.symbols.iter_mut().find(is_result) {
            (result.kind, result.owner) = (function.kind, Some(function.name.clone()));
            if function.value.is_none() || result.name == returned {
                function.value = Some(Type::Named(result.name.clone()));
            }
        }
    }
}

/// The text of each `:param TYPE name: text` in a docstring.
fn parameter_docs(docstring: &str) -> Vec<(Name, &str)> {
    let entries = docstring.split(":param ").skip(1).filter_map(|entry| entry.split_once(": "));
    entries.filter_map(|(declaration, text)| Some((declaration.rsplit(' ').next()?.into(), text))).collect()
}
