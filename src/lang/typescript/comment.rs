//! Takes a doc comment, and gives its prose and the tags that bear on the API.

use std::cell::RefCell;

use crate::lang::remembered::Remembered;
use crate::model::{Docs, Remark, Stability, trimmed_lines};

#[derive(Clone, Default)]
pub(super) struct Comment {
    pub docs: Docs,
    pub deprecated: Option<Remark>,
    pub stability: Stability,
}

impl Comment {
    /// `comment` is what stands between `/*` and `*/`.
    pub fn of(comment: Option<&str>) -> Self {
        thread_local! {
            // A property's docs stand again in each interface that has it.
            static KNOWN: RefCell<Remembered<Comment>> = RefCell::default();
        }
        let Some(comment) = comment else { return Self::default() };
        let only_line = comment.strip_prefix("*\n").and_then(|rest| rest.trim_ascii().strip_prefix("* "));
        if let Some(line) = only_line.filter(|line| memchr::memchr2(b'\n', b'@', line.as_bytes()).is_none()) {
            return Self { docs: Docs::new(line), ..Self::default() };
        }
        KNOWN.with_borrow_mut(|known| known.get(comment, || Some(Self::read(comment)))).unwrap_or_default()
    }

    fn read(comment: &str) -> Self {
        let has_tags = memchr::memchr(b'@', comment.as_bytes()).is_some();
        let mut prose = String::with_capacity(comment.len());
        let mut deprecated: Option<String> = None;
        let (mut tag, mut stability, mut is_in_code) = ("", Stability::Stable, false);
        for line in trimmed_lines(comment) {
            let mut text = line[line.bytes().take_while(|&byte| byte == b'*').count()..].trim_ascii_start();
            is_in_code ^= has_tags && text.starts_with("```");
            if has_tags && !is_in_code && memchr::memchr(b'@', text.as_bytes()).is_some() {
                stability = stability.max(marked(text));
            }
            if text.starts_with('@') {
                let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
                if matches!(word, "@deprecated" | "@internal" | "@param") {
                    (tag, text) = (word, rest);
                }
            }
            match tag {
                "" => {
                    prose.push_str(text);
                    prose.push('\n');
                }
                "@deprecated" => deprecated.get_or_insert_default().extend([text, " "]),
                _ => {}
            }
        }
        Self { docs: Docs::new(&prose), deprecated: deprecated.map(|text| text.trim().into()), stability }
    }
}

/// Whether the first release left out the member of a class that has this comment. It knew the tag only at the start of
/// a line.
pub(super) fn was_internal(comment: Option<&str>) -> bool {
    let mut lines = comment.into_iter().flat_map(trimmed_lines);
    lines.any(|line| line.trim_start_matches('*').trim_ascii_start().split(' ').next() == Some("@internal"))
}

/// These tags stand at the start of a line or at its end. In the middle of a sentence they are only mentioned.
fn marked(line: &str) -> Stability {
    let words = || line.split_ascii_whitespace();
    let tags = words().take_while(|word| word.starts_with('@')).chain(words().next_back());
    let of_tag = |tag| match tag {
        "@internal" => Stability::Internal,
        "@alpha" | "@beta" | "@experimental" => Stability::Unstable,
        _ => Stability::Stable,
    };
    tags.map(of_tag).max().unwrap_or_default()
}
