//! Takes a surface that is compared with a snapshot of the first release, and drops what that release did not read.

use super::branches::asks_for_surroundings;
use super::declarations::{SLOTS, by_name};
use super::syntax::{Expr, RECEIVERS, Simple, Stmt, drop_statements};
use crate::model::{Item, Kind, Marks, Name, Operator, Surface, Symbol, Traits, Type, find_member};

const LATER: Traits = Traits::CONSTRUCTOR_ONLY
    .union(Traits::PROPERTY)
    .union(Traits::WRAPPED)
    .union(Traits::ON_INSTANCES)
    .union(Traits::ALIASED)
    .union(Traits::STUB_ONLY)
    .union(Traits::UNASSIGNED)
    .union(Traits::INFERRED)
    .union(Traits::FINAL)
    .union(Traits::CONDITIONAL)
    .union(Traits::TABLED);

/// Takes out of a module's statements what that release did not understand.
pub(super) fn simplify(statements: &mut [Stmt]) {
    for statement in statements {
        match statement {
            // It read the first branch, whichever system that is for.
            Stmt::Block { test, body } => {
                test.take_if(|test| asks_for_surroundings(test));
                simplify(body);
            }
            Stmt::Class(class) => {
                class.keywords.retain(|(name, _)| name == "total");
                forget_values(&mut class.body);
                simplify(&mut class.body);
            }
            Stmt::Function(function) => {
                // It took an async generator for a coroutine, and did not see what a method gives its class.
                let is_async = function.is_async;
                drop_statements(&mut function.body, &|own| {
                    (is_async && own.is_yield()) || assigns_to_class(own)
                });
                // It knew these only by how they end.
                for decorator in &mut function.decorators {
                    if let Some(ending @ ("property" | "classmethod" | "staticmethod")) =
                        decorator.last_name().strip_prefix("abstract")
                    {
                        *decorator = Expr::Path(Name::from("other_") + ending).into();
                    }
                }
            }
            Stmt::Simple { .. } | Stmt::Docstring(_) => {}
        }
    }
}

fn assigns_to_class(statement: &Stmt) -> bool {
    let is_of_class = |target: &Expr| target.as_path().is_some_and(|path| path.starts_with(RECEIVERS[1]));
    let Stmt::Simple { simple, .. } = statement else { return false };
    matches!(&**simple, Simple::Assign { target, .. }
        if is_of_class(target) || matches!(target, Expr::Sequence(all) if all.iter().any(is_of_class)))
}

/// It did not look at the names in `__slots__`, nor at what a second name of a property stands for.
fn forget_values(body: &mut [Stmt]) {
    let definitions = by_name(body.iter()).into_iter().flatten();
    let properties: Vec<_> =
        definitions.filter(|own| own.has_decorator("property")).map(|own| own.name.clone()).collect();
    for statement in body {
        if let Stmt::Simple { simple, .. } = statement
            && let Simple::Assign { target: Expr::Path(name), annotation, value: Some(value) } = &**simple
            && value.as_path().map_or(name == SLOTS, |path| properties.iter().any(|own| own == path))
        {
            let (target, value) = (Expr::Path(name.clone()), Some(Expr::Other(Box::default())));
            *simple = Simple::Assign { target, annotation: annotation.clone(), value }.into();
        }
    }
}

/// Whether it was made by a call, or was a method of an instance, of which that release kept only the name.
fn was_not_read(stored: &Symbol) -> bool {
    let is_method =
        |value: &Type| matches!(value, Type::Named(path) if path.id.is_none() && path.name.contains('.'));
    stored.item == Item::Constant(Type::Unstated)
        || stored.value().is_some_and(is_method)
        || stored.bases().iter().any(|base| base.as_opaque().is_some())
}

pub(super) fn forget_later_facts(surface: &mut Surface, early: &Surface) {
    surface.type_only.clear();
    surface.extents.clear();
    let later = surface.symbols.iter().filter(|symbol| surface.enum_around(&symbol.name).is_some());
    let later: Vec<_> = later.map(|symbol| symbol.id).collect();
    surface.edit_symbols(|symbols| symbols.retain(|symbol| !later.contains(&symbol.id)));
    for symbol in surface.symbols.iter_mut().filter(|symbol| !symbol.is_generated()) {
        let stored = symbol.names().find_map(|name| early.get(name));
        let is_made = |symbol: &Symbol| {
            symbol.marks().contains(Marks::TUPLE) || matches!(symbol.kind(), Kind::Enum | Kind::Function)
        };
        if let Some(stored) =
            stored.filter(|stored| was_not_read(stored) && is_made(symbol) && stored.kind() != Kind::Enum)
        {
            symbol.item = stored.item.clone();
            symbol.update_types(&|_| true, |ty| ty.update_references(|used| used.id = None));
        }
        // It compared a private alias at each use, however many those were.
        if let Some(stored) =
            stored.filter(|stored| stored.is_inlined() && symbol.kind() == Kind::Alias && symbol.is_private())
        {
            symbol.visibility = stored.visibility;
        }
        // That release took a dataclass for a record even where it has a constructor of its own.
        if let (Item::Class(class), Some(Item::Class(stored))) =
            (&mut symbol.item, stored.map(|stored| &stored.item))
            && class.record.as_deref().is_none_or(<[_]>::is_empty)
            && find_member(&class.members, "__init__").is_some()
        {
            class.record.clone_from(&stored.record);
        }
        if let (Item::Enum(declared), Some(stored)) = (&mut symbol.item, stored) {
            // It kept the text of a value that is no literal, or that is another member.
            for value in &mut declared.values {
                let is_told_anew =
                    |text: &Name| value.ty.as_opaque().is_none() || stored.member(text).is_some();
                let text = stored
                    .member(&value.name)
                    .filter(|own| own.ty.as_opaque().is_some_and(|(text, _)| is_told_anew(text)));
                text.inspect(|text| value.ty = text.ty.clone());
            }
        }
        // It did not read a model's settings, nor that a tuple's fields cannot be assigned.
        let is_frozen_model =
            symbol.marks().contains(Marks::HASHED) && symbol.is_record() && symbol.positional().is_empty();
        if is_frozen_model || symbol.marks().contains(Marks::TUPLE) {
            for field in symbol.members_mut() {
                let was = stored.and_then(|stored| stored.member(&field.name)).map(|stored| stored.traits);
                field.traits -= Traits::READ_ONLY - was.unwrap_or(Traits::READ_ONLY);
            }
        }
        symbol.heritage_mut().into_iter().for_each(|heritage| heritage.marks = Marks::empty());
        if let Item::Class(class) = &mut symbol.item {
            let is_stored = |name: &str| stored.is_some_and(|stored| stored.member(name).is_some());
            class.members.retain(|member| !member.traits.contains(Traits::TABLED) || is_stored(&member.name));
            class.members.retain(|member| !member.name.starts_with('_') || member.name.starts_with("__"));
            class.record.iter_mut().for_each(|fields| fields.retain(|name| !name.starts_with('_')));
        }
        for member in symbol.members_mut() {
            member.wire_name.take_if(|_| member.traits.contains(Traits::ALIASED));
            member.traits -= LATER;
            if let Some((Operator::Accessor, [read, _])) = member.ty.as_operation() {
                member.ty = read.clone().into();
            }
        }
    }
    surface.bind_by_name();
}
