//! Measures diffs of ordinary libraries against their two snapshots, the first release and a peer.

use std::path::{Path, PathBuf};

use comfy_table::Table;

use crate::downloads::{self, Peer};
use crate::measure::{Cost, median};
use crate::{Outcome, sdkdrift, snapshot_seconds, with_build};

const RUNS: usize = 3;
const GRIFFE: Option<Peer> = Some(downloads::griffe);
const LEVITATE: Option<Peer> = Some(downloads::levitate);
/// Each pair, its peer, and whether the first release ends on it.
const PAIRS: [([&str; 2], Option<Peer>, bool); 7] = [
    (["fastify@5.8.5", "fastify@5.9.0"], LEVITATE, true),
    (["zod@3.24.1", "zod@4.3.6"], LEVITATE, false),
    (["hono@4.6.14", "hono@4.7.0"], LEVITATE, true),
    (["xstate@5.19.0", "xstate@5.20.0"], LEVITATE, true),
    (["openai==1.55.2", "openai==1.109.1"], GRIFFE, true),
    (["stripe==12.5.1", "stripe==13.0.0"], GRIFFE, true),
    // griffe is given no namespace package here.
    (["azure-mgmt-network==28.1.0", "azure-mgmt-network==29.0.0"], None, true),
];

/// The cost of the diff, and the most CPU time that it should take: twice its snapshots, and a tenth of a second.
fn against_snapshots(sources: &[PathBuf], folder: &Path) -> Outcome<(Cost, f64)> {
    let (mut costs, mut snapshots) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        snapshots.push(snapshot_seconds(sources, folder)?);
        costs.push(Cost::of(&mut sdkdrift(sources), folder)?);
    }
    Ok((Cost::median(&costs), 2.0 * median(snapshots) + 0.1))
}

pub fn table(first_release: &Path, with_peers: bool, folder: &Path) -> Outcome<Table> {
    let mut table =
        crate::table(&["Diff of", "CPU (goal)", "Peak MiB", "First release", "griffe or levitate"]);
    let seconds = |cost: Option<Outcome<Cost>>| match cost {
        Some(Ok(cost)) => format!("{:.2} s", cost.cpu),
        Some(Err(_)) => "fails".to_owned(),
        None => String::new(),
    };
    for (packages, peer, first_ends) in PAIRS {
        eprintln!("{}", packages[0]);
        let archives = downloads::archives(&packages, folder)?;
        let (cost, goal) = against_snapshots(&archives, folder)?;
        let peer = peer.filter(|_| with_peers).map(|prepare| prepare(&archives, folder)).transpose()?;
        table.add_row([
            packages.join(" → "),
            format!("{:.2} s ({goal:.2})", cost.cpu),
            format!("{:.0}", cost.mebibytes),
            seconds(first_ends.then(|| Cost::of(&mut with_build(first_release, &archives), folder))),
            seconds(peer.map(|mut peer| Cost::of(&mut peer, folder))),
        ]);
    }
    Ok(table)
}

/// Prints each pair of a list that misses its goal, or cannot be compared.
pub fn listed(list: &Path, folder: &Path) -> Outcome<()> {
    let text = std::fs::read_to_string(list)?;
    let pairs: Vec<_> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let mut within = 0;
    for pair in &pairs {
        let as_installed = |release: &str| match release.split_once(':') {
            Some(("pypi", package)) => package.replace('@', "=="),
            other => other.map_or(release, |(_, package)| package).to_owned(),
        };
        let packages: Vec<_> = pair.split_whitespace().map(as_installed).collect();
        let archives = downloads::archives(&packages.iter().map(String::as_str).collect::<Vec<_>>(), folder);
        match archives.and_then(|archives| against_snapshots(&archives, folder)) {
            Ok((cost, goal)) if cost.cpu <= goal => within += 1,
            Ok((cost, goal)) => println!("{pair}: {:.2} s, against {goal:.2} s", cost.cpu),
            Err(error) => println!("{pair}: {error}"),
        }
    }
    println!("{within} of {} pairs are within the goal.", pairs.len());
    Ok(())
}
