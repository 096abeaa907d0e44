//! Takes a source, and says what an audit of it alone can check and what it cannot.

use crate::load::Loaded;
use crate::model::FlawKind;
use crate::words::listed;

#[derive(Default)]
pub(crate) struct Scope {
    pub checked: Vec<&'static str>,
    pub not_checked: Vec<&'static str>,
    /// Whether every unconditional import was followed, in the files that users install.
    pub is_complete: bool,
}

impl Scope {
    /// Only a source that is alone is parsed whole.
    pub(super) fn of(Loaded { surface, is_json, .. }: &Loaded, is_alone: bool) -> Self {
        let (mut checked, mut not_checked) = (Vec::new(), Vec::new());
        let is_schema = surface.rules.pulumi.is_schema;
        if is_alone && !is_json {
            checked.push("syntax");
        } else if !is_schema {
            not_checked.push("the syntax within functions");
        }
        match &surface.installed {
            _ if surface.rules.is_wire => {
                not_checked.push("whether its SDKs agree with it, which takes one as a second source")
            }
            _ if is_schema => not_checked.push("whether the SDKs of this schema load"),
            None if *is_json => not_checked.push("whether it loads, which this snapshot does not say"),
            None => not_checked.push("whether it loads, which takes the whole package"),
            Some(installed) => {
                checked.extend(["entry points", "unconditional imports"]);
                if installed.is_unbuilt {
                    not_checked.push("what a build would add or leave out");
                }
                if surface.package.dependencies.is_none() {
                    not_checked.push("imports of other packages, as its dependencies are not stated");
                }
            }
        }
        checked.extend(surface.is_generated().then_some("the generated API"));
        let has_unchecked = surface.flaws.iter().any(|flaw| flaw.kind == FlawKind::Unchecked);
        let is_complete = not_checked.is_empty() && !has_unchecked && surface.gaps.is_empty();
        if surface.installed.is_some() {
            not_checked.push("what its code does when it runs");
        }
        Self { checked, not_checked, is_complete }
    }

    pub fn lines(&self) -> Vec<String> {
        let checked = (!self.checked.is_empty()).then(|| format!("Checked: {}.", listed(&self.checked)));
        checked.into_iter().chain([format!("Not checked: {}.", self.not_checked.join("; "))]).collect()
    }
}
