//! Takes a file, and gives the requests of each function and method in it, and of those that hand their work on.

use rustc_hash::FxHashMap;

use super::code::{Body, last_name, receiver};
use super::requests::{self, Found};
use crate::lang::program::{Expr, Form, Item, Node, Stmt, is_temporary};
use crate::model::http::Request;
use crate::model::{Name, join};

/// A method leads to its request through no more functions than this.
const LONGEST_WAY: usize = 3;

struct Sender<'a> {
    /// Empty for a function.
    class: Name,
    name: &'a str,
    body: Body<'a>,
}

#[derive(Default)]
struct Senders<'a>(Vec<Sender<'a>>);

impl<'a> Senders<'a> {
    /// `within` is the position of the innermost function that has a name.
    fn visit(&mut self, node: Node<'a>, class: &str, within: Option<usize>) {
        within.inspect(|&at| self.0[at].body.note(node));
        match node {
            // A function's own closures do its work.
            Node::Stmt(Stmt::Declare(_, value @ Expr { form: Form::Function(_), .. }))
                if within.is_some() =>
            {
                self.visit(Node::Expr(value), "", within)
            }
            Node::Stmt(Stmt::Declare(name, value)) if !is_temporary(name) => {
                self.named(name, value, class, within)
            }
            Node::Stmt(Stmt::Assign(target, value)) => self.named(last_name(target), value, class, within),
            Node::Expr(Expr { form: Form::Object(items), .. }) => items.iter().for_each(|item| match item {
                Item::Named(name, _, value) => self.named(name, value, "", within),
                other => self.visit(Node::Expr(other.value()), "", within),
            }),
            _ => node.for_each_child(&mut |child| self.visit(child, class, within)),
        }
    }

    fn named(&mut self, name: &'a str, value: &'a Expr, class: &str, within: Option<usize>) {
        match &value.form {
            Form::Class { .. } => self.visit(Node::Expr(value), &join(class, name), None),
            Form::Function(_) => {
                self.0.push(Sender { class: class.into(), name, body: Body::default() });
                self.visit(Node::Expr(value), "", Some(self.0.len() - 1));
            }
            _ => self.visit(Node::Expr(value), "", within),
        }
    }
}

/// Whether `called` is a helper that a generator writes for this function alone, as `__list`, `list_endpoint` and `$do` are.
fn is_helper(called: &str, of: &str) -> bool {
    let rest = called.trim_start_matches('_').strip_prefix(of.trim_start_matches('_'));
    called.starts_with('$') || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', 'R']))
}

pub(super) fn requests(program: &[Stmt], source: &str) -> Vec<Request> {
    let mut senders = Senders::default();
    program.iter().for_each(|statement| senders.visit(Node::Stmt(statement), "", None));
    let senders = senders.0;
    let mut found: Vec<Vec<Found>> =
        senders.iter().map(|sender| requests::of(&sender.body, source)).collect();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    senders.iter().enumerate().for_each(|(at, sender)| by_name.entry(sender.name).or_default().push(at));
    let helper_of = |(at, sender): (usize, &Sender)| {
        let callees =
            sender.body.calls.iter().flat_map(|(callee, _)| [*callee].into_iter().chain(receiver(callee)));
        callees.map(last_name).filter(|called| is_helper(called, sender.name)).find_map(|called| {
            // Of those with that name, it is the one in the same class, or else the last before it.
            let all = by_name.get(called)?;
            let (before, after) = all.split_at(all.partition_point(|&other| other < at));
            let next = after.iter().find(|&&other| other != at);
            next.filter(|&&other| senders[other].class == sender.class && called != sender.name)
                .or(before.last())
                .copied()
        })
    };
    let helpers: Vec<_> = senders.iter().enumerate().map(helper_of).collect();
    for _ in 0..LONGEST_WAY {
        for (at, helper) in helpers.iter().enumerate() {
            if let Some(helper) = helper.filter(|_| found[at].is_empty()) {
                found[at] = found[helper].clone();
            }
        }
    }
    let of_sender = |(sender, found): (Sender, Vec<Found>)| {
        let own = Name::from(sender.name);
        let (symbol, member) = if sender.class.is_empty() { (own, None) } else { (sender.class, Some(own)) };
        found.into_iter().map(move |(route, sent)| Request {
            symbol: symbol.clone(),
            member: member.clone(),
            route,
            sent,
        })
    };
    senders.into_iter().zip(found).flat_map(of_sender).collect()
}
