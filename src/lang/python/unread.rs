//! Declares a generated type whose body the skeleton left unread: from the old version if it is there.

use super::declarations::Declarations;
use super::skeleton;
use super::syntax::{Class, Expr};
use crate::lang::sharing::Reuse;
use crate::model::Symbol;

/// `None` if the body is in doubt.
pub(super) fn declare(
    class: &Class,
    source: &str,
    reuse: &Reuse,
    declarations: &mut Declarations,
) -> Option<()> {
    let (first, last) = (class.unread.first()?, class.unread.last()?);
    let decorators = class.decorators.iter().map(|decorator| decorator.last_name());
    let header: String =
        decorators.chain(class.bases.iter().map(Expr::last_name)).flat_map(|word| [word, " "]).collect();
    let body = &source[first.start..last.start + last.text.len()];
    let layout = [first.number - class.line, first.indent, class.total.into()].map(u32::to_le_bytes);
    let fingerprint = reuse.fingerprint(&[header.as_bytes(), layout.as_flattened(), body.as_bytes()]);
    // A resource or function changes the classes that it adopts.
    let spellings =
        match reuse.symbol(&class.name, fingerprint, class.line).filter(|(old, _)| old.owner().is_none()) {
            Some((mut symbol, spellings)) => {
                symbol.set_twin(None);
                declarations.api.declare(Symbol { location: declarations.location(class.line), ..symbol });
                spellings
            }
            None => {
                let others = std::mem::take(&mut declarations.api.spellings);
                declarations.class(&skeleton::complete(class)?, "");
                std::mem::replace(&mut declarations.api.spellings, others)
            }
        };
    declarations.api.note_text(class.line, fingerprint, spellings);
    Some(())
}
