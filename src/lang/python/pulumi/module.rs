//! Takes the top-level statements of one of Pulumi's modules, and declares each.

use super::config;
use super::detect::{is_hand_written, resource_base};
use super::layer::Layer;
use super::needs::Generated;
use crate::lang::limiter;
use crate::lang::python::declarations::{Reader, by_name};
use crate::lang::python::skeleton;
use crate::lang::python::syntax::{Class, Expr, Simple, Stmt};
use crate::lang::sharing::Reuse;
use crate::link::file_api::{FileApi, Target};
use crate::model::{Spelling, Symbol};

/// `None` if a class that the skeleton deferred needs the parser after all, or the time for the file ran out.
pub(in crate::lang::python) fn read(
    reader: &mut Reader,
    statements: &[&Stmt],
    source: &str,
    mut reuse: Reuse,
) -> Option<()> {
    let scope = &reader.api.scope;
    let classes = statements.iter().filter_map(|statement| statement.as_class());
    let (resources, others): (Vec<_>, Vec<_>) =
        classes.partition(|class| resource_base(scope, class).is_some());
    let is_generated = !resources.iter().any(|class| is_hand_written(scope, class));
    if !is_generated {
        reuse = Reuse::default();
    }
    reader.api.positions.reserve(others.len() + 3 * resources.len());

    // Resources and functions adopt their Args and result classes, so those are read first.
    let mut layer = Layer::new(reader, is_generated);
    reuse.bind_to(layer.meaning);
    for class in others {
        if class.unread.is_empty() {
            layer.class(class, "")
        } else {
            layer.deferred_class(class, source, &reuse)?
        }
    }
    for class in resources {
        class.unread.is_empty().then(|| layer.resource(class))?;
    }
    for overloads in by_name(statements.iter().copied()) {
        layer.function(&overloads, "");
    }
    for statement in statements {
        limiter::may_go_on().then_some(())?;
        if let Stmt::Simple { line, simple } = statement
            && !layer.config_assignment(simple, *line)
        {
            layer.reader.variable(simple, *line);
        }
    }
    layer.pair_twins();
    config::export(&mut reader.api);
    let imports_builtins = reader
        .api
        .scope
        .values()
        .any(|target| matches!(target, Target::Absolute(name) if name == "builtins"));
    reader
        .api
        .spellings
        .extend((imports_builtins && reader.api.is_generated()).then_some(Spelling::QualifiedBuiltins));
    Some(())
}

/// Reads the two generated files that do not import Pulumi: the config's `__init__.py`, and the table in which the oldest
/// SDKs keep their wire names.
pub(in crate::lang::python) fn read_helpers(api: &mut FileApi, statements: &[&Stmt]) {
    config::pass_on(api);
    for statement in statements {
        if let Stmt::Simple { simple, .. } = statement
            && let Simple::Assign { target: Expr::Path(name), value: Some(Expr::Dict(entries)), .. } =
                &**simple
            && name.ends_with("SNAKE_TO_CAMEL_CASE_TABLE")
        {
            let pairs = entries
                .iter()
                .filter_map(|(name, wire)| Some((name.as_str()?.into(), wire.as_str()?.into())));
            api.wire_names.extend(pairs);
        }
    }
}

impl Layer<'_> {
    /// Copies the type from the old version if that has the same text, and reads its body otherwise.
    fn deferred_class(&mut self, class: &Class, source: &str, reuse: &Reuse) -> Option<()> {
        let (first, last) = (class.unread.first()?, class.unread.last()?);
        let decorators = class.decorators.iter().map(|decorator| decorator.last_name());
        let header: String =
            decorators.chain(class.bases.iter().map(Expr::last_name)).flat_map(|word| [word, " "]).collect();
        let body = &source[first.span(source).start..last.span(source).end];
        let layout = [first.number - class.line, first.indent, class.is_total().into()].map(u32::to_le_bytes);
        let fingerprint = reuse.fingerprint(&[header.as_bytes(), layout.as_flattened(), body.as_bytes()]);
        // A resource or function changes the classes that it adopts.
        let spellings =
            match reuse.symbol(&class.name, fingerprint, class.line).filter(|(old, _)| old.owner().is_none())
            {
                Some((mut symbol, spellings)) => {
                    symbol.set_twin(None);
                    self.reader.api.declare(Symbol { location: self.reader.location(class.line), ..symbol });
                    spellings
                }
                None => {
                    let others = std::mem::take(&mut self.reader.api.spellings);
                    self.class(&skeleton::complete(class, &Generated::of_type(class))?, "");
                    std::mem::replace(&mut self.reader.api.spellings, others)
                }
            };
        self.reader.api.note_text(class.line, fingerprint, spellings);
        Some(())
    }
}
