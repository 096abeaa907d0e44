//! Takes the test of an `if`, and says on which systems and versions of Python it holds.

use std::cell::RefCell;
use std::sync::LazyLock;

use regex::Regex;

use super::pieces::{self, Memory};
use super::syntax::Expr;
use crate::lang::remembered::Remembered;
use crate::model::{Extent, Setups, System, last_segment};

type Pattern = LazyLock<Option<Regex>>;

/// A longer one is not parsed again, as each `not` in it would cost as much as the whole.
const LONGEST_NEGATION: usize = 200;
const RARE_SYSTEMS: [&str; 9] =
    ["aix", "android", "cli", "cygwin", "emscripten", "ios", "java", "sunos", "wasi"];

/// Where it holds as its module is imported.
pub(super) fn extent(test: &Expr) -> Extent {
    match test {
        Expr::And(all) => all.iter().fold(Extent::EVERYWHERE, |so_far, part| so_far & extent(part)),
        Expr::Or(all) => all.iter().fold(Extent::NOWHERE, |so_far, part| so_far | extent(part)),
        Expr::Other(text) if let Some(negated) = text.strip_prefix("not ") => {
            let negated = (negated.len() <= LONGEST_NEGATION).then(|| pieces::expression(negated));
            negated.flatten().map_or(Extent::UNKNOWN, |negated| !extent(&negated))
        }
        Expr::Other(text) if is_main(text) => Extent::NOWHERE,
        Expr::Other(text) => of_comparison(text).unwrap_or(Extent::UNKNOWN),
        Expr::Call(_) => of_system(&test.to_string()).unwrap_or(Extent::UNKNOWN),
        Expr::Path(name) => of_flag(name).unwrap_or(Extent::UNKNOWN),
        _ => Extent::UNKNOWN,
    }
}

fn of_comparison(test: &str) -> Option<Extent> {
    thread_local! {
        // Each file of a generated package has the same test.
        static KNOWN: RefCell<Remembered<Extent>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| known.get(test, || of_version(test).or_else(|| of_system(test))))
}

/// Many packages keep the result of a test under a name such as `_IS_WINDOWS` or `compat.PY311`.
fn of_flag(path: &str) -> Option<Extent> {
    static FLAG: Pattern = LazyLock::new(|| {
        let (system, version) =
            (r"(WIN|WIN32|WINDOWS|LINUX|DARWIN|POSIX)", r"PY_?([23])_?([0-9]{0,2})(?:_PLUS)?");
        Regex::new(&format!("^_*(?:IS_|ON_)?(?:{system}|{version})$")).ok()
    });
    let found = FLAG.as_ref()?.captures(last_segment(path))?;
    let part = |at| found.get(at).map_or("", |part| part.as_str());
    match (part(2), part(3).parse().unwrap_or(0)) {
        ("2", _) => Some(Extent::NOWHERE),
        ("3", 0) => Some(Extent::EVERYWHERE),
        // Most mean that version and the later ones, and some mean that one alone.
        ("3", named) => Some(Extent {
            surely: Setups::with_minors(|minor| minor == named),
            maybe: Setups::with_minors(|minor| minor >= named),
        }),
        _ => systems_called(part(1)),
    }
}

fn is_main(test: &str) -> bool {
    let rest = test.strip_prefix("__name__").and_then(|rest| rest.trim_start().strip_prefix("=="));
    rest.is_some_and(|name| name.trim_matches([' ', '"', '\'']) == "__main__")
}

/// `sys.version_info[:2] >= (3, 11)`
fn of_version(test: &str) -> Option<Extent> {
    static COMPARISON: Pattern = LazyLock::new(|| {
        Regex::new(r"^(?:_?sys\.)?version_info([^ <>=!]*) *([<>=!]=?) *\(?([0-9][0-9, ]*)\)?$").ok()
    });
    let (_, [part, operator, numbers]) = COMPARISON.as_ref()?.captures(test)?.extract();
    let numbers = numbers.split([',', ' ']).filter(|number| !number.is_empty());
    let given: Vec<u32> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let part = match part {
        "" => 0..4,
        "[0]" | ".major" | "[:1]" => 0..1,
        "[1]" | ".minor" => 1..2,
        "[:2]" | "[0:2]" => 0..2,
        "[:3]" | "[0:3]" => 0..3,
        _ => return None,
    };
    let holds = |minor, patch| {
        let order = [3, minor, patch, 0][part.clone()].cmp(&given);
        match operator {
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            ">=" => order.is_ge(),
            "==" => order.is_eq(),
            _ => order.is_ne(),
        }
    };
    let patches = [0, given.get(2).copied().unwrap_or(0), u32::MAX];
    Some(Extent {
        surely: Setups::with_minors(|minor| patches.iter().all(|patch| holds(minor, *patch))),
        maybe: Setups::with_minors(|minor| patches.iter().any(|patch| holds(minor, *patch))),
    })
}

/// `sys.platform == "win32"`, `os.name != "posix"` or `sys.platform.startswith("linux")`
fn of_system(test: &str) -> Option<Extent> {
    static COMPARISON: Pattern = LazyLock::new(|| {
        let asked = r"[a-z_.]*(?:platform|system|os\.name)(?:\(\))?(?:\.lower\(\))?";
        Regex::new(&format!(r"^{asked} *(==|!=|not in|in|\.startswith) *(.+)$")).ok()
    });
    let (_, [operator, names]) = COMPARISON.as_ref()?.captures(test)?.extract();
    let names = names.split(|c: char| !c.is_alphanumeric()).filter(|name| !name.is_empty());
    let named = names.map(systems_called).try_fold(Extent::NOWHERE, |so_far, one| Some(so_far | one?))?;
    Some(if matches!(operator, "!=" | "not in") { !named } else { named })
}

fn systems_called(name: &str) -> Option<Extent> {
    let windows = Setups::on(System::Windows);
    Some(match name.to_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()) {
        "linux" => Extent::exactly(Setups::on(System::Linux)),
        "darwin" => Extent::exactly(Setups::on(System::MacOs)),
        "nt" | "win" | "windows" => Extent::exactly(windows),
        "posix" => Extent::exactly(!windows),
        rare if rare.ends_with("bsd") || RARE_SYSTEMS.contains(&rare) => {
            Extent { surely: Setups::NONE, maybe: Setups::on(System::Other) }
        }
        _ => return None,
    })
}

/// Follows the blocks of a module line by line, and says where each line runs.
#[derive(Default)]
pub(super) struct Blocks(Vec<Block>);

struct Block {
    indent: u32,
    runs: Extent,
    /// Where an `elif` or `else` after it is reached.
    rest: Extent,
}

impl Blocks {
    /// For a line that opens no block.
    pub fn at(&mut self, indent: u32) -> Extent {
        self.0.truncate(self.0.partition_point(|block| block.indent < indent));
        self.0.last().map_or(Extent::EVERYWHERE, |block| block.runs)
    }

    /// Gives where the block runs.
    pub fn open(&mut self, indent: u32, word: &str, header: &str) -> Extent {
        let rest = self.0.iter().rfind(|block| block.indent == indent).map(|block| block.rest);
        let outer = self.at(indent);
        let reached = rest.filter(|_| matches!(word, "elif" | "else")).unwrap_or(outer);
        let holds = match word {
            "if" | "elif" => {
                let test = Memory::with(|memory| memory.expression(header));
                test.map_or(Extent::UNKNOWN, |test| extent(&test))
            }
            "else" | "def" | "class" => Extent::EVERYWHERE,
            _ => Extent::UNKNOWN,
        };
        self.0.push(Block { indent, runs: reached & holds, rest: reached & !holds });
        reached & holds
    }
}
