//! Takes a schema's surface from a snapshot of the first release, and mends the references that it read otherwise.

use super::types::PROVIDER;
use crate::model::{Surface, Type, display_name, join};

pub(crate) fn complete_stored(surface: &mut Surface) {
    let own_provider = join("providers", surface.package.name.as_deref().unwrap_or_default());
    let is_loose = |part: &Type| matches!(part, Type::Named(reference) if reference.id.is_none());
    let mut mend = |part: Type| match &part {
        Type::Named(reference) if is_loose(&part) => match reference.name.strip_prefix("pulumi.providers.") {
            Some(package) => Type::Named(join(package, PROVIDER).into()),
            None if reference.name == own_provider => Type::Named(PROVIDER.into()),
            // The primitive beside a token that no type has was not recorded.
            None if display_name(&reference.name) != reference.name => Type::Unstated,
            None => part,
        },
        _ => part,
    };
    surface.edit_symbols(|symbols| {
        for symbol in symbols.iter_mut() {
            symbol.update_types(&is_loose, |ty| *ty = ty.clone().rewrite(&mut mend));
        }
    });
    surface.bind_by_name();
}
