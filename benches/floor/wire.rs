//! Measures a diff of two OpenAPI documents against serde_json, and an audit of two SDKs against their snapshots.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use cpu_time::ProcessTime;

use crate::measure::{Cost, median};
use crate::{Outcome, RUNS, downloads, printed_by_self, sdkdrift, snapshot_seconds};

pub const PARSE: &str = "--parse-json";
const DOCUMENTS: [&str; 2] = ["@octokit/openapi@21.0.0", "@octokit/openapi@22.0.0"];
const DOCUMENT: &str = "package/generated/api.github.com.json";
const SDKS: [&str; 2] = ["stripe==17.2.0", "stripe@23.4.0"];

/// The CPU time in which serde_json makes a value of each file.
pub fn parse_seconds(paths: &[String]) -> Outcome<f64> {
    let texts = paths.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let start = ProcessTime::now();
    let values =
        texts.iter().map(|text| serde_json::from_str(text)).collect::<Result<Vec<serde_json::Value>, _>>()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(values);
    Ok(seconds)
}

fn document(tarball: &Path) -> Outcome<PathBuf> {
    let unpacked = tarball.with_file_name("unpacked");
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(File::open(tarball)?)).entries()? {
        let mut entry = entry?;
        if entry.path()? == Path::new(DOCUMENT) {
            fs::create_dir_all(&unpacked)?;
            entry.unpack_in(&unpacked)?;
        }
    }
    Ok(unpacked.join(DOCUMENT))
}

pub fn row(
    title: &str,
    goal: f64,
    mut job: Command,
    mut floor: impl FnMut() -> Outcome<f64>,
    folder: &Path,
) -> Outcome<[String; 5]> {
    eprintln!("{title}");
    let runs = (0..RUNS).map(|_| Ok((floor()?, Cost::of(&mut job, folder)?)));
    let (floors, costs): (Vec<_>, Vec<_>) = runs.collect::<Outcome<_>>()?;
    let (floor, cost) = (median(floors), Cost::median(&costs));
    Ok([
        title.to_owned(),
        format!("{floor:.2} s"),
        format!("{:.2} s", cost.cpu),
        format!("{:.1} ({goal})", cost.cpu / floor),
        format!("{:.0}", cost.mebibytes),
    ])
}

pub fn rows(folder: &Path) -> Outcome<[[String; 5]; 2]> {
    let documents = downloads::archives(&DOCUMENTS, folder)?
        .iter()
        .map(|tarball| document(tarball))
        .collect::<Outcome<Vec<_>>>()?;
    let sdks = downloads::archives(&SDKS, folder)?;
    let mut audit = Command::new(env!("CARGO_BIN_EXE_sdkdrift"));
    audit.args(["audit", "--offline", "--format=json"]).args(&sdks);
    let snapshots = || snapshot_seconds(&sdks, folder);
    Ok([
        row(
            "diff, GitHub's description 21 → 22, against serde_json",
            4.0,
            sdkdrift(&documents),
            || printed_by_self(PARSE, &documents),
            folder,
        )?,
        row("audit, stripe 17.2.0 and 23.4.0, against their snapshots", 2.0, audit, snapshots, folder)?,
    ])
}
