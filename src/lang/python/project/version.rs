//! Takes the module or file that a manifest names for the version, and gives the literal that it holds.

use regex::RegexBuilder;
use serde_json::Value;

use super::tree::{Contents, Tree};
use crate::error::Problem;
use crate::lang::python::syntax::{Expr, Simple, Stmt};
use crate::lang::python::{branches, parser};

pub(super) const USUAL_NAME: &str = "__version__";
/// Also ends a circle of branches.
const MOST_IMPORTS: usize = 4;

enum Binding {
    Literal(String),
    Imported { level: usize, module: String, name: String },
}

fn binding(text: &str, wanted: &str) -> Result<Option<Binding>, String> {
    let (statements, mut wanted) = (parser::statements(text, 1)?, wanted);
    for statement in branches::flatten(&statements).into_iter().rev() {
        let Stmt::Simple { simple, .. } = statement else { continue };
        match &**simple {
            Simple::Assign { target, value: Some(value), .. } if target.as_path() == Some(wanted) => {
                match value {
                    Expr::Path(other) => wanted = other,
                    value => return Ok(value.as_str().map(|text| Binding::Literal(text.to_owned()))),
                }
            }
            Simple::From { level, module, name, alias } if alias.as_ref().unwrap_or(name) == wanted => {
                let (module, name) = (module.to_string(), name.to_string());
                return Ok(Some(Binding::Imported { level: *level, module, name }));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Takes `module.name`, and follows its branches within the package.
pub(super) fn of_attribute(
    tree: &Tree,
    contents: &Contents,
    dotted: &str,
) -> Result<Option<String>, Problem> {
    let mut dotted = dotted.trim().to_owned();
    for _ in 0..=MOST_IMPORTS {
        let Some((module, name)) = dotted.rsplit_once('.') else { break };
        let forms = ["/__init__.py", ".py"].map(|ending| module.replace('.', "/") + ending);
        let Some((installed, path)) = forms.iter().find_map(|form| contents.get_key_value(form)) else {
            break;
        };
        match tree.script(path, |text| binding(text, name))? {
            Some(Binding::Literal(version)) => return Ok(Some(version)),
            Some(Binding::Imported { level, module, name }) => {
                let mut steps: Vec<_> = installed.split('/').collect();
                steps.truncate(if level == 0 { 0 } else { steps.len().saturating_sub(level) });
                steps.extend([module.as_str(), &name].into_iter().filter(|step| !step.is_empty()));
                dotted = steps.join(".");
            }
            None => break,
        }
    }
    Ok(None)
}

/// Takes a table with a `path`, and perhaps a `pattern` whose group `version`, or else first group, is the version.
pub(super) fn in_file(tree: &Tree, settings: &Value) -> Result<Option<String>, Problem> {
    const USUAL: &str =
        r#"(?i)^(?:__version__|VERSION)\s*(?::[^=\n]*)?=\s*(?:\w+\s*=\s*)*['"]v?([^'"\n]+)['"]\s*(?:#.*)?$"#;
    let Some(path) = settings["path"].as_str() else { return Ok(None) };
    // Python's patterns can do more than these, and one that does not compile here states nothing.
    let pattern = RegexBuilder::new(settings["pattern"].as_str().unwrap_or(USUAL)).multi_line(true).build();
    Ok(tree.text(path)?.zip(pattern.ok()).and_then(|(text, pattern)| {
        let found = pattern.captures(&text)?;
        Some(found.name("version").or(found.get(1))?.as_str().to_owned())
    }))
}
