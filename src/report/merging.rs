//! Takes the entries of a provider's schema and of each of its SDKs, and joins those that have one cause.

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::folding::places;
use crate::compare::Category;
use crate::model::{Kind, Name, loose};
use crate::rules::Severity;

/// What a finding says, in a form that is the same in every language.
type Key = (Severity, bool, Category, Name);

fn keys(entry: &Entry) -> Vec<Key> {
    let of_provider = entry.findings.iter().filter(|finding| finding.subject().kind != Kind::Package);
    let keys = of_provider.flat_map(|finding| {
        // In a language with positional parameters, a new input shifts them.
        let is_new_input = finding.change.is(Category::Shifted) && finding.member().is_some();
        let category = if is_new_input { Category::Added } else { finding.change.kind.category() };
        let names = places(finding).into_iter().map(Name::from).chain([finding.neutral_name()]);
        names.map(move |name| (entry.severity, entry.accepted().is_some(), category, loose(&name)))
    });
    keys.collect()
}

/// The first list that has a cause gives its words.
pub(super) fn merge<'a>(lists: impl IntoIterator<Item = Vec<Entry<'a>>>) -> Vec<Entry<'a>> {
    let (mut merged, mut known) = (Vec::<Entry>::new(), FxHashMap::<Key, usize>::default());
    for entries in lists {
        let mut own = Vec::new();
        for entry in entries {
            let keys = keys(&entry);
            match keys.iter().find_map(|key| known.get(key)) {
                Some(&at) => {
                    let first = &mut merged[at];
                    first.translated += entry.findings.len();
                    first.findings.extend(entry.findings);
                    first.packages.extend(entry.packages);
                    first.packages.dedup();
                }
                None => {
                    own.extend(keys.into_iter().map(|key| (key, merged.len())));
                    merged.push(entry);
                }
            }
        }
        // Two entries of one language have two causes.
        for (key, at) in own {
            known.entry(key).or_insert(at);
        }
    }
    merged
}
