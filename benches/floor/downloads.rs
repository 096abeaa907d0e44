//! Fetches the packages, installs the peers and builds the first release, once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Outcome;

const FIRST_RELEASE: &str = "5af4ef0";
pub const GRIFFE: &str = "griffe==2.4.1";
pub const LEVITATE: &str = "@grafana/levitate@0.17.2";
/// griffe's own command compares git revisions or downloads, which would count against it.
const GRIFFE_COMPARISON: &str = "import sys, griffe; print(len(list(griffe.find_breaking_changes(*(\
    griffe.load(sys.argv[1], search_paths=[path], allow_inspection=False, resolve_aliases=True) for path in sys.argv[2:])))))";

/// Gives the command that compares two archives. They are unpacked for it, outside the measured time.
pub type Peer = fn(&[PathBuf], &Path) -> Outcome<Command>;

fn run(command: &mut Command) -> Outcome<()> {
    let status = command.stdout(Stdio::null()).status().map_err(|error| format!("{command:?}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed: {status}").into()) }
}

/// Its binary, built from this repository's history.
pub fn first_release(folder: &Path) -> Outcome<PathBuf> {
    let home = folder.join(FIRST_RELEASE);
    if !home.join("bin/sdkdrift").exists() {
        let repository = format!("file://{}", env!("CARGO_MANIFEST_DIR"));
        run(Command::new("cargo")
            .args(["install", "--locked", "--git", &repository, "--rev", FIRST_RELEASE, "--root"])
            .arg(&home))?;
    }
    Ok(home.join("bin/sdkdrift"))
}

/// A package is written as pip or npm takes it.
pub fn archives(packages: &[&str], folder: &Path) -> Outcome<Vec<PathBuf>> {
    packages.iter().map(|package| archive(package, &folder.join(package.replace('/', "-")))).collect()
}

fn archive(package: &str, folder: &Path) -> Outcome<PathBuf> {
    fs::create_dir_all(folder)?;
    let downloaded =
        || fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).find(|path| path.is_file());
    if downloaded().is_none() {
        let (program, arguments) = match package.contains("==") {
            true => ("pip3", ["download", "--no-deps", "--only-binary=:all:"]),
            false => ("npm", ["pack", "--silent", "--ignore-scripts"]),
        };
        run(Command::new(program).args(arguments).arg(package).current_dir(folder))?;
    }
    downloaded().ok_or_else(|| format!("{package} was not downloaded").into())
}

pub fn griffe(wheels: &[PathBuf], folder: &Path) -> Outcome<Command> {
    let home = folder.join("griffe");
    run(Command::new("pip3").args(["install", "--quiet", "--upgrade", GRIFFE, "--target"]).arg(&home))?;
    let mut command = Command::new("python3");
    command.env("PYTHONPATH", home).args(["-c", GRIFFE_COMPARISON, &import_name(&wheels[0])]);
    for wheel in wheels {
        let unpacked = wheel.with_file_name("unpacked");
        zip::ZipArchive::new(File::open(wheel)?)?.extract(&unpacked)?;
        command.arg(unpacked);
    }
    Ok(command)
}

pub fn import_name(wheel: &Path) -> String {
    wheel.file_name().unwrap_or_default().to_string_lossy().split('-').next().unwrap_or_default().to_owned()
}

pub fn levitate(tarballs: &[PathBuf], folder: &Path) -> Outcome<Command> {
    let home = folder.join("levitate");
    run(Command::new("npm")
        .args(["install", "--silent", "--ignore-scripts", LEVITATE, "--prefix"])
        .arg(&home))?;
    let mut command = Command::new(home.join("node_modules/.bin/levitate"));
    command.args(["compare", "--json"]);
    for (flag, tarball) in ["--prev", "--current"].into_iter().zip(tarballs) {
        let unpacked = tarball.with_file_name("unpacked");
        tar::Archive::new(flate2::read::GzDecoder::new(File::open(tarball)?)).unpack(&unpacked)?;
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(unpacked.join("package/package.json"))?)?;
        let beside_main = || manifest["main"].as_str().unwrap_or("index.js").replace(".js", ".d.ts");
        let types = manifest["types"].as_str().map_or_else(beside_main, str::to_owned);
        command.arg(flag).arg(unpacked.join("package").join(types));
    }
    Ok(command)
}
