//! Takes one surface, and gives what is wrong with it by itself.

use super::grouping::group;
use super::report::Observation;
use crate::model::{Flaw, FlawKind, Gap, Kind, Location, Member, Name, Side, Surface, Symbol, TwinForm};
use crate::rules::{Rule, Severity, audit as rules};
use crate::source::Providers;
use crate::words::examples;

/// More imports than this that could not be followed are one note.
const MOST_NOTES: usize = 3;

/// How many properties have docs, and how many there are. State and twins only repeat others.
pub(super) fn documented(surface: &Surface) -> (usize, usize) {
    let counts =
        |symbol: &Symbol| symbol.kind().is_pulumi() && symbol.twin().is_none() && symbol.side != Side::State;
    let members = surface.members().filter(|(symbol, member)| counts(symbol) && member.is_known_to_pulumi());
    members.fold((0, 0), |(documented, all), (_, member)| {
        (documented + usize::from(!member.docs.is_empty()), all + 1)
    })
}

/// For the only source of an audit.
pub(super) fn does_not_compile(
    surface: &Surface,
    Gap { file, reason, malformed_line, .. }: &Gap,
) -> Observation {
    let message = format!("{file} does not compile: {reason}.");
    Observation {
        symbol: Some(surface.within_root(file).into()),
        location: Some((0, Location { file: file.as_str().into(), line: malformed_line.unwrap_or(1) })),
        ..Observation::new(rules::DOES_NOT_COMPILE, message, vec![reason.clone()])
    }
}

/// Its cause with what follows from it, and its severity where that is not its rule's.
fn explained(
    Flaw { kind, name, cause, blocks, .. }: &Flaw,
    providers: &Providers,
) -> (String, Option<Severity>) {
    let (sequel, severity) = match (kind, providers.found.get(name), &providers.doubt) {
        (FlawKind::Undeclared | FlawKind::UndeclaredAside, Some(provider), _) => {
            (format!("it loads only because a dependency needs {provider}"), Some(Severity::Note))
        }
        (FlawKind::Undeclared, None, Some(doubt)) => (
            format!("the index could not tell whether a dependency brings it ({doubt})"),
            Some(Severity::Risky),
        ),
        (FlawKind::Undeclared, None, None) => ("no dependency brings it".to_owned(), None),
        (FlawKind::UndeclaredAside, None, _) => (
            format!("unless a dependency brings it, {} cannot be imported", examples(blocks)),
            Some(Severity::Risky),
        ),
        _ if *kind == FlawKind::Unchecked || blocks.first().is_none_or(|first| first.is_empty()) => {
            return (cause.clone(), None);
        }
        _ => (format!("{} cannot be imported", examples(blocks)), None),
    };
    (format!("{cause}; {sequel}"), severity)
}

/// The flaws, with a long list of imports that could not be followed as one.
fn folded(flaws: &[Flaw]) -> Vec<Flaw> {
    let (mut unfollowed, mut others): (Vec<_>, Vec<_>) =
        flaws.iter().cloned().partition(|flaw| flaw.kind == FlawKind::Unchecked && flaw.place.is_some());
    if unfollowed.len() > MOST_NOTES {
        let names: Vec<_> = unfollowed.iter().map(|flaw| &flaw.name).collect();
        let cause = format!("its imports of {} could not be followed", examples(&names));
        unfollowed = vec![Flaw::new(FlawKind::Unchecked, "package", cause, None)];
    }
    others.extend(unfollowed);
    others
}

/// The surface is the column `source` of `width`.
pub(super) fn check(
    surface: &Surface,
    source: usize,
    width: usize,
    providers: &Providers,
) -> Vec<Observation> {
    let observe =
        |rule: &'static Rule, name: &Name, member: Option<&Name>, cause: &str, location: Option<Location>| {
            let cells = (0..width)
                .map(|column| if column == source { cause.to_owned() } else { String::new() })
                .collect();
            let mut observation = Observation::new(rule, String::new(), cells);
            (observation.symbol, observation.member) = (Some(name.clone()), member.cloned());
            observation.location = location.map(|location| (source, location));
            observation.message =
                format!("{} in {}: {cause}.", observation.subject(), surface.package.language);
            observation
        };
    let flaws = folded(&surface.flaws).into_iter().map(|flaw| {
        let rule = match flaw.kind {
            FlawKind::Unresolved => rules::TYPE_UNRESOLVED,
            FlawKind::Shadowed => rules::NAME_SHADOWED,
            FlawKind::DeadModule => rules::MODULE_UNUSED,
            FlawKind::PluginVersion => rules::PLUGIN_VERSION_DIFFERS,
            FlawKind::PluginPlaceholder => rules::PLUGIN_PLACEHOLDER,
            FlawKind::Untyped => rules::PY_TYPED_MISSING,
            FlawKind::MissingModule | FlawKind::MissingName => rules::IMPORT_DANGLING,
            FlawKind::MissingFile => rules::FILE_MISSING,
            FlawKind::WrongFormat => rules::FORMAT_WRONG,
            FlawKind::Undeclared | FlawKind::UndeclaredAside => rules::DEPENDENCY_UNDECLARED,
            FlawKind::Unchecked => rules::NOT_CHECKED,
        };
        let stated =
            flaw.place.as_ref().map(|(file, line)| Location { file: file.as_str().into(), line: *line });
        let location = stated.or_else(|| Some(surface.get(&flaw.name)?.location.clone()));
        let is_pulumi = flaw.kind == FlawKind::Undeclared && flaw.name == surface.rules.pulumi.package;
        let (cause, severity) = match is_pulumi && surface.is_generated() {
            true => (
                format!("{}; it loads only because every Pulumi program has it", flaw.cause),
                Some(Severity::Risky),
            ),
            false => explained(&flaw, providers),
        };
        Observation {
            severity: severity.unwrap_or(rule.severity),
            ..observe(rule, &flaw.name, None, &cause, location)
        }
    });
    let mut observations: Vec<_> = flaws.collect();
    for twin in surface.symbols.iter() {
        let Some((form, main)) = twin.twin().and_then(|of| Some((of.form, surface.referent(&of.of)?))) else {
            continue;
        };
        if form == TwinForm::Lifted || !matches!(main.kind(), Kind::Resource | Kind::Type) {
            continue;
        }
        // A constructor writes `resource_name_` for a property that has the name of its own parameter.
        let key = |member: &Member| Some(Name::from(member.name.trim_end_matches('_')));
        for forms in group([main, twin].map(|form| form.members().iter().collect()).to_vec(), &[&key]) {
            if let Some((member, how)) = forms[0].or(forms[1]).zip(disagreement(forms[0], forms[1])) {
                let cause = format!("{how} in {}", twin.name);
                observations.push(observe(
                    rules::FORMS_DISAGREE,
                    &main.name,
                    Some(&member.name),
                    &cause,
                    Some(twin.location.clone()),
                ));
            }
        }
    }
    observations
}

/// How a member of a dict twin or a constructor differs from that of its Args class.
fn disagreement(main: Option<&Member>, twin: Option<&Member>) -> Option<String> {
    match (main, twin) {
        (None, _) => Some("it is only".to_owned()),
        (_, None) => Some("it is missing".to_owned()),
        (Some(main), Some(twin)) if main.ty != twin.ty => {
            Some(format!("it is {} here, but {}", main.ty, twin.ty))
        }
        // A dict must give what a class can fill in with its default.
        (Some(main), Some(twin))
            if main.default.is_none() && twin.required.is_some() && twin.required != main.required =>
        {
            Some(format!(
                "it is {}",
                if twin.required == Some(true) { "required only" } else { "optional only" }
            ))
        }
        (Some(_), Some(_)) => None,
    }
}
