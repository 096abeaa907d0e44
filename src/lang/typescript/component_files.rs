//! Takes a Vue or Svelte file, and gives the code of its scripts.

use std::sync::LazyLock;

use regex::Regex;

/// The name of a file in the scripts' dialect, and the text with all else blanked out, so that places stay as they are.
/// `None` for any other file.
pub(super) fn scripts(path: &str, text: &str) -> Option<(String, String)> {
    static BLOCKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?is)<!--.*?-->|<script(\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>"#).ok()
    });
    let blocks = BLOCKS.as_ref().filter(|_| path.ends_with(".vue") || path.ends_with(".svelte"))?;
    let (mut code, mut has_markup) = (String::with_capacity(text.len()), false);
    for block in blocks.captures_iter(text) {
        let attributes = block.get(1).map_or("", |attributes| attributes.as_str());
        let Some(script) = block.get(2).filter(|_| !attributes.contains("json")) else { continue };
        has_markup |= attributes.contains("tsx") || attributes.contains("jsx");
        let between = &text.as_bytes()[code.len()..script.start()];
        code.extend(between.iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
        code.push_str(script.as_str());
    }
    Some((format!("{path}.{}", if has_markup { "tsx" } else { "ts" }), code))
}
