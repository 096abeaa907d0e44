//! The values that the page's template shows.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::render::text::printable;
use crate::rules::{self, Severity};

/// With more findings than this, modules in which nothing breaks start closed.
pub(super) const FEW: usize = 150;
pub(super) const WHAT_TO_DO: &str = "What to do";
const TOP_LEVEL: &str = "Top level";

#[derive(Default, Serialize)]
pub(crate) struct Page {
    pub(super) title: String,
    pub(super) verdict: String,
    /// The colour of the verdict, named by a severity.
    pub(super) tone: String,
    /// What to do about the verdict.
    pub(super) advice: String,
    pub(super) remarks: Vec<String>,
    /// Lines of config that would make the gate pass.
    pub(super) accept: String,
    pub(super) unread: Vec<String>,
    pub(super) tiles: Vec<Tile>,
    pub(super) bars: Vec<Bar>,
    pub(super) groups: Vec<Group>,
}

/// A count, and the filter for what it counts.
#[derive(Serialize)]
pub(super) struct Tile {
    pub(super) tone: &'static str,
    /// As the cards that it counts have it.
    pub(super) severity: &'static str,
    pub(super) label: String,
    pub(super) count: usize,
}

#[derive(Serialize)]
pub(super) struct Bar {
    pub(super) version: String,
    /// Read out in place of the picture.
    pub(super) description: String,
    pub(super) is_marked: bool,
    /// Each severity with its share of the chart's height, in percent.
    pub(super) parts: Vec<(&'static str, usize)>,
}

#[derive(Default, Serialize)]
pub(super) struct Group {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) remark: String,
    pub(super) is_open: bool,
    /// By resource; the cards under "" have no heading.
    pub(super) holders: Vec<(String, Vec<Card>)>,
}

#[derive(Default, Serialize)]
pub(super) struct Card {
    pub(super) id: String,
    pub(super) tone: String,
    /// In the words of the command.
    pub(super) severity: String,
    /// What happened, in a word.
    pub(super) change: String,
    pub(super) subject: String,
    pub(super) about: String,
    pub(super) place: Option<String>,
    pub(super) rule: &'static str,
    pub(super) explanation: String,
    /// What to do, each after who is to do it.
    pub(super) advice: Vec<(&'static str, String)>,
    /// The other paths and names under which it shows.
    pub(super) also: Vec<String>,
    /// Further words that a search finds it by.
    pub(super) words: String,
    pub(super) comparisons: Vec<Vec<Pane>>,
}

#[derive(Serialize)]
pub(super) struct Pane {
    pub(super) label: String,
    /// `removed`, `added` or "", and the text.
    pub(super) lines: Vec<(&'static str, String)>,
}

impl Tile {
    pub fn new(tone: &'static str, severity: &'static str, count: usize) -> Self {
        Self { tone, severity, label: severity.to_owned(), count }
    }
}

impl Card {
    pub fn of_rule(id: &'static str) -> Self {
        let explained = |rule: &rules::Rule| Self {
            rule: id,
            explanation: format!("{} {}", rule.summary, rule.explanation),
            advice: vec![(WHAT_TO_DO, rule.remedy.to_owned())],
            ..Self::default()
        };
        rules::find(id).map(explained).unwrap_or_default()
    }

    fn is_alarming(&self) -> bool {
        matches!(self.tone.as_str(), "breaking" | "risky")
    }
}

/// Cards come gravest first, each with its module and holder. Both keep the order of their gravest card.
pub(super) fn grouped(cards: Vec<(String, String, Card)>) -> Vec<Group> {
    let are_few = cards.len() <= FEW;
    let (mut groups, mut positions, mut sections) = (Vec::<Group>::new(), BTreeMap::new(), BTreeMap::new());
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
        let position = *sections.entry((at, holder.clone())).or_insert(holders.len());
        match holders.get_mut(position) {
            Some((_, cards)) => cards.push(card),
            None => holders.push((holder, vec![card])),
        }
    }
    groups
}

pub(super) fn tone_of(has_passed: bool) -> String {
    if has_passed { Severity::Compatible } else { Severity::Breaking }.to_string()
}

pub(super) fn card_tone(severity: Severity, is_accepted: bool) -> String {
    if is_accepted { "accepted".to_owned() } else { severity.to_string() }
}
