//! Takes two declarations of one name, and gives what TypeScript makes of them: overloads, one wider interface, or a
//! type and a value side by side. `merge` does so within a file, and `augment` across files.

use crate::link::file_api::{FileApi, Target};
use crate::model::{Item, Kind, Location, Name, Side, Symbol, Type, VALUE, copy_name, join};

/// Declares a symbol. The arms go from the most specific pair of kinds to the least, as later ones match those too.
pub(super) fn merge(api: &mut FileApi, mut later: Symbol) {
    let Some(earlier) = api.find_mut(&later.name) else { return api.declare(later) };
    let line = earlier.location.line;
    let has_alias = earlier.kind() == Kind::Alias || later.kind() == Kind::Alias;
    if earlier.is_value() == later.is_value() {
        earlier.stability = earlier.stability.min(later.stability);
        later.stability = earlier.stability;
    }
    for symbol in [&mut *earlier, &mut later] {
        if let Item::Enum(declared) = &mut symbol.item {
            declared.is_constant &= !has_alias;
        }
    }
    let is_of_its_enum = |alias: &Symbol, other: &Symbol| {
        other.kind() == Kind::Enum && alias.types().any(|ty| ty.as_operation().is_some())
    };
    match (earlier.kind(), later.kind()) {
        _ if let (Item::Function(own), Item::Function(further)) = (&mut earlier.item, &later.item) => {
            own.add_overloads(further);
            earlier.deprecated.take_if(|_| later.deprecated.is_none());
        }
        (Kind::Enum, Kind::Enum) => add_members(earlier, later),
        // An enum may be written as a constant object, and an alias of its values.
        (_, Kind::Alias) if is_of_its_enum(&later, earlier) => {}
        (Kind::Alias, _) if is_of_its_enum(earlier, &later) => *earlier = later,
        (Kind::Resource, Kind::Interface) => declare_methods(api, &later),
        _ if earlier.has_members() && later.has_members() => {
            if earlier.kind() == Kind::Interface && later.kind() != Kind::Interface {
                std::mem::swap(earlier, &mut later);
            }
            // Its members have lines in their own file, which the symbol does not name.
            if later.location.file != earlier.location.file {
                later.members_mut().iter_mut().for_each(|member| member.line = earlier.location.line);
            }
            if let Some(heritage) = earlier.heritage_mut() {
                heritage.bases = [&heritage.bases, later.bases()].concat().into();
                // A declaration may leave out the type parameters that have defaults.
                if later.type_parameters().len() > heritage.type_parameters.len() {
                    heritage.type_parameters = later.type_parameters().into();
                }
            }
            add_members(earlier, later);
        }
        _ if earlier.is_value() == later.is_value()
            && (earlier.kind() == Kind::Enum) == (later.kind() == Kind::Enum) =>
        {
            *earlier = later
        }
        // A type and a value share the name. The type keeps it, and the value gets a marked copy.
        _ => {
            if earlier.is_value() || (earlier.kind() == Kind::Enum && !later.is_value()) {
                std::mem::swap(earlier, &mut later);
            }
            later.name = copy_name(&later.name, VALUE);
            merge(api, later);
        }
    }
    // The symbol is now more than its first text, so the next version must not copy it for that.
    api.texts.remove(&line);
}

/// For a class whose methods are symbols of their own: declares those that an interface adds to it.
fn declare_methods(api: &mut FileApi, interface: &Symbol) {
    for method in interface.members().iter().filter(|member| matches!(*member.ty, Type::Function(_))) {
        let location = Location { file: interface.location.file.clone(), line: method.line };
        let item = Item::Function(Type::clone(&method.ty));
        let function = Symbol::new(join(&interface.name, &method.name), item, Side::Output, location);
        merge(api, Symbol { docs: method.docs.clone(), deprecated: method.deprecated.clone(), ..function });
    }
}

fn add_members(symbol: &mut Symbol, mut further: Symbol) {
    if let Some((own, further)) = symbol.member_list().zip(further.member_list()) {
        own.append(further);
    }
}

/// Adds what another file declares for this module. Both are anchored, and `holder` is that file's module.
pub(super) fn augment(api: &mut FileApi, mut added: FileApi, holder: &Name) {
    // What it declares in a module that is one value, it declares inside that value.
    let namespace = match &api.assigned {
        Some(Target::Local(name) | Target::Alias(name)) if added.assigned.is_none() => name.clone(),
        _ => Name::default(),
    };
    for symbol in std::mem::take(&mut added.symbols) {
        let is_inside =
            api.find(&symbol.name).is_none() || api.find(&join(&namespace, &symbol.name)).is_some();
        let name = join(if is_inside { &namespace } else { "" }, &symbol.name);
        merge(api, Symbol { name, ..*symbol });
    }
    for (name, target) in added.scope {
        match target {
            Target::Local(_) if !namespace.is_empty() => {}
            Target::Alias(outer) if outer == name => {
                _ = api.scope.entry(name.clone()).or_insert(Target::Imported { module: holder.clone(), name })
            }
            target => _ = api.scope.entry(name).or_insert(target),
        }
    }
    if namespace.is_empty() {
        added.exports.into_iter().for_each(|(name, target)| _ = api.exports.entry(name).or_insert(target));
    }
    api.nested_exports.extend(added.nested_exports);
    api.star_exports.extend(added.star_exports);
    api.hidden.extend(added.hidden);
    api.assigned = api.assigned.take().or(added.assigned);
}
