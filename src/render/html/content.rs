//! Takes a diff, an audit or a history, and gives its page.

use super::page::{Bar, Card, Group, Page, Pane, Tile, grouped, tone_of};
use crate::audit::{Audit, Audits, Observation, Standing};
use crate::history::{History, Row};
use crate::model::parent_path;
use crate::render::history::remark;
use crate::render::text::printable;
use crate::report::{Counts, EntrySummary, Outcome, Skipped, View, Whole};
use crate::rules::Severity;

impl Card {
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
