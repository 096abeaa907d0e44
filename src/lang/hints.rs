//! Takes a surface that has no API or no annotations, and gives the message that says where to look instead.

use super::frontends::{FRONTENDS, frontend};
use crate::error::Problem;
use crate::model::{Signature, Surface, Symbol, Type};

/// `None` if it has an API.
pub(crate) fn no_api(surface: &Surface) -> Option<Problem> {
    let frontend = frontend(surface.package.language).filter(|_| !surface.has_api())?;
    if let Some(gap) = surface.gaps.first() {
        return Some(Problem::new(
            format!("no API could be read ({}: {})", gap.file, gap.reason),
            "correct that file, or download the package again",
        ));
    }
    let help = match &surface.package.name {
        Some(name) => (frontend.hints().types_elsewhere)(name),
        None => {
            let entries: Vec<_> =
                FRONTENDS.iter().filter_map(|any| any.file_names().entries.first().copied()).collect();
            format!("give a package with the {} that exports its API", entries.join(" or "))
        }
    };
    Some(Problem::lack_of_api(frontend.hints().no_api, help))
}

/// A warning for an ordinary package in which no parameter or result is annotated.
pub(crate) fn untyped(surface: &Surface) -> Option<String> {
    let hints = frontend(surface.package.language)?.hints();
    let public = surface.symbols.iter().filter(|symbol| symbol.is_public());
    let overloads = public
        .flat_map(Symbol::types)
        .filter_map(|ty| if let Type::Function(overloads) = ty { Some(overloads) } else { None });
    let mut types = overloads.flatten().flat_map(Signature::types).peekable();
    let is_unstated = |ty: &Type| *ty == Type::Unstated || ty.parts().last() == Some(&Type::Unstated);
    let is_untyped = hints.may_lack_annotations
        && !surface.is_generated()
        && types.peek().is_some()
        && types.all(is_unstated);
    is_untyped.then(|| {
        let hint = surface.package.name.as_ref().map(|name| format!("; {}", (hints.types_elsewhere)(name)));
        format!(
            "has no type annotations, so only names and parameters are compared{}",
            hint.unwrap_or_default()
        )
    })
}
