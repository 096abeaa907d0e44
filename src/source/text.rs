//! Turns a file's bytes into text with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Honours a byte-order mark, then a Python coding comment, and otherwise expects UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (encoding, mark) =
        Encoding::for_bom(bytes).unwrap_or_else(|| (declared_encoding(bytes).unwrap_or(UTF_8), 0));
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .ok_or_else(|| format!("it is not valid {} text", encoding.name()))?;
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return Ok(text);
    }
    let lines = text.split('\r').enumerate();
    Ok(lines
        .flat_map(|(at, line)| [if at == 0 || line.starts_with('\n') { "" } else { "\n" }, line])
        .collect())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    bytes.split(|&byte| byte == b'\n').take(2).filter(|line| line.starts_with(b"#")).find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let label = line.split_once("coding")?.1.strip_prefix([':', '='])?.split_whitespace().next()?;
        // Python writes `latin-1` where the web's table of labels has `latin1`.
        Encoding::for_label(label.as_bytes())
            .or_else(|| Encoding::for_label(label.replace(['-', '_'], "").as_bytes()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_cookies_and_line_ends_give_the_same_text() {
        assert_eq!(decode(b"\xef\xbb\xbfa\r\nb").unwrap(), "a\nb");
        assert_eq!(decode(b"\xff\xfea\0\n\0").unwrap(), "a\n");
        assert!(decode(b"# -*- coding: latin-1 -*-\n'caf\xe9'").unwrap().ends_with("'café'"));
        assert!(decode(b"'caf\xe9'").is_err());
    }
}
