//! Collects what a generated constructor or function says at run time and no signature shows, such as its token and its
//! defaults, and writes that into its symbol.

use crate::model::{Kind, Name, Remark, Side, Symbol};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Behaviour {
    pub token: Option<Name>,
    pub aliases: Vec<Name>,
    /// By their names in code.
    pub secret_inputs: Vec<Name>,
    /// By their wire names.
    pub secret_outputs: Vec<Name>,
    pub replace_on_changes: Vec<Name>,
    pub defaults: Vec<(Name, Remark)>,
}

impl Behaviour {
    /// Records a default from its fallbacks, in the order in which they are tried.
    pub fn add_default(&mut self, member: &str, fallbacks: &[String]) {
        self.defaults.extend(default_text(fallbacks.to_vec()).map(|default| (member.into(), default)));
    }

    /// Completes a resource or function, or one of its parts, with what concerns it.
    pub fn describe(&self, symbol: &mut Symbol) {
        let (kind, side) = (symbol.kind(), symbol.side);
        let is_resource = kind == Kind::Resource;
        if symbol.is_principal() {
            // A provider's constructor gives only the package's name.
            symbol.registration.token =
                self.token.as_ref().map(|token| match is_resource && !token.contains(':') {
                    true => format!("pulumi:providers:{token}").into(),
                    false => token.clone(),
                });
            symbol.registration.aliases = sorted(&self.aliases).into();
        }
        if let Some(inputs) = symbol.pulumi_mut().filter(|_| is_resource && side == Side::Input) {
            inputs.replace_on_changes = Some(sorted(&self.replace_on_changes).into());
        }
        for member in symbol.members_mut() {
            member.secret = match side {
                Side::Input if is_resource => Some(self.secret_inputs.contains(&member.name)),
                Side::Output if is_resource => {
                    Some(self.secret_outputs.contains(member.wire_name.as_ref().unwrap_or(&member.name)))
                }
                _ => None,
            };
            if (side == Side::Input || kind == Kind::Config)
                && let Some((_, default)) = self.defaults.iter().find(|(name, _)| *name == member.name)
            {
                member.default = Some(default.clone());
            }
        }
    }
}

pub(crate) fn default_text(mut fallbacks: Vec<String>) -> Option<Remark> {
    fallbacks.dedup();
    (!fallbacks.is_empty()).then(|| fallbacks.join(" or ").into())
}

/// How a default that comes from an environment variable is written.
pub(crate) fn from_environment(variable: &str) -> String {
    format!("${variable}")
}

fn sorted(names: &[Name]) -> Vec<Name> {
    let mut names = names.to_vec();
    names.sort();
    names.dedup();
    names
}
