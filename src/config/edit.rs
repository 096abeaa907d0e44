//! Takes the bytes of a config file, and gives them with further `[[accept]]` entries. All else in it is kept.

use toml_edit::{DocumentMut, Item, Table, value};

use crate::error::Problem;
use crate::source::decode;

/// Each of `entries` is the text of one, as a gate suggests it.
pub(crate) fn with_accepted(file: &[u8], entries: &[String], reason: &str) -> Result<String, Problem> {
    let malformed = |cause: String| Problem::new(cause, "correct the file, or add the entries yourself");
    let parse = |text: &str| text.parse::<DocumentMut>().map_err(|error| malformed(error.to_string()));
    let mut document = parse(&decode(file).map_err(malformed)?)?;
    let mut added = Vec::new();
    for text in entries {
        added.extend(
            parse(text)?
                .remove("accept")
                .and_then(|list| list.into_array_of_tables().ok())
                .into_iter()
                .flatten(),
        );
    }
    added.iter_mut().for_each(|entry| entry["reason"] = value(reason));
    match document.get_mut("accept").and_then(Item::as_array_mut) {
        Some(list) => list.extend(added.into_iter().map(Table::into_inline_table)),
        None => append(&mut document, added),
    }
    let text = document.to_string();
    let mark = if file.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    Ok(mark.to_owned() + &if file.contains(&b'\r') { text.replace('\n', "\r\n") } else { text })
}

fn append(document: &mut DocumentMut, entries: Vec<Table>) {
    // The comments at the end of the file stay above what is added.
    let mut above = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    document.set_trailing("");
    let is_empty = document.is_empty() && above.is_empty();
    let written = document.remove("accept").map(Item::into_array_of_tables);
    let mut all = written.and_then(Result::ok).unwrap_or_default();
    for (at, mut entry) in entries.into_iter().enumerate() {
        entry.set_position(Some(isize::MAX));
        let gap = match (is_empty && at == 0, above.is_empty()) {
            (true, _) => "",
            (false, true) => "\n",
            (false, false) => "\n\n",
        };
        entry.decor_mut().set_prefix(std::mem::take(&mut above) + gap);
        all.push(entry);
    }
    document.insert("accept", Item::ArrayOfTables(all));
}
