//! Takes the bytes of a config file, and gives them with further `[[accept]]` entries. All else in it is kept.

use toml_edit::{DocumentMut, Item, value};

use crate::error::Problem;
use crate::source::decode;

/// Each of `entries` is the text of one, as a gate suggests it.
pub(crate) fn with_accepted(file: &[u8], entries: &[String], reason: &str) -> Result<String, Problem> {
    let malformed = |cause: String| Problem::new(cause, "correct the file, or add the entries yourself");
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| malformed(error.to_string()));
    let mut document = parse(&decode(file).map_err(malformed)?)?;
    // The comments at the end of the file stay above what is added.
    let mut above = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    document.set_trailing("");
    let is_empty = document.is_empty() && above.is_empty();
    let written = document.remove("accept").map(Item::into_array_of_tables);
    let mut all = written.and_then(Result::ok).unwrap_or_default();
    for (at, text) in entries.iter().enumerate() {
        let tables = parse(text)?.remove("accept").and_then(|list| list.into_array_of_tables().ok());
        for mut entry in tables.into_iter().flatten() {
            entry["reason"] = value(reason);
            entry.set_position(Some(isize::MAX));
            let gap = if is_empty && at == 0 {
                ""
            } else if above.is_empty() {
                "\n"
            } else {
                "\n\n"
            };
            entry.decor_mut().set_prefix(std::mem::take(&mut above) + gap);
            all.push(entry);
        }
    }
    document.insert("accept", Item::ArrayOfTables(all));
    let text = document.to_string();
    let mark = if file.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    Ok(mark.to_owned() + &if file.contains(&b'\r') { text.replace('\n', "\r\n") } else { text })
}
