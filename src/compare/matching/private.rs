//! Finds the private declarations that changed, by themselves or through others that they mention.
//!
//! These have no rows of their own, so a type that mentions one may have changed though its text has not.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Both, Name, Surface, Symbol};

pub(super) fn changed<'a>(Both { old, new }: Both<&'a Surface>) -> FxHashSet<&'a Name> {
    let differs = |other: &'a Surface| {
        move |symbol: &&Symbol| {
            !other
                .get(&symbol.name)
                .filter(|symbol| symbol.is_private())
                .is_some_and(|twin| twin.declares_the_same(symbol))
        }
    };
    let private = |surface: &'a Surface| surface.symbols.iter().filter(|symbol| symbol.is_private());
    let mut pending: Vec<_> =
        private(old).filter(differs(new)).chain(private(new).filter(differs(old))).map(|s| &s.name).collect();
    let mut users: FxHashMap<&Name, Vec<&Name>> = FxHashMap::default();
    for user in private(old) {
        user.types().for_each(|ty| {
            ty.for_each_reference(&mut |used| users.entry(&used.name).or_default().push(&user.name))
        });
    }
    let mut changed = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if changed.insert(name) {
            pending.extend(users.remove(name).unwrap_or_default());
        }
    }
    changed
}
