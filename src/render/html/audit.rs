//! Takes one audit or those of a repository, and gives the page: a card for each observation.

use super::page::{Card, Page, Pane, Tile, card_tone, grouped, tone_of};
use crate::audit::{Audit, Audits, Observation, Standing};
use crate::model::parent_path;
use crate::render::text::printable;
use crate::report::{Outcome, Skipped};

impl Card {
    fn of_observation(row: &Observation, audit: &Audit) -> Self {
        let cells = row.cells.iter().zip(&audit.columns).filter(|(cell, _)| !cell.is_empty());
        let panes = cells.map(|(cell, column)| Pane {
            label: column.language().to_string(),
            lines: vec![("", printable(cell))],
        });
        Self {
            id: row.fingerprint(),
            tone: card_tone(row.severity, row.accepted.is_some()),
            severity: row.standing().word().to_owned(),
            words: printable(&row.cells.join(" ")),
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

fn with_plurals(mut tiles: Vec<Tile>) -> Vec<Tile> {
    for Tile { severity, label, count, .. } in &mut tiles {
        let is_plural = *count != 1 && *severity != Standing::Accepted.word();
        *label = format!("{severity}{}", if is_plural { "s" } else { "" });
    }
    tiles
}

fn advice(outcome: Outcome) -> String {
    if outcome == Outcome::Failed { "Mend each error below, or accept it in sdkdrift.toml." } else { "" }
        .to_owned()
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
        let tones = ["breaking", "risky", "note", "accepted"];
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
            advice: advice(audit.outcome()),
            tiles: with_plurals(
                tones
                    .into_iter()
                    .zip(Standing::ALL)
                    .map(|(tone, it)| Tile::new(tone, it.word(), audit.count(it)))
                    .collect(),
            ),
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
            advice: advice(audits.outcome()),
            ..Self::default()
        };
        for (at, (path, audit)) in audits.packages.iter().enumerate() {
            let Self { remarks, unread, mut tiles, groups, .. } = audit.into();
            tiles.iter_mut().zip(&all.tiles).for_each(|(tile, earlier)| tile.count += earlier.count);
            all.tiles = with_plurals(tiles);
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
