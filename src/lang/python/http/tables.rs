//! Takes the classes of a client whose types stand only in dicts that it checks as it runs, and gives their members.
//!
//! A model has `openapi_types`, as in `{"litres": (int, none_type), "tags": ([Tag],)}`, and each endpoint has the same for
//! its parameters.

use crate::lang::http::{assignments, text_of};
use crate::lang::program::{Expr, Form, Item, Node, Stmt};
use crate::link::file_api::Wiring;
use crate::model::http::Sent;
use crate::model::{Member, Name, Parameter, Passing, Primitive, Signature, Type};

const TYPES: &str = "openapi_types";

/// The items of a dict, or of the one that a function returns.
fn items(table: &Expr) -> &[Item] {
    match &table.form {
        Form::Object(items) | Form::List(items) => items,
        Form::Function(function) if let [.., Stmt::Return(result), Stmt::Leave] = &function.body[..] => {
            items(result)
        }
        _ => &[],
    }
}

/// A key may be a tuple of one name.
fn entries(table: &Expr) -> impl Iterator<Item = (Name, &Expr)> {
    items(table).iter().filter_map(|item| match item {
        Item::Named(key, _, value) => Some((key.clone(), value)),
        Item::Computed(key, value) => Some((text_of(items(key).first()?.value())?, value)),
        _ => None,
    })
}

/// The first value of this key, at any depth.
fn entry<'a>(within: &'a Expr, wanted: &str) -> Option<&'a Expr> {
    let mut found = None;
    Node::Expr(within).walk(&mut |node| {
        if let (Node::Expr(table @ Expr { form: Form::Object(_), .. }), None) = (node, found) {
            found = entries(table).find(|(key, _)| key == wanted).map(|(_, value)| value);
        }
        found.is_none()
    });
    found
}

/// The union of a tuple of types.
fn type_of(tuple: &Expr) -> Type {
    let arm = |item: &Item| match &item.value().form {
        Form::Name(name) => match name.as_str() {
            "str" => Type::Primitive(Primitive::String),
            "int" => Type::Primitive(Primitive::Integer),
            "float" => Type::Primitive(Primitive::Number),
            "bool" => Type::Primitive(Primitive::Boolean),
            "none_type" => Type::NULL,
            "date" | "datetime" => Type::Named(format!("datetime.{name}").into()),
            "dict" | "list" => Type::Any,
            model => Type::Named(model.into()),
        },
        Form::List(_) => Type::list(type_of(item.value())),
        Form::Object(map) if let [only] = &map[..] => Type::map(type_of(only.value())),
        _ => Type::Unstated,
    };
    let arms: Vec<_> = items(tuple).iter().map(arm).collect();
    match () {
        _ if arms.is_empty() => Type::Unstated,
        _ if arms.contains(&Type::Any) => Type::Any,
        _ => Type::union(arms),
    }
}

fn fields(class: &[(&str, &Expr)], line_at: &dyn Fn(usize) -> u32) -> Vec<Member> {
    let table =
        |wanted| class.iter().filter(move |(name, _)| *name == wanted).flat_map(|(_, table)| entries(table));
    // The constructor of a model that is made of others does not say what they require.
    let is_composed = table("_composed_schemas").next().is_some();
    let field = |(name, types): (Name, &Expr)| {
        let allowed =
            table("allowed_values").filter(|(of, _)| *of == name).flat_map(|(_, values)| items(values));
        let mut allowed: Vec<_> =
            allowed.filter_map(|value| Some(Type::string_literal(&text_of(value.value())?))).collect();
        let mut ty = type_of(types);
        if !allowed.is_empty() && ty.has_arm(&Type::Primitive(Primitive::String)) {
            allowed.extend(ty.has_arm(&Type::NULL).then_some(Type::NULL));
            ty = Type::union(allowed);
        }
        Member {
            required: (!is_composed).then_some(false),
            ..Member::new(name, ty, line_at(types.span.start))
        }
    };
    table(TYPES).filter(|(_, types)| matches!(types.form, Form::List(_))).map(field).collect()
}

/// The signature of an endpoint, and what it sends.
fn endpoint(settings: &Expr) -> Option<(Signature, Vec<Sent>)> {
    let parameter = |(name, types)| Parameter::new(name, type_of(types), Passing::Keyword, false);
    let parameters = entries(entry(settings, TYPES)?).map(parameter).collect();
    let wire_names = entry(settings, "attribute_map")?;
    let sent = entries(entry(settings, "location_map")?).filter_map(|(name, place)| {
        match text_of(place)?.as_str() {
            "body" => Some(Sent::Whole { from: vec![name], without: Vec::new() }),
            "query" | "form" => {
                Some(Sent::Field { key: text_of(entry(wire_names, &name)?)?, from: vec![name], model: None })
            }
            _ => None,
        }
    });
    Some((Signature::new(parameters, type_of(entry(settings, "response_type")?)), sent.collect()))
}

pub(super) fn read(program: &[Stmt], line_at: &dyn Fn(usize) -> u32, wiring: &mut Wiring) {
    for (class, value) in assignments(program) {
        let Form::Class { body, .. } = &value.form else { continue };
        let own = assignments(body);
        let is_true =
            |value: &Expr| matches!(&value.form, Form::Plain(flag) if *flag == Type::boolean_literal(true));
        wiring.nullable.extend(
            own.iter().any(|(name, value)| *name == "_nullable" && is_true(value)).then(|| class.into()),
        );
        let mut members = fields(&own, line_at);
        for (name, settings) in own {
            let Some((method, (signature, sent))) = name.strip_suffix("_endpoint").zip(endpoint(settings))
            else {
                continue;
            };
            members.push(Member::new(method, Type::function(signature), 0));
            let requests = wiring.http.requests.iter_mut();
            let own = requests
                .filter(|request| request.member.as_deref() == Some(method) && request.symbol == class);
            own.for_each(|request| request.sent.clone_from(&sent));
        }
        wiring.tables.extend((!members.is_empty()).then(|| (class.into(), members)));
    }
}
