//! Takes a document, and gives a symbol for each of its operations, webhooks and callbacks.

use std::collections::BTreeSet;

use super::conjunction::Conjunction;
use super::files::{File, Files, Node, ReadFile};
use super::json::Json;
use super::schemas::{Schemas, interface};
use crate::error::Problem;
use crate::model::wire::{BODY, RESPONSE, SECURITY, VERBS};
use crate::model::{
    Docs, LanguageRules, Location, Member, Name, Package, Side, Surface, Symbol, Symbols, Traits, Type, join,
};

const PLACES: [&str; 4] = ["path", "query", "header", "cookie"];
/// The specification has these headers ignored, as other fields state them.
const IMPLIED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];

/// `None` for JSON that does not claim to be such a document.
pub(crate) fn read(
    name: &str,
    text: &str,
    beside: ReadFile,
    rules: &'static LanguageRules,
) -> Result<Option<Surface>, Problem> {
    if !["\"openapi\"", "\"swagger\""].iter().any(|key| text.contains(key)) {
        return Ok(None);
    }
    let main = File::new(name, text)
        .map_err(|error| Problem::new(format!("it is not valid JSON: {error}"), "correct it"))?;
    let written =
        |json: &Json| json.text().map(str::to_owned).or(json.number().map(|number| format!("{number:?}")));
    let top = main.root().json;
    match (written(top.get("openapi")), written(top.get("swagger"))) {
        (Some(version), _) if version.starts_with("3.0") || version.starts_with("3.1") => {}
        (Some(version), _) => {
            return Err(Problem::new(format!("it is OpenAPI {version}"), "give it as 3.0 or 3.1"));
        }
        (None, Some(_)) => {
            return Err(Problem::new(
                "it is Swagger 2.0",
                "convert it to OpenAPI 3, as with swagger2openapi",
            ));
        }
        (None, None) => return Ok(None),
    }
    let info = top.get("info");
    let package = Package {
        name: written(info.get("title")),
        version: written(info.get("version")),
        ..Package::unnamed(rules.language)
    };
    let files = Files::read(main, beside)?;
    let mut reader = Reader { schemas: Schemas::new(&files), operations: Vec::new() };
    for (entry, item) in files.main().get("paths").entries() {
        reader.path_item(&|verb| format!("{verb} {}", entry.key), item, Side::Input, true);
    }
    for (entry, item) in
        files.main().get("webhooks").entries().chain(files.main().get("x-webhooks").entries())
    {
        reader.path_item(&|verb| format!("webhook {verb} {}", entry.key), item, Side::Output, false);
    }
    reader.schemas.finish()?;
    let mut surface = Surface::new(rules, package, String::new());
    surface.gaps = files.gaps();
    if reader.operations.is_empty() {
        let why = surface.gaps.first().map(|gap| format!(", and {}", gap.reason)).unwrap_or_default();
        return Err(Problem::lack_of_api(
            format!("it has no operation{why}"),
            "give the document that has the paths",
        ));
    }
    let mut symbols: Symbols = reader.operations.into_iter().chain(reader.schemas.symbols).collect();
    symbols.sort();
    symbols.dedup();
    surface.set_symbols(symbols);
    Ok(Some(surface))
}

struct Reader<'a> {
    schemas: Schemas<'a>,
    operations: Vec<Symbol>,
}

fn docs(node: Node) -> Docs {
    let texts = ["summary", "description"].map(|key| node.json.get(key).text().unwrap_or_default());
    Docs::new(&texts.join("\n\n"))
}

impl<'a> Reader<'a> {
    /// `side` is that of its requests: programs send them, or get them.
    fn path_item(&mut self, name: &dyn Fn(&str) -> String, item: Node<'a>, side: Side, has_callbacks: bool) {
        let files = self.schemas.files;
        let Some(item) = files.resolve(item) else { return };
        for (entry, operation) in item.entries().filter(|(entry, _)| VERBS.contains(&entry.key.as_str())) {
            let Some(operation) = files.resolve(operation) else { continue };
            // A fragment is no part of a path, and would read as the tag of a copy.
            let name = name(&entry.key.to_uppercase()).replace('#', "%23");
            let location = match std::ptr::eq(operation.file, item.file) {
                true => Location { file: item.file.path.clone(), line: item.line(entry) },
                false => operation.location(),
            };
            let members = self.members(&name, item, operation, location.line);
            self.operations.push(Symbol {
                docs: docs(operation),
                deprecated: operation.json.get("deprecated").is_true().then(|| "".into()),
                states_defaults: true,
                ..Symbol::new(&name, interface(members), side, location)
            });
            for (callback, targets) in operation.get("callbacks").entries().filter(|_| has_callbacks) {
                for (_, item) in files.resolve(targets).into_iter().flat_map(Node::entries) {
                    self.path_item(
                        &|verb| format!("callback {verb} {} of {name}", callback.key),
                        item,
                        Side::Output,
                        false,
                    );
                }
            }
        }
    }

    fn members(&mut self, name: &str, item: Node<'a>, operation: Node<'a>, line: u32) -> Vec<Member> {
        let files = self.schemas.files;
        // A line is one of the operation's file, so what is declared in another has the operation's.
        let line_of =
            |node: Node| if std::ptr::eq(node.file, operation.file) { node.location().line } else { line };
        // An operation's own parameter comes later, and so replaces that of its path.
        let parameters = item.get("parameters").items().chain(operation.get("parameters").items());
        let mut members: Vec<_> = parameters
            .filter_map(|parameter| files.resolve(parameter))
            .filter_map(|parameter| {
                let (place, own) =
                    (parameter.json.get("in").word(&PLACES)?, parameter.json.get("name").text()?);
                self.parameter(name, place, own, parameter, line_of(parameter))
            })
            .collect();
        if let Some(body) =
            operation.json.entry("requestBody").and_then(|entry| files.resolve(operation.with(&entry.value)))
        {
            let ty = self.contents(&join(name, BODY), body);
            let required = Some(body.json.get("required").is_true());
            members.push(Member { required, docs: docs(body), ..Member::new(BODY, ty, line_of(body)) });
        }
        for (status, response) in operation.get("responses").entries() {
            let Some(response) = files.resolve(response) else { continue };
            let own = join(RESPONSE, &status.key.replace('x', "X"));
            let ty = self.contents(&join(name, &own), response);
            let member = Member::new(own, ty, operation.line(status));
            members.push(Member {
                traits: Traits::RESPONSE,
                required: Some(false),
                docs: docs(response),
                ..member
            });
        }
        members.push(Member::new(SECURITY, security(files, operation), line));
        members
    }

    fn parameter(
        &mut self,
        route: &str,
        place: &str,
        name: &str,
        parameter: Node<'a>,
        line: u32,
    ) -> Option<Member> {
        let name = if place == "header" { name.to_lowercase() } else { name.to_owned() };
        if place == "header" && IMPLIED_HEADERS.contains(&name.as_str()) {
            return None;
        }
        let in_content = parameter.get("content").entries().map(|(_, media)| media.get("schema"));
        let schemas = [parameter.get("schema")].into_iter().chain(in_content);
        let mut member = self.schemas.member(&join(place, &name), schemas, route, line);
        member.required = Some(place == "path" || parameter.json.get("required").is_true());
        member.deprecated =
            member.deprecated.or(parameter.json.get("deprecated").is_true().then(|| "".into()));
        (member.docs, member.traits) = (docs(parameter), Traits::empty());
        // A path's parameters are known by their position.
        let position = route.split('{').position(|piece| piece.starts_with(&format!("{name}}}")));
        member.wire_name = position.filter(|_| place == "path").map(|at| join(place, &at.to_string()));
        let schema = Conjunction::of(self.schemas.files, [parameter.get("schema")]);
        let has_parts =
            ["items", "properties", "additionalProperties"].iter().any(|key| schema.first(key).is_some());
        if let Some(style) = style(place, parameter.json).filter(|_| has_parts) {
            member.ty.update(|ty| *ty = Type::applied(Type::Opaque(style.into()), [ty.clone()]));
        }
        Some(member)
    }

    /// A body's or a response's media types and headers.
    fn contents(&mut self, place: &str, holder: Node<'a>) -> Type {
        let mut members = Vec::new();
        for (entry, media) in holder.get("content").entries() {
            let name = format!("({})", entry.key.split(';').next().unwrap_or_default().trim().to_lowercase());
            members.push(self.schemas.member(&name, [media.get("schema")], place, holder.line(entry)));
        }
        members.iter_mut().for_each(|member| (member.traits, member.default) = (Traits::empty(), None));
        for entry in holder.json.get("headers").entries() {
            let header = self.schemas.files.resolve(holder.with(&entry.value));
            members.extend(
                header.and_then(|header| {
                    self.parameter(place, "header", &entry.key, header, holder.line(entry))
                }),
            );
        }
        self.schemas.holder(place, members, holder.location())
    }
}

/// How a list or an object is written, where that is not the usual way for its place.
fn style(place: &str, parameter: &Json) -> Option<String> {
    let usual = if matches!(place, "query" | "cookie") { "form" } else { "simple" };
    let style = parameter.get("style").text().unwrap_or(usual);
    let explodes = parameter.entry("explode").map_or(style == "form", |entry| entry.value.is_true());
    let is_usual = style == usual && explodes == (usual == "form");
    (!is_usual)
        .then(|| format!("{style}{}", if explodes && style != "deepObject" { ", exploded" } else { "" }))
}

/// A union of the ways to be let in, each a tuple of all that it takes. A scheme is known by what is sent, not by its key.
fn security(files: &Files, operation: Node) -> Type {
    let stated =
        operation.json.entry("security").map_or(files.main().json.get("security"), |entry| &entry.value);
    let needs = |way: &Json| {
        let mut needs = BTreeSet::<Name>::new();
        for entry in way.entries() {
            let scheme = files.resolve(files.main().get("components").get("securitySchemes").get(&entry.key));
            let words =
                ["type", "scheme", "in", "name"].iter().filter_map(|key| scheme?.json.get(key).text());
            let scheme =
                Some(words.collect::<Vec<_>>().join(" ").to_lowercase()).filter(|words| !words.is_empty());
            let scheme = scheme.unwrap_or(entry.key.to_string());
            needs.extend(
                entry
                    .value
                    .items()
                    .iter()
                    .filter_map(Json::text)
                    .map(|scope| format!("{scheme} {scope}").into()),
            );
            needs.insert(scheme.into());
        }
        Type::Tuple(needs.into_iter().map(Type::Opaque).collect())
    };
    match stated.items() {
        [] => needs(&Json::Null),
        ways => Type::union(ways.iter().map(needs)),
    }
}
