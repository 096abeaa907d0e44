//! One cause, as people read it: the findings that follow from one edit.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Finding, Location, fingerprint};
use super::gate::Objection;
use super::wording::{self, Style};
use crate::compare::{Category, Change, ChangeKind, Role};
use crate::model::{Kind, Name, Side, Version, head_and_rest, without_type_namespace};
use crate::rules::Severity;
use crate::words::{counted, json_word, listed};

pub(crate) struct Entry<'a> {
    pub severity: Severity,
    /// The finding that speaks for the entry comes first.
    pub findings: Vec<&'a Finding>,
    /// How many entries were folded into this one for being the same change elsewhere.
    pub repeats: usize,
    /// How many of the last findings are those of a provider's other languages.
    pub(super) translated: usize,
    /// In a repository, the packages in which it shows.
    pub packages: Vec<String>,
    /// There, the folder of the package that has the lead, empty or ending in `/`.
    pub folder: &'a str,
}

impl<'a> Entry<'a> {
    pub fn of(finding: &'a Finding) -> Self {
        Self {
            severity: finding.severity(),
            findings: vec![finding],
            repeats: 0,
            translated: 0,
            packages: Vec::new(),
            folder: "",
        }
    }

    pub fn lead(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn change(&self) -> &'a Change {
        &self.lead().change
    }

    /// Without those that repeat them in another language.
    pub fn own_findings(&self) -> &[&'a Finding] {
        &self.findings[..self.findings.len() - self.translated]
    }

    pub(super) fn absorb(&mut self, finding: &'a Finding) {
        self.severity = self.severity.max(finding.severity());
        self.findings.push(finding);
    }

    /// The config's reason. Accepted findings never share an entry with others.
    pub fn accepted(&self) -> Option<&'a str> {
        self.lead().accepted.as_deref()
    }

    /// Its lead's, which two packages of a repository may share, and so with its folder there.
    pub fn fingerprint(&self) -> String {
        let own = self.lead().fingerprint();
        if self.folder.is_empty() { own } else { fingerprint(&[&own, self.folder]) }
    }

    /// Whether it stops the release.
    pub fn is_objected(&self) -> bool {
        self.findings.iter().any(|finding| finding.objection.is_some())
    }

    /// All that there is to say beside the subject, on one line.
    pub fn about(&self, style: Style) -> String {
        Some(self.detail(style))
            .filter(|detail| !detail.is_empty())
            .map_or_else(String::new, |detail| detail + " · ")
            + &self.remarks(style)
    }

    fn remarks(&self, style: Style) -> String {
        let is_unannounced =
            self.findings.iter().any(|finding| finding.objection == Some(Objection::NotDeprecated));
        let parts = [
            self.scope(style),
            if self.packages.is_empty() {
                String::new()
            } else {
                format!("in {}", (style.prose)(&listed(&self.packages)))
            },
            self.lead().caveat().unwrap_or_default().to_owned(),
            if is_unannounced { "never deprecated".to_owned() } else { String::new() },
            self.accepted()
                .map(|why| format!("{}, accepted: {}", self.severity, (style.prose)(why)))
                .unwrap_or_default(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    }

    /// `compute/widget.py:21`, marked if that is in the old version.
    pub fn place(&self) -> Option<String> {
        let Location { version, file, line } = self.lead().location()?;
        Some(format!("{}{file}:{line}{}", self.folder, if version == Version::Old { " (old)" } else { "" }))
    }

    /// The entry in plain text, for formats that give it one message.
    pub fn message(&self) -> String {
        let noun = wording::noun(self.change());
        let sentence =
            wording::sentence(self.change(), &format!("The {noun} {}", self.subject()), Style::PLAIN);
        match self.remarks(Style::PLAIN) {
            remarks if remarks == noun => sentence,
            remarks => format!("{sentence} ({remarks})"),
        }
    }

    /// A property by the path that reaches it, and anything else by its name.
    pub fn subject(&self) -> String {
        let subject = self.lead().subject();
        let has_path = subject.member.is_some() && subject.kind != Kind::Enum && subject.role != Role::Twin;
        self.lead().paths().first().filter(|_| has_path).cloned().unwrap_or_else(|| subject.name().into())
    }

    /// The outermost module that holds it, where names of modules start with a small letter. `None` for the top level.
    pub fn module(&self) -> Option<&'a str> {
        let subject = self.lead().subject();
        let (first, rest) = head_and_rest(without_type_namespace(subject.symbol.as_deref()?));
        let is_module =
            subject.kind == Kind::Module || (!rest.is_empty() && first.starts_with(char::is_lowercase));
        is_module.then_some(first)
    }

    pub fn detail(&self, style: Style) -> String {
        wording::detail(self.change(), style)
    }

    /// What sort of thing it is, and what else the entry stands for: `input and output, with 3 types`.
    fn scope(&self, style: Style) -> String {
        let (lead, subject) = (self.lead(), self.lead().subject());
        let is_property = subject.member.is_some()
            && matches!(subject.kind, Kind::Resource | Kind::Invoke | Kind::Type | Kind::Config);
        let mut parts = vec![if is_property {
            let members = self
                .findings
                .iter()
                .map(|finding| finding.subject())
                .filter(|subject| subject.member.is_some());
            let sides: BTreeSet<_> =
                members.map(|member| (member.kind == Kind::Config, member.side)).collect();
            let word = |(is_config, side): (bool, Side)| if is_config { "config" } else { side.word() };
            listed(&sides.into_iter().map(word).collect::<Vec<_>>())
        } else {
            wording::noun(&lead.change).to_owned()
        }];
        let others = self.own_findings()[1..].iter().map(|finding| &finding.change);
        let mut contents: BTreeMap<_, usize> = BTreeMap::new();
        for change in
            others.clone().filter(|change| is_presence(change) && change.subject.role == Role::Principal)
        {
            *contents.entry((change.kind.category(), change.subject.kind)).or_default() += 1;
        }
        for category in PRESENCE {
            let own = contents.iter().filter(|((found, _), _)| *found == category);
            let counts: Vec<_> = own.map(|((_, kind), count)| counted(*count, kind.noun())).collect();
            match counts.is_empty() {
                true => {}
                false if lead.change.is(category) => parts.push(format!("with {}", listed(&counts))),
                false => parts.push(format!("{} {}", listed(&counts), json_word(category))),
            }
        }
        let retokened = others.filter_map(lost_token).count();
        if retokened > 0 {
            parts.push(format!(
                "{} changed with no alias, so live resources would be replaced",
                counted(retokened, "token")
            ));
        }
        let is_reached =
            subject.kind == Kind::Enum || (subject.kind == Kind::Type && subject.member.is_none());
        parts.extend(
            lead.paths().first().filter(|_| is_reached).map(|path| format!("at {}", (style.code)(path))),
        );
        match self.repeats.max((lead.paths().len() + lead.more_paths()).saturating_sub(1)) {
            0 => {}
            elsewhere => parts.push(format!("also in {}", counted(elsewhere, "other place"))),
        }
        parts.join(", ")
    }
}

/// The changes after which a name is in one version only.
pub(crate) const PRESENCE: [Category; 3] = [Category::Removed, Category::Renamed, Category::Added];

/// Whether a whole symbol or module came, went or was renamed.
pub(super) fn is_presence(Change { subject, kind }: &Change) -> bool {
    subject.member.is_none() && subject.symbol.is_some() && PRESENCE.contains(&kind.category())
}

/// The old token of a resource that no longer answers to it.
pub(super) fn lost_token(change: &Change) -> Option<&Name> {
    let ChangeKind::Token { tokens, aliased: false } = &change.kind else { return None };
    (change.subject.kind == Kind::Resource).then_some(&tokens.old)
}
