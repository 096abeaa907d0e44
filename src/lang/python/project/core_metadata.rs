//! Takes the text of METADATA or PKG-INFO, and gives its fields, which are written like the headers of an email.

const OVERHANG: &str =
    "Header cannot start with a space; it is likely an overhanging line from a previous header";

pub(super) struct Fields<'a>(Vec<(&'a str, String)>);

impl<'a> Fields<'a> {
    /// Reads up to the first empty line, where the description starts.
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        let mut fields: Vec<(_, String)> = Vec::new();
        let mut in_value = false;
        for line in text.lines().take_while(|line| !line.is_empty()) {
            match fields.last_mut() {
                Some((_, value)) if in_value && line.starts_with([' ', '\t']) => {
                    value.extend([" ", line.trim_start()])
                }
                _ if line.starts_with(' ') => return Err(OVERHANG),
                _ => {
                    in_value = line.contains(':');
                    let (name, value) = line.split_once(':').unwrap_or((line, ""));
                    fields.push((name, value.trim_start().to_owned()));
                }
            }
        }
        Ok(Self(fields))
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::decode;

    fn values(text: &str, name: &str) -> Vec<String> {
        let text = decode(text.as_bytes()).unwrap();
        Fields::parse(&text).unwrap().values(name).map(str::to_owned).collect()
    }

    #[test]
    fn folds_letter_case_marks_and_line_ends_change_nothing() {
        let plain = "name:acme\nLicense: MIT\n        \n        Name: quoted\nRequires-Dist: a\n\t>=1,\n  <2\n\
            REQUIRES-DIST:  b @ file:b\n\nRequires-Dist: in the description\n";
        for text in [plain.to_owned(), format!("\u{feff}{}", plain.replace('\n', "\r\n"))] {
            assert_eq!(values(&text, "Name"), ["acme"]);
            assert_eq!(values(&text, "Requires-Dist"), ["a >=1, <2", "b @ file:b"]);
        }
    }

    #[test]
    fn a_stray_line_is_passed_over_but_cannot_be_continued() {
        assert_eq!(values("Summary: one\ntwo\nVersion: 1", "Version"), ["1"]);
        assert!(Fields::parse(" Name: acme").is_err());
        assert!(Fields::parse("Summary: one\ntwo\n three").is_err());
    }
}
