//! Takes the logical lines of a module, and gives its `Linkage`: what it imports as it loads, and the names that it binds.
//!
//! It reads lines and not `syntax`, which leaves out much that binds a name and depends on the way of parsing. Where it
//! errs, it takes a name for bound or an import for guarded, so that nothing is blamed wrongly.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use thin_vec::ThinVec;

use super::conditions::Blocks;
use super::lines::{Line, find_outermost};
use super::pieces::Memory;
use super::syntax::Simple;
use super::{skeleton, standard_library};
use crate::lang::scan::NAME;
use crate::link::file_api::{Import, Linkage};
use crate::model::{Extent, Name, head_and_rest};

/// What every module has without binding it.
const IMPLICIT: [&str; 8] =
    ["__builtins__", "__dict__", "__doc__", "__file__", "__name__", "__package__", "__path__", "__spec__"];

type Pattern = LazyLock<Option<Regex>>;

/// Code that may bind any name of its module, wherever it stands.
static BINDS_ANY: Pattern =
    LazyLock::new(|| Regex::new(r"globals\(\)|modules(\[|\.get\()__name__|import_module\(__name__").ok());
/// The same, where it stands outside any function. A bare call that is given the module's name may fill the module.
static BINDS_ANY_AT_TOP: Pattern = LazyLock::new(|| {
    Regex::new(r"(?-u:\b)(exec\(|locals\(\)|vars\(\)|global_enum)|^[A-Za-z0-9_.]+\(([^()]*[\s,=])?__name__\s*(,|\)$)").ok()
});
/// Code after which an import may find a module that has no file in the usual place.
static MAKES_MODULES: Pattern = LazyLock::new(|| {
    let changes = r"(\.(insert|append|extend)\(|(\[[^\]]*\])?\s*\+?=[^=])";
    let others = r"meta_path|declare_namespace|modules\.(setdefault|update)\(|sys\.modules\[.*\]\s*=[^=]";
    Regex::new(&format!(r"(sys\.path|__path__){changes}|{others}")).ok()
});
static NAMES_A_MODULE: Pattern =
    LazyLock::new(|| Regex::new(r#"^sys\.modules\[[^\]]*\.([A-Za-z0-9_]+)["']\]\s*=[^=]"#).ok());

fn shows(pattern: &Pattern, text: &str) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(text))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c != '_' && !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn first_word(text: &str) -> Option<&str> {
    let text = text.trim_ascii_start();
    let (word, rest) = text.split_at(NAME.span(text));
    if rest.starts_with(['(', ':']) { Some(word) } else { words(text).next() }
}

#[derive(Default)]
struct Reader {
    is_package: bool,
    is_generated: bool,
    imports: Vec<Import>,
    names: Vec<Name>,
    binds_any: bool,
    makes_modules: bool,
    made_modules: ThinVec<Name>,
}

/// A name is listed once for each time that it is bound. A generator binds names only by plain statements, so its code is
/// not searched for other ways.
pub(super) fn read(lines: &[Line], is_package: bool, is_generated: bool) -> Linkage {
    let mut reader = Reader { is_package, is_generated, ..Reader::default() };
    let (mut rest, mut blocks, mut guarded) = (lines, Blocks::default(), Vec::new());
    while let Some((line, after)) = rest.split_first() {
        rest = after;
        let (known, compound) = (reader.names.len(), skeleton::compound(line.text));
        let runs = match compound {
            _ if is_generated => Extent::EVERYWHERE,
            Some((word, header, _)) => blocks.open(line.indent, word, header),
            None => blocks.at(line.indent),
        };
        match compound {
            Some((word @ ("def" | "class"), header, _)) => {
                reader.names.extend(first_word(header).map(Name::from));
                let body;
                (body, rest) = after.split_at(line.nested as usize);
                if !is_generated {
                    reader.body(body, word == "def");
                }
            }
            Some((word, header, inline)) => {
                reader.note_tricks(header, true);
                if matches!(word, "for" | "with" | "case") || header.contains(":=") {
                    reader.names.extend(words(header).map(Name::from));
                }
                reader.statement(inline.trim_ascii(), line.number, true);
            }
            None if line.docstring().is_some() || (is_generated && line.text.starts_with('@')) => {}
            None => reader.statement(line.text, line.number, line.indent > 0),
        }
        if runs != Extent::EVERYWHERE {
            guarded.extend(reader.names[known..].iter().map(|name| (name.clone(), runs)));
        }
    }
    let Reader { imports, mut names, binds_any, makes_modules, made_modules, .. } = reader;
    names.sort_unstable();
    let is_open = binds_any || makes_modules || names.binary_search(&"__getattr__".into()).is_ok();
    let extents = extents(guarded, &names);
    Linkage {
        imports,
        names: (!is_open).then_some(names),
        extents,
        makes_modules,
        made_modules,
        ..Linkage::default()
    }
}

/// Joins the `guarded` bindings of each name that has no other among `all`, which are sorted.
fn extents(mut guarded: Vec<(Name, Extent)>, all: &[Name]) -> ThinVec<(Name, Extent)> {
    guarded.sort_by(|a, b| a.0.cmp(&b.0));
    let joined = guarded.chunk_by(|a, b| a.0 == b.0).filter_map(|bindings| {
        let (name, _) = bindings.first()?;
        let count = all.partition_point(|own| own <= name) - all.partition_point(|own| own < name);
        let extent = bindings.iter().fold(Extent::NOWHERE, |so_far, (_, one)| so_far | *one);
        (count == bindings.len() && extent != Extent::EVERYWHERE).then(|| (name.clone(), extent))
    });
    joined.collect()
}

impl Reader {
    fn note_tricks(&mut self, text: &str, is_at_top: bool) {
        if self.is_generated {
            return;
        }
        self.binds_any |= shows(&BINDS_ANY, text) || (is_at_top && shows(&BINDS_ANY_AT_TOP, text));
        // A module that only replaces itself leaves other imports alone.
        self.makes_modules |= shows(&MAKES_MODULES, text) && !text.starts_with("sys.modules[__name__]");
        let named = NAMES_A_MODULE.as_ref().and_then(|pattern| pattern.captures(text));
        self.made_modules.extend(named.map(|found| Name::from(&found[1])));
    }

    /// Classes seldom touch their module, so they are not searched for tricks.
    fn body(&mut self, lines: &[Line], is_function: bool) {
        for line in lines.iter().filter(|line| !line.is_string) {
            if let Some(names) = line.text.strip_prefix("global ") {
                self.names.extend(words(names).map(Name::from));
            } else if is_function {
                self.note_tricks(line.text, false);
            }
        }
    }

    fn statement(&mut self, text: &str, line: u32, is_guarded: bool) {
        let word = &text[..NAME.span(text)];
        let is_import = matches!(word, "import" | "from") && !text.contains(';');
        if !is_import {
            self.note_tricks(text, true);
        }
        if matches!(word, "import" | "from" | "lazy" | "type") || text.contains(';') || text.contains(":=") {
            // This is rare enough to be parsed again. A lazy import runs only when its name is used.
            let import = |simple: Rc<Simple>| self.import(&simple, line, is_guarded || word == "lazy");
            let is_parsed = Memory::with(|memory| memory.statements(text, import)).is_some();
            self.binds_any |= !is_parsed;
            if !is_import {
                self.names.extend(words(text).map(Name::from));
            }
            return;
        }
        let mut rest = text;
        while let Some(equals) = find_outermost(rest, b"=") {
            let targets = &rest[..equals];
            let targets = &targets[..find_outermost(targets, b":").unwrap_or(equals)];
            self.names.extend(words(targets).map(Name::from));
            rest = &rest[equals + 1..];
        }
        // `name: Type` alone says that something else binds it.
        if rest.len() == text.len() && text[word.len()..].trim_ascii_start().starts_with(':') {
            self.names.push(word.into());
        }
    }

    fn import(&mut self, simple: &Simple, line: u32, is_optional: bool) {
        let (specifier, name) = match simple {
            Simple::Import { module, alias } => {
                self.names.push(alias.as_deref().unwrap_or(head_and_rest(module).0).into());
                (module.clone(), None)
            }
            Simple::From { level, module, name, alias } => {
                let bound = alias.as_ref().unwrap_or(name);
                // What a package imports from itself must come from somewhere else.
                let is_from_itself = self.is_package && *level == 1 && module.is_empty() && bound == name;
                self.names.extend((!is_from_itself && name != "*").then(|| bound.clone()));
                (Name::from(".").repeat(*level) + module.as_str(), Some(name))
            }
            _ => return,
        };
        let passes_all = name.is_some_and(|name| name == "*");
        // Most imports are of the standard library, and only cost time.
        if passes_all || !standard_library::has(head_and_rest(&specifier).0) {
            let names = name
                .filter(|name| !passes_all && !IMPLICIT.contains(&name.as_str()))
                .cloned()
                .into_iter()
                .collect();
            self.imports.push(Import {
                specifier,
                names,
                line,
                passes_all,
                is_optional,
                ..Import::default()
            });
        }
    }
}
