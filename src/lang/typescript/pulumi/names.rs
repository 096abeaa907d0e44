//! Takes a name as a file writes it, and gives what it is called in Pulumi's own package.

use swc_ecma_ast::Class;

use crate::lang::typescript::parser::expression_path;
use crate::link::file_api::{FileApi, Target};
use crate::model::{Name, head_and_rest, join};

pub(super) const PACKAGE: &str = "@pulumi/pulumi";
/// Ends the name of a function that applies a type's defaults for the SDK itself.
pub(super) const PROVIDE_DEFAULTS: &str = "ProvideDefaults";

/// `Input` of `pulumi.Input`, under whatever name the package was imported.
pub(super) fn pulumi_name(api: &FileApi, path: &str) -> Option<Name> {
    let (head, rest) = head_and_rest(path);
    match api.scope.get(head) {
        Some(Target::Absolute(full)) => {
            // Another package's name may start in the same way, as `@pulumi/pulumiservice` does.
            let within = full
                .strip_prefix(PACKAGE)
                .filter(|within| within.is_empty() || within.starts_with(['.', '/']))?;
            Some(join(within.trim_start_matches('.'), rest))
        }
        None if head == "pulumi" => Some(rest.into()),
        _ => None,
    }
}

/// The resource class of Pulumi's that this class extends, such as `CustomResource`.
pub(super) fn resource_base(api: &FileApi, class: &Class) -> Option<Name> {
    pulumi_name(api, &expression_path(class.super_class.as_deref()?)?)
        .filter(|base| base.ends_with("Resource"))
}
