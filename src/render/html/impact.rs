//! Takes an impact or a dependency update, and gives its page: a group for each file, and a card for each use.

use super::page::{Card, Page, Pane, Tile, WHAT_TO_DO, grouped, tone_of};
use crate::impact::{Impact, Verdict};
use crate::render::impact::{Explanation, unfollowed};
use crate::render::text::printable;
use crate::report::{Outcome, Style, fingerprint};
use crate::update::Update;

fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Breaks => "breaking",
        Verdict::Risky => "risky",
        Verdict::Check | Verdict::Unfollowed => "note",
        Verdict::Deprecated => "compatible",
    }
}

fn tiles(count: impl Fn(Verdict) -> usize) -> Vec<Tile> {
    Verdict::GRAVEST_FIRST.map(|it| Tile::new(tone(it), it.words(), count(it))).into()
}

fn advice(outcome: Outcome) -> String {
    if outcome == Outcome::Failed { "Change the lines that break, or keep the old version." } else { "" }
        .to_owned()
}

/// Each with its file.
fn cards(impact: &Impact) -> Vec<(String, Card)> {
    let mut lines: Vec<_> = impact.lines().collect();
    lines.sort_by_key(|line| std::cmp::Reverse(line[0].verdict));
    let card = |line: &[crate::impact::Use]| {
        let told: Vec<_> = line.iter().map(|at| Explanation::new(impact, at, Style::PLAIN)).collect();
        let (at, place) = (&line[0], format!("{}:{}", line[0].file, line[0].line));
        let card = Card {
            id: fingerprint(&[&told[0].fingerprint, &place, &impact.report.title()]),
            tone: tone(at.verdict).to_owned(),
            severity: at.verdict.words().to_owned(),
            subject: printable(&place),
            about: printable(&told.iter().map(|it| it.what.as_str()).collect::<Vec<_>>().join(" ")),
            advice: vec![(WHAT_TO_DO, printable(&told[0].fix))],
            words: printable(&told.iter().map(|it| it.subject.as_str()).collect::<Vec<_>>().join(" ")),
            comparisons: vec![vec![Pane {
                label: "The line".to_owned(),
                lines: vec![("", printable(at.text.trim()))],
            }]],
            ..Card::of_rule(told[0].rule.id)
        };
        (at.file.clone(), card)
    };
    lines.into_iter().map(card).collect()
}

impl From<&Impact> for Page {
    fn from(impact: &Impact) -> Self {
        Self {
            title: printable(&impact.report.title()),
            verdict: printable(&impact.verdict()),
            tone: tone_of(impact.outcome() == Outcome::Passed),
            advice: advice(impact.outcome()),
            remarks: Vec::from_iter(unfollowed(impact.unfollowed)),
            unread: impact
                .all_gaps()
                .map(|(_, gap)| printable(&format!("{}: {}", gap.file, gap.reason)))
                .collect(),
            tiles: tiles(|verdict| impact.count(verdict)),
            groups: grouped(
                cards(impact).into_iter().map(|(file, card)| (file, String::new(), card)).collect(),
            ),
            ..Self::default()
        }
    }
}

impl From<&Update> for Page {
    fn from(update: &Update) -> Self {
        let all = update
            .judged()
            .flat_map(|(bump, it)| cards(it).into_iter().map(|(file, card)| (bump.title(), file, card)));
        Self {
            title: printable(&update.title()),
            verdict: printable(&update.verdict()),
            tone: tone_of(update.outcome() == Outcome::Passed),
            advice: advice(update.outcome()),
            remarks: update
                .bumps
                .iter()
                .map(|bump| printable(&format!("{}: {}", bump.title(), bump.result())))
                .collect(),
            unread: update
                .all_gaps()
                .iter()
                .map(|gap| printable(&format!("{}: {}", gap.file, gap.reason)))
                .collect(),
            tiles: tiles(|verdict| update.count(verdict)),
            groups: grouped(all.collect()),
            ..Self::default()
        }
    }
}
