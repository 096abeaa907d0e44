//! Measures what the unchanged packages of a repository add to the cost of the one that changed.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Outcome;

const MODULES: usize = 200;

pub fn git(folder: &Path, arguments: &[&str]) -> Outcome<()> {
    let identity =
        ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"];
    let status = Command::new("git").args(identity).args(arguments).current_dir(folder).status()?;
    if status.success() { Ok(()) } else { Err(format!("git {arguments:?} failed").into()) }
}

/// `sdkdrift check` in a workspace whose packages each have their own tag, and whose first has gained a module.
pub fn check(packages: usize, folder: &Path) -> Outcome<Command> {
    let top = folder.join(format!("workspace-{packages}"));
    fs::create_dir_all(&top).and_then(|()| fs::remove_dir_all(&top)).and_then(|()| fs::create_dir(&top))?;
    fs::write(top.join("pyproject.toml"), "[tool.uv.workspace]\nmembers = ['*']\n")?;
    git(&top, &["init", "-q"])?;
    for name in (0..packages).map(|index| format!("part{index}")) {
        let code = top.join(&name).join(&name);
        fs::create_dir_all(&code)?;
        fs::write(
            top.join(&name).join("pyproject.toml"),
            format!("[project]\nname = '{name}'\nversion = '1.0.0'\n"),
        )?;
        for module in (0..MODULES).map(|index| format!("module{index}")).chain(["__init__".to_owned()]) {
            let class = |index| {
                format!("class Job{index}:\n    def run(self, {name}{module}: int = 0) -> str: ...\n")
            };
            fs::write(code.join(format!("{module}.py")), (0..50).map(class).collect::<String>())?;
        }
        git(&top, &["add", "."])?;
        git(&top, &["commit", "-qm", &name])?;
        git(&top, &["tag", &format!("{name}@1.0.0")])?;
    }
    fs::write(top.join("part0/part0/added.py"), "def run() -> None: ...\n")?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_sdkdrift"));
    command.args(["check", "--format=json"]).current_dir(top);
    Ok(command)
}
