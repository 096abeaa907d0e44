//! Judges each package of a repository, and gives one verdict for the whole.

use super::package::{check, conclude};
use super::step::Step;
use crate::config::{Certainty, Config, Usage};
use crate::error::Error;
use crate::report::{Accepted, Gate, Outcome, Product, Report, Review};
use crate::words::counted;

/// How many of the packages that fail are named in the verdict.
const MOST_NAMED: usize = 5;

/// Applies the config, and gives every package and the whole a gate.
pub(crate) fn review(review: &mut Review, config: &Config) -> Result<Gate, Error> {
    let mut usage = Usage::default();
    for product in &mut review.products {
        for part in &mut product.parts {
            usage.join(config.mark(&mut part.report));
            let gate =
                check(&mut part.report, config, Vec::new()).map_err(|problem| problem.about(&part.path))?;
            part.report.gate = Some(gate);
        }
        product.gate = of_product(product, config);
    }
    let gates: Vec<_> =
        review.products.iter().filter_map(|it| Some((it.name.as_str(), it.gate.as_ref()?))).collect();
    let mut whole = match gates[..] {
        [(_, only)] => only.clone(),
        _ => of_several(&gates, config),
    };
    // Against any other base, an entry for a break that was merged earlier matches nothing, and is still needed.
    if review.is_whole_release && review.parts().all(|part| !part.report.has_gaps()) {
        whole.warnings.extend(usage.warnings(config, Certainty::Whole));
    }
    Ok(review.gate.insert(whole).clone())
}

/// It counts each cause once, and goes by the versions of a package that fails if one does.
fn of_product(product: &Product, config: &Config) -> Option<Gate> {
    let is_objected = |report: &Report| report.findings().iter().any(|finding| finding.objection.is_some());
    let lead = product.reports().min_by_key(|report| (!is_objected(report), report.is_first))?;
    let step = Step::between(&lead.old, &lead.new).ok()?;
    let gaps = product.reports().map(|report| report.gaps.len()).sum();
    Some(conclude(lead, &step, (&product.entries(|_| true, Accepted::Apart), gaps), config, Vec::new()))
}

fn of_several(gates: &[(&str, &Gate)], config: &Config) -> Gate {
    let named = |texts: fn(&Gate) -> &[String]| -> Vec<_> {
        gates
            .iter()
            .flat_map(|(name, gate)| texts(gate).iter().map(move |text| format!("{name}: {text}")))
            .collect()
    };
    let failing = gates.iter().filter(|(_, gate)| gate.outcome != Outcome::Passed);
    let mut reasons: Vec<_> = failing.map(|(name, gate)| format!("In {name}, {}", gate.reason)).collect();
    let unnamed = reasons.split_off(reasons.len().min(MOST_NAMED)).len();
    reasons
        .extend((unnamed > 0).then(|| format!("The same goes for {}.", counted(unnamed, "other package"))));
    if reasons.is_empty() {
        reasons.push(format!("The versions of all {} packages allow their changes.", gates.len()));
    }
    Gate {
        outcome: Outcome::worst(gates.iter().map(|(_, gate)| gate.outcome)),
        reason: reasons.join(" "),
        made_bump: None,
        advice: named(|gate| &gate.advice),
        next_version: None,
        config_file: config.name(),
        accept: gates.iter().flat_map(|(_, gate)| gate.accept.clone()).collect(),
        warnings: named(|gate| &gate.warnings),
    }
}
