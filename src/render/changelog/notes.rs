//! Takes the report on a package or a repository, and gives the notes of each release, cut to a size if need be.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::items::{Section, group_of, items};
use super::prepend::UNRELEASED;
use crate::compare::Category;
use crate::error::Problem;
use crate::render::markup::{code, plain};
use crate::report::{Accepted, Entry, Product, Report, Whole};
use crate::rules::Severity;
use crate::words::{counted, examples, listed};

/// The section of one release. Packages that share a version share one.
pub(crate) struct Notes {
    /// The version, or the word for changes that have none yet.
    pub release: String,
    /// Only where the packages of a repository have different versions.
    owner: Option<String>,
    packages: Vec<Package>,
    /// Gravest first.
    items: Vec<Item>,
}

struct Package {
    /// `None` for the only one.
    name: Option<String>,
    /// What there is to say beside its items.
    remark: Option<String>,
}

struct Item {
    package: usize,
    section: Section,
    /// A whole symbol has no group, and so comes before the groups of members.
    group: Option<String>,
    /// Its place in the report.
    position: usize,
    severity: Severity,
    text: String,
}

/// The new version, unless it is unknown or is still the old one.
fn release_name(report: &Report) -> String {
    let is_new = |new: &_| report.old.number().is_none_or(|old| old.order(new).is_ne());
    report.new.number().filter(is_new).map_or(UNRELEASED.to_owned(), |number| number.to_string())
}

pub(crate) fn unread_section(version: &str) -> String {
    format!(
        "## [{}]\n\nThis release could not be read. Its changes are listed under the next one.\n",
        plain(version)
    )
}

fn remark(reports: &[&Report], entries: &[Entry]) -> Option<String> {
    let gaps = reports.iter().flat_map(|report| report.gaps.iter().map(move |(_, gap)| (report, gap)));
    let unread: Vec<_> = gaps
        .map(|(report, gap)| code(if gap.file.is_empty() { &report.new.label } else { &gap.file }))
        .collect();
    let is_hiding = reports.iter().any(|report| report.ignored > 0);
    Some(match entries {
        _ if !unread.is_empty() => {
            format!("These notes may be incomplete: {} could not be read.", examples(&unread))
        }
        _ if entries.iter().any(|entry| entry.severity > Severity::Note) => return None,
        _ if reports.iter().all(|report| report.is_first) => "This is the first release.".to_owned(),
        _ if is_hiding => "Only modules that these notes do not cover have changed.".to_owned(),
        // What the code does may have changed too, which is not known here.
        _ if entries.iter().any(|entry| entry.change().is(Category::Docs)) => {
            "The API is unchanged, apart from its documentation.".to_owned()
        }
        _ => "The API is unchanged.".to_owned(),
    })
}

impl Notes {
    pub fn of(whole: Whole) -> Vec<Self> {
        let review = match whole {
            Whole::Package(report) => {
                let mut notes = Self::empty(release_name(report), None);
                notes.add(None, &[report], report.entries(Accepted::Among));
                return vec![notes];
            }
            Whole::Repository(review) => review,
        };
        let release =
            |product: &Product| product.reports().next().map_or(UNRELEASED.to_owned(), release_name);
        let is_of_many = review.products.len() > 1;
        let told: Vec<_> =
            review.products.iter().filter(|product| !is_of_many || !product.is_unchanged()).collect();
        let is_shared = told.iter().all(|product| release(product) == release(told[0]));
        let mut all: Vec<Self> = Vec::new();
        for product in told {
            let name = is_of_many.then(|| product.name.clone());
            let mut notes = all.pop_if(|_| is_shared);
            let own = notes
                .get_or_insert_with(|| Self::empty(release(product), name.clone().filter(|_| !is_shared)));
            let reports: Vec<_> = product.reports().collect();
            own.add(name.filter(|_| is_shared), &reports, product.entries(|_| true, Accepted::Among));
            all.extend(notes);
        }
        if all.is_empty() {
            let package = Package { name: None, remark: Some("No package has changed.".to_owned()) };
            all.push(Self { packages: vec![package], ..Self::empty(UNRELEASED.to_owned(), None) });
        }
        all
    }

    fn empty(release: String, owner: Option<String>) -> Self {
        Self { release, owner, packages: Vec::new(), items: Vec::new() }
    }

    fn add(&mut self, name: Option<String>, reports: &[&Report], entries: Vec<Entry>) {
        let (package, remark) = (self.packages.len(), remark(reports, &entries));
        let schemas = reports
            .iter()
            .filter(|report| report.new.is_schema())
            .map(|report| report.new.language.to_string());
        let schemas: Vec<_> = schemas.collect();
        for entry in entries.iter().filter(|entry| entry.severity > Severity::Note) {
            // What the schema or every SDK has is true for all users.
            let is_for_all =
                entry.packages.len() == reports.len() || entry.packages.iter().any(|it| schemas.contains(it));
            let only =
                (!entry.packages.is_empty() && !is_for_all).then(|| format!("{}: ", listed(&entry.packages)));
            let group = group_of(entry);
            for text in items(entry, group) {
                self.items.push(Item {
                    package,
                    section: Section::of(entry),
                    group: group.map(str::to_owned),
                    position: self.items.len(),
                    severity: entry.severity,
                    text: only.clone().unwrap_or_default() + &text,
                });
            }
        }
        // Of what is compatible, a deprecation matters most to those who upgrade.
        self.items
            .sort_by_key(|item| (Reverse(item.severity), item.section != Section::Deprecated, item.position));
        self.packages.push(Package { name, remark });
    }

    /// From its `##` heading on. `most_bytes` has the mildest changes left out.
    pub fn section(&self, date: Option<&str>, most_bytes: Option<usize>) -> Result<String, Problem> {
        let whole = self.with_first(self.items.len(), date);
        let Some(most) = most_bytes.filter(|most| whole.len() > *most) else { return Ok(whole) };
        let counts: Vec<_> = (0..self.items.len()).collect();
        let fitting = counts.partition_point(|&count| self.with_first(count, date).len() <= most);
        let shortened = fitting.checked_sub(1).map(|count| self.with_first(count, date));
        shortened.filter(|text| text.len() <= most).ok_or_else(|| {
            let least = self.with_first(0, date).len();
            Problem::new(
                format!("not even the heading of the notes fits in {most} bytes"),
                format!("allow {least} or more"),
            )
        })
    }

    fn with_first(&self, count: usize, date: Option<&str>) -> String {
        let (shown, left_out) = self.items.split_at(count);
        let date =
            date.filter(|_| self.release != UNRELEASED).map(|date| format!(" - {date}")).unwrap_or_default();
        let owner = self.owner.as_deref().map(|name| code(name) + " ").unwrap_or_default();
        let mut text = format!("## {owner}[{}]{date}\n", self.release);
        let mut sections = vec![BTreeMap::<Section, Vec<&Item>>::new(); self.packages.len()];
        shown.iter().for_each(|item| sections[item.package].entry(item.section).or_default().push(item));
        for (Package { name, remark }, sections) in self.packages.iter().zip(sections) {
            text.extend(
                name.iter()
                    .filter(|_| remark.is_some() || !sections.is_empty())
                    .map(|name| format!("\n### {}\n", code(name))),
            );
            text.extend(remark.iter().map(|remark| format!("\n{remark}\n")));
            for (section, mut items) in sections {
                text +=
                    &format!("\n{} {}\n\n", if name.is_some() { "####" } else { "###" }, section.heading());
                items.sort_by_key(|item| (&item.group, item.position));
                for items in items.chunk_by(|a, b| a.group == b.group) {
                    text.extend(items[0].group.iter().map(|group| format!("- {}\n", code(group))));
                    let indent = if items[0].group.is_some() { "  " } else { "" };
                    items.iter().for_each(|item| text.extend([indent, "- ", &item.text, "\n"]));
                }
            }
        }
        let counts = left_out.chunk_by(|a, b| a.severity == b.severity);
        let counts: Vec<_> =
            counts.map(|same| counted(same.len(), &format!("{} change", same[0].severity))).collect();
        text.extend((!counts.is_empty()).then(|| format!("\nLeft out for length: {}.\n", listed(&counts))));
        text
    }
}
