//! Takes a diff, an audit or a history, and gives the values that the page's template shows.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::audit::{Audit, Audits, Observation, Standing};
use crate::history::{History, Row};
use crate::model::parent_path;
use crate::render::history::remark;
use crate::render::text::printable;
use crate::report::{Counts, EntrySummary, Outcome, Skipped, View, Whole};
use crate::rules::{self, Severity};

/// With more findings than this, modules in which nothing breaks start closed.
const FEW: usize = 150;
const TOP_LEVEL: &str = "Top level";

#[derive(Default, Serialize)]
pub(crate) struct Page {
    title: String,
    verdict: String,
    /// The colour of the verdict, named by a severity.
    tone: String,
    remarks: Vec<String>,
    /// Lines of config that would make the gate pass.
    accept: String,
    unread: Vec<String>,
    tiles: Vec<Tile>,
    bars: Vec<Bar>,
    groups: Vec<Group>,
}

/// A count, and the filter for what it counts.
#[derive(Serialize)]
struct Tile {
    tone: &'static str,
    label: &'static str,
    count: usize,
}

#[derive(Serialize)]
struct Bar {
    version: String,
    /// Read out in place of the picture.
    description: String,
    is_marked: bool,
    /// Each severity with its share of the chart's height, in percent.
    parts: Vec<(&'static str, usize)>,
}

#[derive(Default, Serialize)]
struct Group {
    id: String,
    name: String,
    remark: String,
    is_open: bool,
    /// By resource; the cards under "" have no heading.
    holders: Vec<(String, Vec<Card>)>,
}

#[derive(Default, Serialize)]
struct Card {
    id: String,
    tone: String,
    label: String,
    subject: String,
    about: String,
    place: Option<String>,
    rule: &'static str,
    explanation: String,
    remedy: &'static str,
    /// Further words that a search finds it by.
    also: String,
    comparisons: Vec<Vec<Pane>>,
}

#[derive(Serialize)]
struct Pane {
    label: String,
    /// `removed`, `added` or "", and the text.
    lines: Vec<(&'static str, String)>,
}

impl Card {
    fn of_rule(id: &'static str) -> Self {
        let explained = |rule: &rules::Rule| Self {
            rule: id,
            explanation: format!("{} {}", rule.summary, rule.explanation),
            remedy: rule.remedy,
            ..Self::default()
        };
        rules::find(id).map(explained).unwrap_or_default()
    }

    fn of_change(summary: &EntrySummary) -> Self {
        let pane = |label: &str, mark, own: &Option<String>, other: &Option<String>| {
            let is_shared = |line| other.iter().flat_map(|text| text.lines()).any(|theirs| theirs == line);
            let lines = own
                .iter()
                .flat_map(|text| text.lines())
                .map(|line| (if is_shared(line) { "" } else { mark }, printable(line)));
            Pane { label: label.to_owned(), lines: lines.collect() }
        };
        let comparisons = summary
            .display
            .declarations
            .iter()
            .map(|[old, new]| vec![pane("Old", "removed", old, new), pane("New", "added", new, old)]);
        Self {
            id: summary.fingerprint.clone(),
            tone: card_tone(summary.severity, summary.accepted.is_some()),
            label: summary.change.to_owned(),
            subject: printable(&summary.subject),
            about: printable(&summary.display.about),
            place: summary.display.place.as_deref().map(printable),
            also: summary.display.also.join(" "),
            comparisons: comparisons.collect(),
            ..Self::of_rule(summary.rule)
        }
    }

    fn of_observation(row: &Observation, audit: &Audit) -> Self {
        let cells = row.cells.iter().zip(&audit.columns).filter(|(cell, _)| !cell.is_empty());
        let panes = cells.map(|(cell, column)| Pane {
            label: column.language().to_string(),
            lines: vec![("", printable(cell))],
        });
        Self {
            id: row.fingerprint(),
            tone: card_tone(row.severity, row.accepted.is_some()),
            label: row.standing().word().to_owned(),
            subject: printable(&row.subject()),
            about: printable(
                &(row.message.clone()
                    + &row.accepted.as_ref().map(|why| format!(" Accepted: {why}")).unwrap_or_default()),
            ),
            place: row.location.as_ref().map(|(_, at)| printable(&format!("{}:{}", at.file, at.line))),
            comparisons: vec![panes.collect()],
            ..Self::of_rule(row.rule.id)
        }
    }

    fn is_alarming(&self) -> bool {
        matches!(self.tone.as_str(), "breaking" | "risky")
    }
}

/// Cards come gravest first, each with its module and holder. Both keep the order of their gravest card.
fn grouped(cards: Vec<(String, String, Card)>) -> Vec<Group> {
    let are_few = cards.len() <= FEW;
    let (mut groups, mut positions) = (Vec::<Group>::new(), BTreeMap::new());
    for (module, holder, card) in cards {
        let at = *positions.entry(module.clone()).or_insert(groups.len());
        if at == groups.len() {
            let name = if module.is_empty() { TOP_LEVEL.to_owned() } else { printable(&module) };
            groups.push(Group {
                id: format!("module-{at}"),
                name,
                is_open: are_few || card.is_alarming(),
                ..Group::default()
            });
        }
        let (holders, holder) = (&mut groups[at].holders, printable(&holder));
        match holders.iter_mut().find(|(name, _)| *name == holder) {
            Some((_, cards)) => cards.push(card),
            None => holders.push((holder, vec![card])),
        }
    }
    groups
}

fn tiles(counts: Counts) -> Vec<Tile> {
    let Counts { breaking, risky, compatible, accepted, .. } = counts;
    let all = [("breaking", breaking), ("risky", risky), ("compatible", compatible)];
    all.into_iter()
        .chain((accepted > 0).then_some(("accepted", accepted)))
        .map(|(tone, count)| Tile { tone, label: tone, count })
        .collect()
}

fn card_tone(severity: Severity, is_accepted: bool) -> String {
    if is_accepted { "accepted".to_owned() } else { severity.to_string() }
}

fn tone_of(has_passed: bool) -> String {
    if has_passed { Severity::Compatible } else { Severity::Breaking }.to_string()
}

impl From<&View<'_>> for Page {
    fn from(view: &View) -> Self {
        let (whole, counts) = (view.whole, view.entry_counts);
        let cards = view.entries.iter().map(|entry| {
            let summary = EntrySummary::from(entry);
            let is_of_many = matches!(whole, Whole::Repository(review) if review.products.len() > 1);
            (
                if is_of_many { entry.packages.concat() } else { summary.display.module.to_string() },
                summary.display.holder.as_deref().unwrap_or_default().to_owned(),
                Card::of_change(&summary),
            )
        });
        let unread = whole
            .gaps()
            .into_iter()
            .map(|(version, gap)| printable(&format!("{} ({}): {}", gap.file, version.word(), gap.reason)));
        let mut page = Self {
            title: printable(&whole.title()),
            verdict: view.verdict(),
            tone: if counts.breaking == 0 && (counts.risky > 0 || whole.has_gaps()) {
                Severity::Risky.to_string()
            } else {
                tone_of(counts.breaking == 0)
            },
            unread: unread.collect(),
            tiles: tiles(counts),
            groups: grouped(cards.collect()),
            ..Self::default()
        };
        if let Some(gate) = whole.gate() {
            page.remarks =
                [&[std::mem::replace(&mut page.verdict, gate.headline())], &gate.advice[..], &gate.warnings]
                    .concat();
            (page.tone, page.accept) =
                (tone_of(gate.outcome == Outcome::Passed), gate.accept_lines(usize::MAX));
        }
        page.remarks.extend(whole.scope(str::to_owned).iter().map(|line| printable(line)));
        page.remarks
            .extend(view.is_filtered.then(|| "Filters left some changes out of this page.".to_owned()));
        page
    }
}

impl From<&Audit> for Page {
    fn from(audit: &Audit) -> Self {
        let cards = audit.observations.iter().map(|row| {
            let symbol = row.symbol.as_deref().unwrap_or_default();
            (
                parent_path(symbol).to_owned(),
                row.member.as_ref().map_or("", |_| symbol).to_owned(),
                Card::of_observation(row, audit),
            )
        });
        let tiles = [
            ("breaking", Standing::Error, "errors"),
            ("risky", Standing::Warning, "warnings"),
            ("note", Standing::Note, "notes"),
            ("accepted", Standing::Accepted, "accepted"),
        ];
        let remarks = audit
            .columns
            .iter()
            .map(|column| column.describe())
            .chain(audit.scope_lines())
            .chain(audit.not_compared_lines(str::to_owned));
        Self {
            title: audit.title(),
            verdict: audit.verdict(),
            tone: tone_of(audit.outcome() == Outcome::Passed),
            remarks: remarks.map(|remark| printable(&remark)).collect(),
            unread: audit
                .gaps()
                .map(|(_, gap)| printable(&format!("{}: {}", gap.file, gap.reason)))
                .collect(),
            tiles: tiles
                .into_iter()
                .map(|(tone, standing, label)| Tile { tone, label, count: audit.count(standing) })
                .collect(),
            groups: grouped(cards.collect()),
            ..Self::default()
        }
    }
}

impl From<&Audits> for Page {
    fn from(audits: &Audits) -> Self {
        let mut all = Self {
            title: printable(&audits.title()),
            verdict: audits.verdict(),
            tone: tone_of(audits.outcome() == Outcome::Passed),
            ..Self::default()
        };
        for (at, (path, audit)) in audits.packages.iter().enumerate() {
            let Self { remarks, unread, mut tiles, groups, .. } = audit.into();
            tiles.iter_mut().zip(&all.tiles).for_each(|(tile, earlier)| tile.count += earlier.count);
            all.tiles = tiles;
            all.remarks.extend(remarks);
            all.unread.extend(unread);
            for mut group in groups {
                (group.id, group.name) =
                    (format!("{at}-{}", group.id), printable(&format!("{path}: {}", group.name)));
                let cards = group.holders.iter_mut().flat_map(|(_, cards)| cards);
                cards.for_each(|card| card.id = format!("{at}-{}", card.id));
                all.groups.push(group);
            }
        }
        all.remarks.extend(Skipped::lines(&audits.skipped, printable));
        all
    }
}

fn describe(row: &Row) -> String {
    let counts = row
        .counts
        .map(|c| format!("{} breaking, {} risky, {} compatible", c.breaking, c.risky, c.compatible));
    let bumps =
        row.required_bump.zip(row.made_bump).map(|(needed, made)| format!("needed {needed}, made {made}"));
    let more = (row.more_changes > 0).then(|| format!("{} not listed", row.more_changes));
    let parts = [Some(remark(row).to_owned()), row.presence.map(str::to_owned), counts, bumps, more];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

impl From<&History> for Page {
    fn from(history: &History) -> Self {
        let counts = |row: &Row| row.counts.unwrap_or_default();
        let tallest = history.rows.iter().map(|row| counts(row).api_changes()).max().unwrap_or(0).max(1);
        let bar = |row: &Row| {
            // A single break must show beside a thousand additions.
            let parts = tiles(counts(row))
                .into_iter()
                .filter(|tile| tile.count > 0)
                .map(|tile| (tile.tone, (tile.count * 94 / tallest).max(2)));
            Bar {
                version: printable(&row.version),
                description: describe(row),
                is_marked: row.breaks_semver,
                parts: parts.collect(),
            }
        };
        let group = |(at, row): (usize, &Row)| {
            let cards = row
                .changes
                .iter()
                .map(|change| Card { id: format!("{at}-{}", change.fingerprint), ..Card::of_change(change) });
            let holders = vec![(String::new(), cards.collect())];
            Group {
                id: format!("release-{at}"),
                name: printable(&row.version),
                remark: describe(row),
                is_open: !row.changes.is_empty(),
                holders,
            }
        };
        let total = history.rows.iter().map(counts).fold(Counts::default(), |sum, c| Counts {
            breaking: sum.breaking + c.breaking,
            risky: sum.risky + c.risky,
            compatible: sum.compatible + c.compatible,
            accepted: sum.accepted + c.accepted,
            ..sum
        });
        let listing = match history.followed() {
            [] => "Each release lists its breaking and risky changes.".to_owned(),
            followed => format!(
                "Each release lists its changes to {}.",
                followed.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            ),
        };
        Self {
            title: printable(&history.title),
            verdict: printable(&history.verdict()),
            tone: tone_of(history.breakers().is_empty()),
            remarks: vec![listing],
            unread: history.rows.iter().filter_map(|row| row.error.as_deref().map(printable)).collect(),
            tiles: tiles(total),
            bars: history.rows.iter().map(bar).collect(),
            groups: history.rows.iter().enumerate().rev().map(group).collect(),
            ..Self::default()
        }
    }
}
