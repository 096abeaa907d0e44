//! Takes a history, and gives its page: a chart, and a group for each release.

use super::diff::tiles;
use super::page::{Bar, Card, FEW, Group, Page, tone_of};
use crate::history::{History, Row};
use crate::render::history::remark;
use crate::render::text::printable;
use crate::report::Counts;

fn describe(row: &Row) -> String {
    let counts = row
        .counts
        .map(|c| format!("{} breaking, {} risky, {} compatible", c.breaking, c.risky, c.compatible));
    let bumps =
        row.required_bump.zip(row.made_bump).map(|(needed, made)| format!("needed {needed}, made {made}"));
    let parts = [Some(remark(row).to_owned()), row.presence.map(str::to_owned), counts, bumps];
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
        let are_few = history.rows.iter().map(|row| row.changes.len()).sum::<usize>() <= FEW;
        let group = |(at, row): (usize, &Row)| {
            let cards = row.changes.iter().map(|change| Card {
                id: format!("{at}-{}", change.fingerprint),
                ..Card::of_change(change, false)
            });
            let holders = vec![(String::new(), cards.collect())];
            Group {
                id: format!("release-{at}"),
                name: printable(&row.version),
                remark: describe(row),
                is_open: are_few && !row.changes.is_empty(),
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
            [] => "Open a release to see its changes.".to_owned(),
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
