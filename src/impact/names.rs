//! Follows a dotted path into the package, and finds the names on it that are not there.

use super::changes::Row;
use super::effects::{causes, effects};
use super::fault::{Fault, Refusal};
use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Site, Typed, Value};
use crate::link::file_api::DEFAULT;
use crate::model::{
    ANY_NAME, EntryFile, FOREIGN_STAR, Kind, Member, Name, Parameter, Passing, Symbol, Traits, Type, VALUE,
    Version, Ways, ancestors, copy_name, display_name, join, last_segment, parent_path,
};

/// What the language gives each module.
const OF_MODULES: [&str; 8] =
    ["__all__", "__dict__", "__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__"];

impl<'a> Tracer<'a> {
    /// The class, resource or enum that a path leads to.
    pub fn type_at(&self, path: &str) -> Option<&'a Symbol> {
        let symbol = self.sdk.surface.unaliased(self.sdk.symbol(path)?);
        if let (Kind::Alias, Some(passed_on @ Type::Named(_))) = (symbol.kind(), symbol.value()) {
            self.sdk.lack_types(passed_on);
        }
        Some(symbol)
    }

    pub fn step_into(&mut self, path: &str, name: &str, at: Site) -> Value {
        let (sdk, full) = (self.sdk, join(path, name));
        let module = sdk.surface.importable.get(&full).cloned();
        if self.is_only_a_subpath(path, name) {
            return self.missing_name(&full, at);
        } else if sdk.symbol(&full).is_some() || sdk.symbol(&copy_name(&full, VALUE)).is_some() {
            self.mention(&full, at);
            // A module may have the name of something that its package exports.
            let is_plain_value = self.type_at(&full).is_some_and(Symbol::is_value) && !sdk.holds_names(&full);
            return if is_plain_value { self.value_at(&full, at) } else { Value::Path(full) };
        } else if let Some(Some(module)) = module {
            return Value::Path(module);
        } else if sdk.holds_names(&full) {
            return Value::Path(full);
        }
        match self.type_at(path) {
            Some(values) if values.kind() == Kind::Enum => return self.enum_value(values, name, at),
            Some(class) if class.has_members() && class.gives_value() => {
                let is_maker = name == sdk.surface.constructor_name()
                    || (class.kind() == Kind::Resource && name == "get");
                return match is_maker {
                    true => Value::Path(full),
                    false => self.read_from_class(class, name, at),
                };
            }
            _ => {}
        }
        match self.value_at(path, at) {
            Value::Path(_) if module.is_some() => Value::Unknown,
            Value::Path(_) if name == DEFAULT && self.has_implied_default(path) => Value::Path(path.into()),
            Value::Path(_) if sdk.symbol(path).is_some() && !sdk.holds_names(path) => {
                if self.expect_value(path, at) { Value::Unknown } else { Value::lost() }
            }
            Value::Path(_) => self.missing_name(&full, at),
            value => self.member(&value, name, at),
        }
    }

    /// `lib/tools` and the `tools` that `lib` exports have one path here, and there may be only the first.
    fn is_only_a_subpath(&self, module: &str, name: &str) -> bool {
        let (surface, full) = (self.sdk.surface, join(module, name));
        let lacks = |file: &EntryFile| {
            [name, ANY_NAME].iter().all(|it| {
                !surface.importable.contains_key(&join(&file.path, it))
                    && self.sdk.symbol(&join(&file.path, it)).is_none()
            })
        };
        surface.entry_files.contains_key(&full)
            && self.sdk.symbol(&full).is_none()
            && surface.entry_files.get(module).is_some_and(lacks)
    }

    /// The program uses a path as a value, which in some languages a type is not. Says whether it is one.
    pub fn expect_value(&mut self, path: &str, at: Site) -> bool {
        let sdk = self.sdk;
        if let Value::Path(path) = self.value_at(path, at)
            && let Some(symbol) =
                self.type_at(&path).filter(|_| sdk.rules.types.values_are_named_apart && !sdk.is_generated)
            && (!symbol.gives_value() || sdk.surface.is_type_only(&path))
        {
            let names = [path];
            self.refuse(Fault::new(
                at,
                Refusal::Loading,
                &names,
                None,
                causes(&sdk.changes.rows_of(&names, None)),
            ));
            return false;
        }
        true
    }

    pub fn as_checked_value(&mut self, value: Value, at: Site) -> Value {
        match &value {
            Value::Path(path) if !self.expect_value(path, at) => Value::lost(),
            _ => value,
        }
    }

    /// Where a class has the methods of its instances, they take the instance first.
    fn read_from_class(&mut self, class: &Symbol, name: &str, at: Site) -> Value {
        let (sdk, whole) = (self.sdk, Typed::instance(class));
        let is_unbound =
            |member: &Member| member.traits & (Traits::METHOD | Traits::STATIC) == Traits::METHOD;
        let member = sdk.shape(&whole.ty).and_then(|shape| shape.member(name).cloned());
        // What `__getattr__` gives, only instances have.
        if member.is_none() && sdk.is_closed_but_for_instances(class, name) {
            let names = sdk.names(class);
            let causes = causes(&sdk.changes.rows_of(&names, Some(name)));
            self.refuse(Fault::new(at, Refusal::Member(whole.ty), &names, Some(name), causes));
            return Value::lost();
        }
        match (self.read(&whole, name, at, false), member) {
            (Value::Typed(method), Some(member)) if is_unbound(&member) && sdk.rules.classes.are_callable => {
                // Findings count the parameters as a call on an instance does.
                let mut method = Typed { names: Vec::new(), ..Typed::clone(&method) };
                if let Type::Function(overloads) = &mut method.ty {
                    let instance = Parameter::new("self", Type::Any, Passing::Position, true);
                    overloads.iter_mut().for_each(|overload| overload.parameters.insert(0, instance.clone()));
                }
                Value::Typed(method.into())
            }
            (_, Some(member))
                if member.traits.contains(Traits::PROPERTY) && !member.traits.contains(Traits::STATIC) =>
            {
                Value::Unknown
            }
            (value, _) => value,
        }
    }

    /// Whether a default import gives the whole module, as it does for CommonJS. One that had a default of its own is
    /// not what the program wants.
    fn has_implied_default(&self, module: &str) -> bool {
        !self.sdk.surface.entry_files.get(module).is_some_and(|file| file.is_es_module)
            && (self.sdk.in_old_version(&join(module, DEFAULT)).is_none()
                || (self.ways(module).contains(Ways::REQUIRE) && self.was_assigned(module)))
    }

    fn ways(&self, module: &str) -> Ways {
        let installed = self.sdk.surface.installed.as_ref();
        installed
            .and_then(|it| it.imports.get(module.replace('.', "/").as_str()))
            .copied()
            .unwrap_or_default()
    }

    fn was_assigned(&self, module: &str) -> bool {
        let installed = self.sdk.other_surface().installed.as_ref();
        let ways = installed.and_then(|it| it.imports.get(module.replace('.', "/").as_str()));
        ways.is_some_and(|ways| ways.contains(Ways::ASSIGNED))
    }

    /// What a path is where a value is wanted. A class, a resource, a provider's function and a module stay paths.
    pub fn value_at(&mut self, path: &str, at: Site) -> Value {
        let sdk = self.sdk;
        let is_assigned = |module: &str| {
            (self.ways(module).contains(Ways::ASSIGNED) || module.starts_with('/'))
                && sdk.symbol(&join(module, DEFAULT)).is_some()
        };
        let declared = sdk.symbol(&copy_name(path, VALUE)).or_else(|| sdk.symbol(path));
        match declared.map(|symbol| (symbol, sdk.surface.unaliased(symbol))) {
            Some((symbol, meant)) if meant.is_value() => {
                let names = sdk.names(symbol);
                let ty = meant.value().cloned().unwrap_or(Type::Unstated);
                // A change to a function is weighed at its call.
                let rows = if matches!(ty, Type::Function(_)) {
                    Vec::new()
                } else {
                    sdk.changes.rows_of(&names, None)
                };
                self.output(Typed { causes: causes(&rows), ..Typed::new(ty, names) })
            }
            None if last_segment(path) != DEFAULT && is_assigned(path) => {
                self.value_at(&join(path, DEFAULT), at)
            }
            // The value that `export =` gives may have a member with the name of one of its types.
            Some((_, meant)) if !meant.gives_value() && is_assigned(parent_path(path)) => {
                match self.value_at(parent_path(path), at) {
                    Value::Typed(whole) if self.declares(&whole, last_segment(path)) => {
                        self.read(&whole, last_segment(path), at, false)
                    }
                    _ => Value::Path(path.into()),
                }
            }
            _ => Value::Path(path.into()),
        }
    }

    /// The same for each arm of a value.
    pub fn as_value(&mut self, value: &Value, at: Site) -> Value {
        Value::either(value.arms().iter().map(|arm| match arm {
            Value::Path(path) => self.value_at(path, at),
            other => other.clone(),
        }))
    }

    /// The findings about what the old version has at this path, or about the module that held it.
    fn rows_at(&self, path: &str) -> Vec<Row<'a>> {
        let old = self.sdk.in_old_version(path).into_iter();
        let names = [path].into_iter().chain(old.map(|symbol| display_name(&symbol.name)));
        let rows = self.sdk.changes.rows_of(&names.map(Name::from).collect::<Vec<_>>(), None);
        let of_modules =
            || ancestors(path).flat_map(|module| self.sdk.changes.rows_of(&[module.into()], None)).collect();
        let mut rows: Vec<_> = if rows.is_empty() { of_modules() } else { rows };
        rows.retain(|(_, change)| effects(change).is_gone);
        rows
    }

    pub fn missing_name(&mut self, path: &str, at: Site) -> Value {
        if self
            .lost_modules
            .get(&(at.file, path.into()))
            .is_some_and(|import| *import != at && self.held.is_empty())
        {
            return Value::Unknown;
        }
        let (surface, module) = (self.sdk.surface, parent_path(path));
        let (star, any) = (join(module, FOREIGN_STAR), join(module, ANY_NAME));
        let stars: Vec<_> =
            surface.symbols.starting_with(&star).map(|symbol| &symbol.name[star.len()..]).collect();
        stars.iter().for_each(|specifier| self.sdk.lack(specifier));
        let is_open = !stars.is_empty()
            || surface.importable.contains_key(&any)
            || surface.bindings.contains_key(&any)
            || OF_MODULES.contains(&last_segment(path))
            || !surface.gaps.is_empty();
        let rows = if self.sdk.version == Version::New { self.rows_at(path) } else { Vec::new() };
        if !is_open || self.is_surely_gone(&rows, at) {
            self.refuse(Fault::new(at, Refusal::Name, &[path.into()], None, causes(&rows)));
            return Value::lost();
        }
        Value::Unknown
    }

    /// Notes that the program writes this path.
    pub fn mention(&mut self, path: &str, at: Site) {
        let declared = self.sdk.symbol(path).map(|symbol| self.sdk.names(symbol)).unwrap_or_default();
        self.hit_each(at, &self.sdk.changes.rows_of(&declared, None), |effects| effects.when_named);
    }

    /// The program asks for a class, as `except` does, which others may no longer extend.
    pub fn mention_as_base(&mut self, class: &Symbol, at: Site) {
        self.sdk
            .changes
            .lost_heirs(class.id)
            .iter()
            .for_each(|&finding| self.hit((at, finding), Verdict::Unfollowed));
    }

    fn enum_value(&mut self, values: &Symbol, name: &str, at: Site) -> Value {
        let names = self.sdk.names(values);
        let rows = self.sdk.changes.rows_of(&names, Some(name));
        let Some(value) = values.member(name) else {
            let refusal = Refusal::Member(Type::Named(values.reference()));
            self.refuse(Fault::new(at, refusal, &names, Some(name), causes(&rows)));
            return Value::Unknown;
        };
        // A provider is sent the value, where other code only compares it with the same name.
        let is_sent = self.sdk.is_generated;
        self.hit_each(at, &rows, |effects| {
            (effects.is_retyped && is_sent).then_some(Verdict::Risky).or(effects.when_read)
        });
        let own = match values.is_nominal_enum() {
            true => Type::Named(join(&values.name, &value.name).into()),
            false => Type::clone(&value.ty),
        };
        // It fits where its enum is wanted, and where just this value is.
        let ty = Type::union([own, Type::Named(values.reference())]);
        Value::Typed(Typed { is_narrowed: true, ..Typed::new(ty, Vec::new()) }.into())
    }
}
