//! Takes the variables of `config/vars`, and gives one symbol that has them as its members: the provider's config.

use swc_common::Span;
use swc_ecma_ast::TsTypeAnn;

use crate::lang::typescript::paths::module_of;
use crate::lang::typescript::reader::Reader;
use crate::link::file_api::{THE_MODULE, Target};
use crate::model::{Item, PulumiRole, Side, Symbol};

/// The name of the symbol, and of the behaviour that has its defaults.
pub(super) const CONFIG: &str = "config";
pub(super) const MODULE: &str = "config/vars";

/// Nothing but their place tells config variables from other constants.
pub(super) fn is_its_file(path: &str) -> bool {
    module_of(path).ends_with(MODULE)
}

pub(super) fn add_variable(reader: &mut Reader, name: &str, annotation: Option<&TsTypeAnn>, span: Span) {
    if reader.api.find(CONFIG).is_none() {
        let item = Item::pulumi(PulumiRole::Config, Vec::new());
        reader.api.declare(reader.symbol(CONFIG, item, Side::Output, span));
        reader.api.exports.insert(THE_MODULE.into(), Target::Local(CONFIG.into()));
    }
    let member = reader.member(name, Some(CONFIG), annotation, span);
    if let Some(config) = reader.api.find_mut(CONFIG).and_then(Symbol::member_list) {
        config.push(member);
    }
}
