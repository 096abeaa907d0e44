//! Measures sdkdrift and its peers against the floor: the CPU time that inflating the archives takes.
//!
//! `cargo bench` runs everything, and `cargo bench -- --no-peers` leaves out the slowest part. With
//! `-- --pairs LIST` it only holds each pair of an accuracy list against its snapshots.

mod downloads;
mod inflate;
mod measure;
mod ordinary;
mod shapes;
mod synthetic;
mod update;
mod wire;
mod workspace;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use comfy_table::{Table, presets};

use measure::{Cost, median};

type Outcome<T> = Result<T, Box<dyn Error>>;

const RUNS: usize = 7;
/// The floor is measured in a process of its own, as a child's peak memory starts from its parent's.
const INFLATE: &str = "--inflate";
const RENAMES: [usize; 2] = [2_000, 20_000];

struct Job {
    title: &'static str,
    /// One is snapshotted, and two are compared.
    packages: &'static [&'static str],
    /// How many times as fast as the first release it should be.
    least_gain: f64,
    most_mebibytes: u32,
    peer: Option<(&'static str, downloads::Peer)>,
}

const JOBS: [Job; 5] = [
    Job {
        title: "diff, wheels pulumi-gcp 7.7.0 → 7.8.0",
        packages: &["pulumi-gcp==7.7.0", "pulumi-gcp==7.8.0"],
        least_gain: 2.0,
        most_mebibytes: 64,
        peer: Some((downloads::GRIFFE, downloads::griffe)),
    },
    Job {
        title: "diff, npm @pulumi/gcp 7.9.0 → 7.11.0",
        packages: &["@pulumi/gcp@7.9.0", "@pulumi/gcp@7.11.0"],
        least_gain: 2.0,
        most_mebibytes: 64,
        peer: Some((downloads::LEVITATE, downloads::levitate)),
    },
    Job {
        title: "diff, wheels pulumi-aws 7.48.0 → 7.49.0",
        packages: &["pulumi-aws==7.48.0", "pulumi-aws==7.49.0"],
        least_gain: 2.0,
        most_mebibytes: 100,
        peer: None,
    },
    Job {
        title: "diff, wheels pulumi-aws 6.83.4 → 7.51.1",
        packages: &["pulumi-aws==6.83.4", "pulumi-aws==7.51.1"],
        least_gain: 1.3,
        most_mebibytes: 150,
        peer: None,
    },
    Job {
        title: "snapshot, wheel pulumi-azure-native 2.92.3",
        packages: &["pulumi-azure-native==2.92.3"],
        least_gain: 1.3,
        most_mebibytes: 350,
        peer: None,
    },
];

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let floor = match arguments.split_first().map(|(first, rest)| (first.as_str(), rest)) {
        Some((INFLATE, archives)) => Some(inflate::seconds(archives)?),
        Some((wire::PARSE, documents)) => Some(wire::parse_seconds(documents)?),
        _ => None,
    };
    if let Some(seconds) = floor {
        println!("{seconds}");
        return Ok(());
    }
    let with_peers = !arguments.iter().any(|argument| argument == "--no-peers");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("floor");
    std::fs::create_dir_all(&folder)?;
    if let Some([_, list]) = arguments.windows(2).find(|pair| pair[0] == "--pairs") {
        return ordinary::listed(Path::new(list), &folder);
    }
    let first = downloads::first_release(&folder)?;
    let mut jobs =
        table(&["Job", "Floor", "CPU", "First release", "× as fast (goal)", "Peak MiB (goal)", "Its peak"]);
    let mut peers = table(&["Job", "Peer", "CPU", "× sdkdrift", "Peak MiB"]);
    for job in &JOBS {
        eprintln!("{}", job.title);
        let archives = downloads::archives(job.packages, &folder)?;
        let (floor, cost, before) = against_floor(&archives, &first, &folder)?;
        jobs.add_row([
            job.title.to_owned(),
            format!("{floor:.3} s"),
            format!("{:.2} s", cost.cpu),
            format!("{:.2} s", before.cpu),
            format!("{:.2} ({})", before.cpu / cost.cpu, job.least_gain),
            format!("{:.0} ({})", cost.mebibytes, job.most_mebibytes),
            format!("{:.0}", before.mebibytes),
        ]);
        if let Some((name, prepare)) = job.peer.filter(|_| with_peers) {
            let peer = Cost::of(&mut prepare(&archives, &folder)?, &folder)?;
            let figures = [
                format!("{:.0} s", peer.cpu),
                format!("{:.0}", peer.cpu / cost.cpu),
                format!("{:.0}", peer.mebibytes),
            ];
            peers.add_row([job.title.to_owned(), name.to_owned()].into_iter().chain(figures));
        }
    }
    println!("{jobs}\n");
    if with_peers {
        println!("{peers}\n");
    }
    println!(
        "{}\n",
        table(&["Job", "Floor", "CPU", "× floor (goal)", "Peak MiB"])
            .add_rows(wire::rows(&folder)?)
            .add_row(update::row(&folder)?)
    );
    println!("{}\n", ordinary::table(&first, with_peers, &folder)?);
    println!("{}\n", growth(&downloads::archives(JOBS[0].packages, &folder)?, &folder)?);
    println!("{}", shapes::table(&folder)?);
    Ok(())
}

fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header);
    table
}

fn sdkdrift(sources: &[PathBuf]) -> Command {
    with_build(Path::new(env!("CARGO_BIN_EXE_sdkdrift")), sources)
}

/// The CPU time of a snapshot of each.
fn snapshot_seconds(sources: &[PathBuf], folder: &Path) -> Outcome<f64> {
    sources.chunks(1).map(|source| Ok(Cost::of(&mut sdkdrift(source), folder)?.cpu)).sum()
}

fn with_build(binary: &Path, sources: &[PathBuf]) -> Command {
    let mut command = Command::new(binary);
    match sources {
        [_] => command.arg("snapshot"),
        _ => command.args(["diff", "--format=json", "--severity=note"]),
    };
    command.args(sources);
    command
}

fn printed_by_self(flag: &str, files: &[PathBuf]) -> Outcome<f64> {
    let printed = Command::new(std::env::current_exe()?).arg(flag).args(files).output()?.stdout;
    Ok(String::from_utf8(printed)?.trim().parse()?)
}

/// The floor, and the costs of this build and of the first release. They take turns, so that a busy spell of the machine slows all.
fn against_floor(archives: &[PathBuf], first: &Path, folder: &Path) -> Outcome<(f64, Cost, Cost)> {
    let (mut floors, mut costs, mut before) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..RUNS {
        floors.push(printed_by_self(INFLATE, archives)?);
        costs.push(Cost::of(&mut sdkdrift(archives), folder)?);
        before.push(Cost::of(&mut with_build(first, archives), folder)?);
    }
    Ok((median(floors), Cost::median(&costs), Cost::median(&before)))
}

fn growth(wheels: &[PathBuf], folder: &Path) -> Outcome<Table> {
    let mut inputs = Vec::new();
    for copies in [1, 10] {
        let repeated = wheels.iter().map(|wheel| synthetic::repeated(wheel, copies, folder));
        inputs
            .push((format!("the gcp wheels, {copies} × their size"), repeated.collect::<Outcome<Vec<_>>>()?));
    }
    for count in RENAMES {
        let title = format!("{count} resources and {count} properties removed, and as many added");
        inputs.push((title, synthetic::renames(count, folder)?));
    }
    let mut growth = table(&["Diff of", "CPU", "Peak MiB"]);
    let mut commands: Vec<_> =
        inputs.into_iter().map(|(title, sources)| (title, sdkdrift(&sources))).collect();
    for packages in [1, 50] {
        commands.push((
            format!("a workspace of {packages}, of which one changed"),
            workspace::check(packages, folder)?,
        ));
    }
    for (title, mut command) in commands {
        eprintln!("{title}");
        let cost =
            Cost::median(&(0..RUNS).map(|_| Cost::of(&mut command, folder)).collect::<Outcome<Vec<_>>>()?);
        growth.add_row([title, format!("{:.2} s", cost.cpu), format!("{:.0}", cost.mebibytes)]);
    }
    Ok(growth)
}
