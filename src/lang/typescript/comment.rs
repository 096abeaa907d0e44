//! Takes a doc comment, and gives its prose and the tags that bear on the API.

use crate::model::{Docs, trimmed_lines};

#[derive(Default)]
pub(super) struct Comment {
    pub docs: Docs,
    pub deprecated: Option<Box<str>>,
    /// The compiler leaves these out of the published declarations.
    pub internal: bool,
}

impl Comment {
    /// `comment` is what stands between `/*` and `*/`.
    pub fn of(comment: Option<&str>) -> Self {
        let Some(comment) = comment else { return Self::default() };
        let only_line = comment.strip_prefix("*\n").and_then(|rest| rest.trim_ascii().strip_prefix("* "));
        if let Some(line) = only_line.filter(|line| memchr::memchr2(b'\n', b'@', line.as_bytes()).is_none()) {
            return Self { docs: Docs::new(line), ..Self::default() };
        }
        let mut prose = String::with_capacity(comment.len());
        let mut deprecated: Option<String> = None;
        let (mut tag, mut internal) = ("", false);
        for line in trimmed_lines(comment) {
            let mut text = line[line.bytes().take_while(|&byte| byte == b'*').count()..].trim_ascii_start();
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
                _ => internal |= tag == "@internal",
            }
        }
        Self { docs: Docs::new(&prose), deprecated: deprecated.map(|text| text.trim().into()), internal }
    }
}
