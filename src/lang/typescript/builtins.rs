//! Gives the global types of `builtins.d.ts` as symbols, under the names by which linked types refer to them.

use std::sync::LazyLock;

use super::reader::Ordinary;
use super::{declarations, parser};
use crate::lang::sharing::Reuse;
use crate::model::{Name, Symbol};
use crate::types::standard::GLOBAL;

pub(super) fn all() -> &'static [Symbol] {
    static ALL: LazyLock<Vec<Symbol>> = LazyLock::new(|| {
        let file =
            parser::parse("builtins.d.ts", include_str!("builtins.d.ts")).expect("the built-in types parse");
        let (api, _) = declarations::read(&file, &Ordinary, false, Reuse::default());
        let mut symbols: Vec<_> = api.symbols.into_iter().map(|symbol| *symbol).collect();
        for symbol in &mut symbols {
            symbol.name.insert_str(0, GLOBAL);
            symbol.sort_members();
            symbol.update_types(&|_| true, |ty| {
                ty.update_references(|written| written.name = Name::from(GLOBAL) + &written.name)
            });
        }
        symbols
    });
    &ALL
}
