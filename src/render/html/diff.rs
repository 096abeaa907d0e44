//! Takes a diff or the check of a repository, and gives its page: a group for each module, and a card for each cause.

use super::page::{Card, Page, Pane, Tile, card_tone, grouped, tone_of};
use crate::gate::allows_breaks;
use crate::render::text::printable;
use crate::report::{Counts, EntrySummary, Outcome, View, Whole};
use crate::rules::Severity;

impl Card {
    /// `is_open` says whether its publisher still has to act on it.
    pub(super) fn of_change(summary: &EntrySummary, is_open: bool) -> Self {
        let of_rule = Self::of_rule(summary.rule);
        let tone = card_tone(summary.severity, summary.accepted.is_some());
        let for_users = Some(printable(&summary.display.advice)).filter(|advice| !advice.is_empty());
        let for_publisher = of_rule.advice.iter().filter(|_| is_open && summary.accepted.is_none());
        let advice = for_publisher
            .map(|(_, remedy)| ("If you publish it", remedy.clone()))
            .chain(for_users.map(|advice| ("If you use it", advice)));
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
            severity: tone.clone(),
            tone,
            change: summary.change.to_owned(),
            advice: advice.collect(),
            subject: printable(&summary.subject),
            about: printable(&summary.display.about),
            place: summary.display.place.as_deref().map(printable),
            also: summary.display.also.iter().map(|name| printable(name)).collect(),
            comparisons: comparisons.collect(),
            ..of_rule
        }
    }
}

pub(super) fn tiles(counts: Counts) -> Vec<Tile> {
    let Counts { breaking, risky, compatible, accepted, .. } = counts;
    let all = [("breaking", breaking), ("risky", risky), ("compatible", compatible)];
    all.into_iter()
        .chain((accepted > 0).then_some(("accepted", accepted)))
        .map(|(tone, count)| Tile::new(tone, tone, count))
        .collect()
}

impl From<&View<'_>> for Page {
    fn from(view: &View) -> Self {
        let (whole, counts) = (view.whole, view.entry_counts);
        let may_break =
            whole.gate().is_none() && matches!(whole, Whole::Package(report) if allows_breaks(report));
        let cards = view.entries.iter().map(|entry| {
            let summary = EntrySummary::from(entry);
            // Under a gate, a break that it lets pass is one that its version allows.
            let is_allowed = may_break || (whole.gate().is_some() && !entry.is_objected());
            let is_open = entry.is_objected() || (entry.severity >= Severity::Risky && !is_allowed);
            let is_of_many = matches!(whole, Whole::Repository(review) if review.products.len() > 1);
            (
                if is_of_many { entry.packages.concat() } else { summary.display.module.to_string() },
                summary.display.holder.as_deref().unwrap_or_default().to_owned(),
                Card::of_change(&summary, is_open),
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
                [&[std::mem::replace(&mut page.verdict, gate.headline())], &gate.warnings[..]].concat();
            page.advice = match gate.outcome {
                Outcome::Passed if counts.breaking + counts.risky > 0 => {
                    "The release may go out. Tell its users what changes for them: `sdkdrift changelog` writes that.".to_owned()
                }
                Outcome::Incomplete => "Mend the files that were not read, or pass `--allow-gaps`.".to_owned(),
                Outcome::Passed | Outcome::Failed => printable(&gate.advice.join(" ")),
            };
            (page.tone, page.accept) =
                (tone_of(gate.outcome == Outcome::Passed), gate.accept_lines(usize::MAX));
        }
        page.remarks.extend(whole.scope(str::to_owned).iter().map(|line| printable(line)));
        page.remarks
            .extend(view.is_filtered.then(|| "Filters left some changes out of this page.".to_owned()));
        page
    }
}
