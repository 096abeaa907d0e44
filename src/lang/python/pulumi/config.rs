//! Takes the class or the assignments that read a provider's config, and declares one symbol with a member for each
//! variable.

use super::body::Body;
use super::layer::{Layer, is_property, lookup};
use crate::lang::python::syntax::{Class, Expr, Simple};
use crate::link::file_api::{FileApi, THE_MODULE, Target};
use crate::model::{Item, Kind, Member, PulumiRole, Side, Symbol, Type};

const CONFIG: &str = "config";
/// The class whose properties are the provider's config.
pub(super) const CONFIG_CLASS: &str = "_ExportableConfig";

impl Layer<'_> {
    pub fn config_class(&mut self, class: &Class) {
        for getter in class.functions().filter(|function| is_property(function)) {
            let member = self.property(getter);
            self.config_variable(member, Body::of([&getter.body]));
        }
    }

    fn config_variable(&mut self, mut member: Member, mut body: Body) {
        if self.reader.api.find(CONFIG).is_none() {
            self.reader.api.declare(self.reader.symbol(
                CONFIG,
                Item::pulumi(PulumiRole::Config, Vec::new()),
                Side::Output,
                member.line,
            ));
        }
        if let Some((wire_name, fallbacks)) = body.config {
            member.wire_name = Some(wire_name);
            body.behaviour.add_default(&member.name, &fallbacks);
            member.default = lookup(&body.behaviour.defaults, &member.name).cloned();
        }
        if let Some(config) = self.reader.api.find_mut(CONFIG).and_then(Symbol::pulumi_mut) {
            config.members.push(member);
        }
    }

    /// The oldest SDKs assign config variables at the top of a module. False for any other statement.
    pub fn config_assignment(&mut self, statement: &Simple, line: u32) -> bool {
        let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = statement else {
            return false;
        };
        let mut body = Body::default();
        body.expression(value, None);
        let is_config = body.config.is_some();
        if is_config {
            self.config_variable(Member::new(name.clone(), Type::Unstated, line), body);
        }
        is_config
    }
}

/// Exports the config, if the module has it, as the module itself, with the types that its variables use.
pub(super) fn export(api: &mut FileApi) {
    if api.find(CONFIG).is_some_and(|symbol| symbol.kind() == Kind::Config) {
        api.exports.clear();
        api.exports.insert(THE_MODULE.into(), Target::Local(CONFIG.into()));
        api.exports.insert("outputs".into(), Target::Module("outputs".into()));
    }
}

/// `config/__init__.py` imports the class to become an instance of it, and so passes on all that its module exports.
pub(super) fn pass_on(api: &mut FileApi) {
    if let Some(Target::Imported { module, .. }) = api.scope.get(CONFIG_CLASS).cloned() {
        api.scope.remove(CONFIG_CLASS);
        api.star_imports.push(module.clone());
        api.star_exports.push(module);
    }
}
