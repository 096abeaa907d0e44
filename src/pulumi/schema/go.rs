//! Takes a schema's surface, and gives the declarations that Go's generator must rename.
//!
//! A Go package has one set of names for its resources, types and functions. The generator hands them out in that
//! order, so a new resource can take the name of an old type or function.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::types::PROVIDER;
use crate::model::{
    Kind, Name, PulumiRole, Surface, Symbol, capitalised, display_name, last_segment, parent_path,
};

/// `packages` has the Go package of each module.
pub(super) fn renamed(
    surface: &Surface,
    packages: &BTreeMap<Name, Name>,
    has_containers: bool,
) -> BTreeMap<Name, Name> {
    let mut symbols: Vec<_> = surface.symbols.iter().filter(|symbol| symbol.is_principal()).collect();
    symbols.sort_by_key(|symbol| (symbol.kind() != Kind::Resource, symbol.kind() == Kind::Invoke));
    let (mut taken, mut renamed) = (FxHashSet::default(), BTreeMap::new());
    // A type has a copy for each side, and one name for both.
    for copies in
        symbols.chunk_by(|a, b| (a.kind(), display_name(&a.name)) == (b.kind(), display_name(&b.name)))
    {
        let symbol = copies[0];
        let path = display_name(&symbol.name);
        let (package, own) = (packages.get(parent_path(path)), capitalised(last_segment(path)));
        let needs = |name: &Name| needs(symbol, name, has_containers).into_iter().map(|name| (package, name));
        let mut names = [own.clone()].into_iter().chain(fallbacks(symbol.kind(), &own));
        let Some(name) = names.find(|name| needs(name).all(|name| !taken.contains(&name))) else { continue };
        taken.extend(needs(&name));
        renamed.extend(copies.iter().filter(|_| name != own).map(|copy| (copy.name.clone(), name.clone())));
    }
    renamed
}

fn fallbacks(kind: Kind, name: &str) -> Vec<Name> {
    let suffixed = |suffixes: &[&str]| suffixes.iter().map(|suffix| Name::from(name) + suffix).collect();
    let verb = |(old, new): (&str, &str)| Some(Name::from(new) + name.strip_prefix(old)?);
    match kind {
        Kind::Resource => suffixed(&["Resource", "Res"]),
        Kind::Type => suffixed(&["Type", "Typ"]),
        Kind::Enum => suffixed(&["Enum"]),
        _ => [("Get", "Lookup"), ("New", "Create")].into_iter().filter_map(verb).collect(),
    }
}

/// The names that a symbol takes if it is called `name`.
fn needs(symbol: &Symbol, name: &str, has_containers: bool) -> Vec<String> {
    let mut forms = match symbol.kind() {
        Kind::Resource => vec!["*", "*Input", "*Output", "*Args", "New*"],
        Kind::Type | Kind::Enum => vec!["*", "*Input", "*Output"],
        Kind::Invoke => vec!["*", "*Args", "*Result"],
        _ => Vec::new(),
    };
    if let Some(PulumiRole::Resource(resource)) = symbol.role().filter(|_| symbol.name != PROVIDER) {
        forms.extend(["*State", "Get*"].iter().filter(|_| !resource.is_component));
        forms.extend(["*Array", "*Map"].iter().filter(|_| has_containers));
    }
    forms.iter().map(|form| form.replace('*', name)).collect()
}
