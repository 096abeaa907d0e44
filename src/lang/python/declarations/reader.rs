//! The state of reading one module. The methods that declare things are in the modules beside this one.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::annotation::Annotations;
use crate::lang::python::syntax::{Expr, Function, Stmt, decorator};
use crate::link::file_api::FileApi;
use crate::model::{Docs, Item, Location, Name, Remark, Side, Symbol};

pub(in crate::lang::python) struct Reader {
    pub file: Arc<str>,
    /// What has been read so far. Its scope is complete from the start.
    pub api: FileApi,
}

impl Reader {
    pub fn symbol(&self, name: impl Into<Name>, item: Item, side: Side, line: u32) -> Symbol {
        Symbol { states_defaults: true, ..Symbol::new(name, item, side, self.location(line)) }
    }

    pub fn location(&self, line: u32) -> Location {
        Location { file: self.file.clone(), line }
    }

    pub fn annotations(&self) -> Annotations<'_> {
        Annotations::new(&self.api.scope)
    }
}

/// The docs of a class or function, without its list of parameters.
pub(in crate::lang::python) fn prose(docstring: &str) -> Docs {
    Docs::new(&docstring[..memchr::memmem::find(docstring.as_bytes(), b":param ").unwrap_or(docstring.len())])
}

/// The functions among these statements, those of one name together, in the order in which they first come.
pub(in crate::lang::python) fn by_name<'s, 'a>(
    statements: impl Iterator<Item = &'s Stmt<'a>>,
) -> Vec<Vec<&'s Function<'a>>> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for statement in statements {
        if let Stmt::Function(function) = statement {
            let place = *places.entry(&function.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(&**function);
        }
    }
    groups
}

pub(super) fn deprecation(decorators: &[Rc<Expr>]) -> Option<Remark> {
    let call = decorator(decorators, "deprecated")?.as_call();
    let message = call.and_then(|call| call.first_string().or_else(|| call.keyword("reason")?.as_str()));
    Some(message.unwrap_or_default().trim().into())
}
