//! Takes a Pulumi schema as JSON, and gives its surface.
//!
//! A schema declares a type once for inputs and outputs alike. The surface has a copy for each side
//! on which it is used, as an SDK does, so that each is judged as what it is.

mod document;
mod early;
mod go;
mod provider;
mod sdks;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::behaviour::{default_text, from_environment};
use crate::error::Problem;
use crate::line_index::LineIndex;
use crate::model::{
    Accepts, Docs, Enum, Flaw, FlawKind, Invoke, Item, LanguageRules, Location, Member, Name, Package,
    PulumiItem, PulumiRole, Resource, Side, Surface, Symbol, Type, copy_name, display_name, join,
};
use document::{Document, Entries, Function, Object, Outputs, Property};
pub(crate) use early::complete_stored;
pub(crate) use provider::supply_provider;
use types::{PROVIDER, PROVIDER_TOKEN, Types, literal};

/// The input through which a method gets its resource.
const RECEIVER: &str = "__self__";

pub(crate) fn read(file: &str, text: &str, rules: &'static LanguageRules) -> Result<Surface, Problem> {
    let document: Document = serde_json::from_str(text).map_err(malformed)?;
    let is_empty =
        document.resources.is_empty() && document.functions.is_empty() && document.types.is_empty();
    if document.name.is_empty() || is_empty {
        let help = "give a package, a file from `sdkdrift snapshot`, or a provider's schema";
        return Err(Problem::new(
            "it is not a snapshot, an OpenAPI document, or a schema that declares anything",
            help,
        ));
    }
    let module_format = document.meta["moduleFormat"].as_str().map(Regex::new).transpose();
    let types = Types {
        package: document.name.clone(),
        declared: document.types.keys().cloned().collect(),
        module_format: module_format
            .map_err(|_| malformed("meta.moduleFormat is not a regular expression"))?,
        enums: BTreeSet::new(),
        used: BTreeSet::new(),
        pending: Vec::new(),
    };
    let package = Package {
        name: Some(document.name.clone()),
        version: document.version.clone(),
        ..Package::unnamed(rules.language)
    };
    let mut reader = Reader {
        file: file.into(),
        text,
        lines: LineIndex::new(text, 1),
        types,
        symbols: Vec::new(),
        flaws: Vec::new(),
        dotnet_names: BTreeMap::new(),
    };
    reader.document(&document)?;
    let Reader { mut symbols, mut flaws, types, dotnet_names, .. } = reader;
    symbols.sort_by(|a, b| a.name.cmp(&b.name));
    for pair in symbols.windows(2).filter(|pair| pair[0].name == pair[1].name) {
        let cause = format!(
            "the declarations on lines {} and {} have one name",
            pair[0].location.line, pair[1].location.line
        );
        flaws.push(Flaw::new(FlawKind::Shadowed, &pair[0].name, cause, Some(&pair[1].location)));
    }
    symbols.dedup_by(|later, first| later.name == first.name);
    let mut surface = Surface::new(rules, package, String::new());
    surface.flaws = flaws;
    surface.set_symbols(symbols.into_iter().collect());
    surface.provider = Some(sdks::describe(&document, &types, &surface, dotnet_names));
    Ok(surface)
}

fn malformed(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("it is not a sound schema: {cause}"), "check it with `pulumi schema check`")
}

struct Reader<'a> {
    file: Arc<str>,
    text: &'a str,
    lines: LineIndex,
    types: Types,
    symbols: Vec<Symbol>,
    flaws: Vec<Flaw>,
    /// The properties for which the schema gives .NET a name of its own.
    dotnet_names: BTreeMap<Name, Name>,
}

/// The names that TypeScript takes as required in place of the usual list, if the object has its own.
fn typescript_list<'v>(object: &'v Object, side: Side) -> Option<&'v Vec<Value>> {
    object.language["nodejs"][if side == Side::Output { "requiredOutputs" } else { "requiredInputs" }]
        .as_array()
}

/// An item that has no members yet. An overlay is written by hand in each SDK.
fn item(role: PulumiRole, is_overlay: bool) -> Item {
    Item::Pulumi(PulumiItem { is_hand_written: is_overlay, ..PulumiItem::new(role, Vec::new()) })
}

impl<'a> Reader<'a> {
    /// A raw value borrows from the text, so its address gives its offset.
    fn line(&self, raw: &RawValue) -> u32 {
        self.lines.line((raw.get().as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize))
    }

    fn parse<T: Deserialize<'a>>(&self, raw: &'a RawValue) -> Result<T, Problem> {
        serde_json::from_str(raw.get()).map_err(|error| {
            let cause = error.to_string();
            let line = self.line(raw) as usize + error.line().saturating_sub(1);
            malformed(format!("line {line}: {}", cause.split(" at line ").next().unwrap_or_default()))
        })
    }

    fn symbol(&self, name: Name, item: Item, side: Side, raw: &RawValue) -> Symbol {
        let location = Location { file: self.file.clone(), line: self.line(raw) };
        Symbol { states_defaults: true, ..Symbol::new(name, item, side, location) }
    }

    fn part(owner: &Symbol, tag: &str, side: Side) -> Symbol {
        let item = item(PulumiRole::part_of(owner.name.clone(), owner.kind()), false);
        Symbol {
            states_defaults: true,
            ..Symbol::new(copy_name(&owner.name, tag), item, side, owner.location.clone())
        }
    }

    fn document(&mut self, document: &Document<'a>) -> Result<(), Problem> {
        let mut objects = BTreeMap::new();
        for (token, &raw) in &document.types {
            let object: Object = self.parse(raw)?;
            self.types.enums.extend(object.values.as_ref().map(|_| token.clone()));
            objects.insert(token.as_str(), (object, raw));
        }
        let provider =
            document.provider.map(|raw| (PROVIDER.into(), format!("{PROVIDER_TOKEN}{}", document.name), raw));
        let resources: Vec<_> = document
            .resources
            .iter()
            .map(|(token, &raw)| (self.types.name(token), token.clone(), raw))
            .collect();
        let mut methods = BTreeMap::new();
        for (name, token, raw) in resources.into_iter().chain(provider) {
            let resource: Object = self.parse(raw)?;
            methods
                .extend(resource.methods.iter().map(|(method, token)| (token.clone(), join(&name, method))));
            let role = Resource { is_component: resource.is_component, ..Resource::default() };
            let item = item(PulumiRole::Resource(role), resource.is_overlay);
            self.resource(self.symbol(name, item, Side::Output, raw), &token, &resource)?;
        }
        for (token, &raw) in &document.functions {
            self.function(token, methods.remove(token), raw)?;
        }
        if let Some(first) = document.config.variables.values().next() {
            let config = self.symbol("config".into(), item(PulumiRole::Config, false), Side::Input, first);
            self.declare(config, &document.config.variables, &document.config.required, None)?;
        }
        self.declare_pending_types(&objects)?;
        // Another package may use a type that this one does not, in either direction.
        let is_used = |token: &str| {
            [Side::Input, Side::Output]
                .iter()
                .any(|&side| self.types.used.contains(&(token.to_owned(), side)))
        };
        for token in objects.keys().filter(|token| !is_used(token)).collect::<Vec<_>>() {
            self.types.copy(token, Side::Input);
            self.types.copy(token, Side::Output);
        }
        self.declare_pending_types(&objects)
    }

    fn declare_pending_types(
        &mut self,
        objects: &BTreeMap<&str, (Object<'a>, &'a RawValue)>,
    ) -> Result<(), Problem> {
        while let Some((token, side)) = self.types.pending.pop() {
            let name = self.types.copy(&token, side);
            let Some((object, raw)) = objects.get(token.as_str()) else {
                self.flaws.push(Flaw::new(
                    FlawKind::Unresolved,
                    &name,
                    format!("no type has the token {token}"),
                    None,
                ));
                continue;
            };
            let mut values = Vec::new();
            for &raw in object.values.iter().flatten() {
                let value: Property = self.parse(raw)?;
                let name = value
                    .name
                    .or_else(|| value.value.as_str().map(str::to_owned))
                    .unwrap_or_else(|| value.value.to_string());
                let member =
                    Member::new(name, literal(&value.value).unwrap_or(Type::Unstated), self.line(raw));
                let (docs, deprecated) =
                    (Docs::new(&value.description), value.deprecation_message.map(Into::into));
                values.push(Member { docs, deprecated, ..member });
            }
            let item = match side {
                Side::Enum => Item::Enum(Enum { values, is_nominal: Some(false), is_constant: false }),
                _ => item(PulumiRole::Type, object.is_overlay),
            };
            let symbol =
                Symbol { docs: Docs::new(&object.description), ..self.symbol(name, item, side, raw) };
            self.declare(symbol, &object.properties, &object.required, typescript_list(object, side))?;
        }
        Ok(())
    }

    fn resource(&mut self, mut symbol: Symbol, token: &str, resource: &Object<'a>) -> Result<(), Problem> {
        symbol.docs = Docs::new(&resource.description);
        symbol.deprecated = resource.deprecation_message.as_deref().map(Into::into);
        symbol.registration.token = Some(token.into());
        let aliases = resource.aliases.iter().filter_map(|alias| alias.as_str().or(alias["type"].as_str()));
        symbol.registration.aliases = aliases.map(Name::from).collect::<BTreeSet<_>>().into_iter().collect();
        let inputs = Self::part(&symbol, "args", Side::Input);
        self.declare(
            inputs,
            &resource.input_properties,
            &resource.required_inputs,
            typescript_list(resource, Side::Input),
        )?;
        if let Some(state) = &resource.state_inputs {
            self.declare(
                Self::part(&symbol, "state", Side::State),
                &state.properties,
                &state.required,
                None,
            )?;
        }
        self.declare(
            symbol,
            &resource.properties,
            &resource.required,
            typescript_list(resource, Side::Output),
        )
    }

    /// `method` is its name below its resource, if it has one.
    fn function(&mut self, token: &str, method: Option<Name>, raw: &'a RawValue) -> Result<(), Problem> {
        let mut function: Function = self.parse(raw)?;
        function.inputs.properties.remove(RECEIVER);
        let positional = function.multi_argument_inputs.iter().map(Name::from).collect();
        let mut invoke = Invoke { is_method: method.is_some(), positional, ..Invoke::default() };
        let name = method.unwrap_or_else(|| self.types.name(token));
        let mut symbol =
            self.symbol(name, item(PulumiRole::Invoke(invoke.clone().into()), false), Side::Input, raw);
        symbol.docs = Docs::new(&function.description);
        symbol.deprecated = function.deprecation_message.map(Into::into);
        symbol.registration.token = Some(token.into());
        invoke.returns = function.outputs.map(|raw| self.result(&symbol, raw)).transpose()?.flatten();
        symbol.item = item(PulumiRole::Invoke(invoke.into()), function.is_overlay);
        self.declare(symbol, &function.inputs.properties, &function.inputs.required, None)
    }

    /// What a function returns. An object's properties become a part of the function.
    fn result(&mut self, function: &Symbol, raw: &'a RawValue) -> Result<Option<Type>, Problem> {
        if self.parse::<Outputs>(raw)?.properties.is_none() {
            let spec = self.parse(raw)?;
            return Ok(Some(self.types.convert(
                &spec,
                Side::Output,
                Accepts::empty(),
                &mut Accepts::empty(),
            )));
        }
        let result: Object = self.parse(raw)?;
        if result.properties.is_empty() {
            return Ok(None);
        }
        let part = Self::part(function, "result", Side::Output);
        let name = part.name.clone();
        self.declare(part, &result.properties, &result.required, None)?;
        Ok(Some(Type::Named(name.into())))
    }

    /// Gives a symbol these properties as its members, and adds it to the surface.
    fn declare(
        &mut self,
        mut symbol: Symbol,
        properties: &Entries<'a>,
        required: &[String],
        typescript: Option<&Vec<Value>>,
    ) -> Result<(), Problem> {
        let (side, mut members, mut replacing) = (symbol.side, Vec::new(), Vec::new());
        for (name, &raw) in properties {
            let property: Property = self.parse(raw)?;
            let mut accepts = Accepts::empty();
            let ty = self.types.convert(&property, side, Accepts::OUTPUT, &mut accepts);
            let mut member = Member { accepts, ..Member::new(name, ty, self.line(raw)) };
            if let Some(own) = property.language["csharp"]["name"].as_str() {
                self.dotnet_names.insert(join(display_name(&symbol.name), name), own.into());
            }
            member.wire_name = Some(name.into());
            member.required = Some(required.contains(name));
            member.required_in_typescript = typescript.map(|list| list.iter().any(|listed| listed == name));
            member.secret = Some(property.secret);
            member.docs = Docs::new(&property.description);
            member.deprecated = property.deprecation_message.map(Into::into);
            if side == Side::Input {
                let variables =
                    property.default_info.environment.iter().map(|variable| from_environment(variable));
                member.default = default_text(
                    variables.chain(literal(&property.default).map(|value| value.to_string())).collect(),
                );
                replacing.extend(
                    (property.replace_on_changes || property.will_replace_on_changes).then(|| name.into()),
                );
            }
            members.push(member);
        }
        if let Some(item) = symbol.pulumi_mut() {
            item.replace_on_changes = (side == Side::Input).then(|| Vec::into(replacing));
        }
        if let Some(own) = symbol.member_list() {
            own.extend(members);
            own.sort_by(|a, b| a.name.cmp(&b.name));
            own.dedup_by(|later, first| later.name == first.name);
        }
        self.symbols.push(symbol);
        Ok(())
    }
}
