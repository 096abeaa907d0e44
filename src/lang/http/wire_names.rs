//! Takes a file, and gives the wire names that its tables and annotations state, by type and member.

use std::collections::BTreeMap;

use super::code::{assignments, last_name, text_of};
use crate::lang::program::{Expr, Form, Item, Node, Stmt};
use crate::model::{Name, join};

type Tables = BTreeMap<Name, BTreeMap<Name, Name>>;

/// The members of a class that map each of its fields to a wire name.
const TABLES: [&str; 2] = ["_field_remappings", "attribute_map"];

fn pairs(table: &Expr) -> impl Iterator<Item = (Name, Name)> {
    let items = if let Form::Object(items) = &table.form { &items[..] } else { &[] };
    items.iter().filter_map(|item| match item {
        Item::Named(key, _, value) => Some((key.clone(), text_of(value)?)),
        _ => None,
    })
}

/// The `alias=` of a field's annotation or default.
fn alias(field: &Expr) -> Option<Name> {
    let mut found = None;
    Node::Expr(field).walk(&mut |node| {
        if let Node::Expr(Expr { form: Form::Call { arguments, .. }, .. }) = node {
            let named =
                arguments.iter().find(|item| matches!(item, Item::Named(name, ..) if name == "alias"));
            found = found.take().or_else(|| text_of(named?.value()));
        }
        !matches!(node, Node::Expr(Expr { form: Form::Function(_), .. }))
    });
    found
}

/// What the schema that encodes or decodes a type renames: `remap(value, {own: "wire"})` or `own: property("wire")`.
fn of_schema(schema: &Expr, is_inbound: bool) -> Vec<(Name, Name)> {
    let mut found = Vec::new();
    Node::Expr(schema).walk(&mut |node| {
        let Node::Expr(expr) = node else { return true };
        match &expr.form {
            Form::Call { callee, arguments }
                if let ("remap", [_, table]) = (last_name(callee).trim_end_matches('$'), &arguments[..]) =>
            {
                found.extend(pairs(table.value()).map(|(a, b)| if is_inbound { (b, a) } else { (a, b) }));
            }
            Form::Object(items) => found.extend(items.iter().filter_map(|item| match item {
                Item::Named(own, _, Expr { form: Form::Call { callee, arguments }, .. })
                    if last_name(callee) == "property" =>
                {
                    Some((own.clone(), text_of(arguments.first()?.value())?))
                }
                _ => None,
            })),
            _ => {}
        }
        true
    });
    found
}

fn add(body: &[Stmt], class: &str, tables: &mut Tables) {
    for (name, value) in assignments(body) {
        let (holder, found) = match &value.form {
            Form::Class { body, .. } => {
                add(body, &join(class, name), tables);
                continue;
            }
            _ if class.is_empty() => {
                let (holder, role) = name.split_once('$').unwrap_or((name, ""));
                (holder, of_schema(value, role.starts_with("inbound")))
            }
            _ if TABLES.contains(&name) => (class, pairs(value).collect()),
            _ => (class, Vec::from_iter(alias(value).map(|wire| (name.into(), wire)))),
        };
        for (own, wire) in found.into_iter().filter(|(own, wire)| own != wire) {
            tables.entry(holder.into()).or_default().insert(own, wire);
        }
    }
}

pub(super) fn read(program: &[Stmt]) -> Tables {
    let mut tables = Tables::new();
    add(program, "", &mut tables);
    tables
}
