//! Tells, for one file, which of its lines are only docs and whether two versions of it declare the same API.

use crate::lang::limiter::guarded;
use crate::lang::{Reading, frontend_of_file, read_file};
use crate::limits::Limits;
use crate::line_index::LineIndex;
use crate::link::HELPERS;
use crate::link::file_api::{FileApi, declared};
use crate::model::Docs;

/// For each line, whether it is blank or holds nothing but a docstring or comment. In a file that is not
/// code, or that cannot be read, no line does.
pub(crate) fn doc_lines(path: &str, text: &str, limits: Limits) -> Vec<bool> {
    let spans = || frontend_of_file(path)?.code_spans(path, text);
    let code = guarded(path, limits, || Ok(spans())).ok().flatten();
    let mut is_doc = vec![code.is_some(); text.split_inclusive('\n').count()];
    let lines = LineIndex::new(text, 0);
    for span in code.into_iter().flatten() {
        let mut offset = span.start;
        for piece in text.get(span).unwrap_or_default().split_inclusive('\n') {
            if let Some(line) =
                is_doc.get_mut(lines.line(offset) as usize).filter(|_| !piece.trim().is_empty())
            {
                *line = false;
            }
            offset += piece.len();
        }
    }
    is_doc
}

/// An absent file is given as empty. One that cannot be read may have changed anything.
pub(crate) fn declares_the_same(path: &str, old: &[u8], new: &[u8], limits: Limits) -> bool {
    let name = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    if frontend_of_file(path).is_none()
        || (HELPERS.contains(&name)
            && [old, new].iter().any(|bytes| memchr::memmem::find(bytes, b"ulumi").is_some()))
    {
        return true;
    }
    let [old, new] = [old, new].map(|bytes| {
        let mut api = read_file(path, bytes, Reading::default(), limits, Default::default())
            .ok()
            .filter(|api| api.fault.is_none())?;
        api.place(path.into());
        forget_docs(&mut api);
        Some(api)
    });
    old.zip(new).is_some_and(|(old, new)| declared(&old) == declared(&new))
}

fn forget_docs(api: &mut FileApi) {
    for symbol in api.symbols.iter_mut() {
        (symbol.docs, symbol.location.line) = (Docs::default(), 0);
        symbol.members_mut().iter_mut().for_each(|member| (member.docs, member.line) = (Docs::default(), 0));
    }
    api.augmentations.iter_mut().for_each(|(_, added)| forget_docs(added));
}
