//! Documentation, reduced to what a report needs: its opening sentence, and whether it changed.

const LONGEST_SUMMARY: usize = 240;
/// How the lines end that generators add, and that say nothing of the thing itself.
const FILLERS: [&str; 2] =
    ["Structure is documented below.", "with the given unique name, props, and options."];
const TRAITS: [&str; 6] = ["Optional.", "Required.", "Immutable.", "Identifier.", "(Optional)", "(Required)"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Docs {
    pub summary: Box<str>,
    /// A checksum of the whole text.
    pub digest: u32,
}

impl Docs {
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        Self { summary: first_sentence(text).into(), digest: crc32fast::hash(text.as_bytes()) }
    }

    pub fn is_empty(&self) -> bool {
        self.digest == 0
    }
}

fn first_sentence(text: &str) -> String {
    let mut sentence = String::new();
    // Generators put a lone "(Output)" or "(Optional)" above the prose.
    let is_tag = |line: &str| line.starts_with('(') && line.ends_with(')') && !line.contains(' ');
    let paragraph = text
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty() || is_tag(line))
        .take_while(|line| !line.is_empty() && !line.starts_with(['#', '@']) && !line.starts_with("```"))
        .take_while(|line| !FILLERS.iter().any(|filler| line.ends_with(filler) && !line.contains(". ")));
    let mut words = paragraph.flat_map(str::split_ascii_whitespace).peekable();
    // Some providers open with a field's traits, as in "Optional. Output only. The name."
    while words.next_if(|word| TRAITS.contains(word)).is_some() || skip_output_only(&mut words) {}
    for word in words {
        if sentence.len() + word.len() > LONGEST_SUMMARY {
            sentence.push('…');
            break;
        }
        if !sentence.is_empty() {
            sentence.push(' ');
        }
        sentence.push_str(word);
        if word.ends_with('.') && !matches!(word.trim_start_matches('('), "e.g." | "i.e." | "vs.") {
            break;
        }
    }
    sentence
}

fn skip_output_only<'a>(words: &mut (impl Iterator<Item = &'a str> + Clone)) -> bool {
    let mut ahead = words.clone();
    let is_trait = matches!((ahead.next(), ahead.next()), (Some("Output" | "Input"), Some("only.")));
    if is_trait {
        *words = ahead;
    }
    is_trait
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_is_the_first_sentence() {
        let docs = Docs::new("\n  (Output)\n  The zone, e.g. `north`,\n  of v1.2 disks. More follows.\n");
        assert_eq!(&*docs.summary, "The zone, e.g. `north`, of v1.2 disks.");
        assert_eq!(&*Docs::new("Optional. Output only. Output size.").summary, "Output size.");
        assert_eq!(&*Docs::new("A probe\nStructure is documented below.").summary, "A probe");
        assert_eq!(&*Docs::new("## Example\ncode").summary, "");
    }

    #[test]
    fn the_digest_covers_the_whole_text() {
        assert_ne!(Docs::new("Same. One").digest, Docs::new("Same. Two").digest);
        assert!(Docs::new(" \n ").is_empty());
    }
}
