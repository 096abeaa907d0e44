//! What one run of a program costs.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

use crate::Outcome;

pub struct Cost {
    /// User and system seconds, of all threads.
    pub cpu: f64,
    pub wall: f64,
    pub mebibytes: f64,
}

impl Cost {
    /// What the program prints goes to a file in `folder`.
    pub fn of(command: &mut Command, folder: &Path) -> Outcome<Self> {
        command.stdout(File::create(folder.join("output"))?);
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        // An audit or an impact that finds a fault has done its job.
        let has_verdict = command.get_args().any(|word| word == "audit" || word == "impact")
            && ended.status.code() == Some(1);
        if !ended.status.success() && !has_verdict {
            return Err(format!("{command:?} failed: {}", ended.status).into());
        }
        Ok(Self {
            wall: start.elapsed().as_secs_f64(),
            cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }

    pub fn median(runs: &[Self]) -> Self {
        let of = |figure: fn(&Self) -> f64| median(runs.iter().map(figure).collect());
        Self { cpu: of(|run| run.cpu), wall: of(|run| run.wall), mebibytes: of(|run| run.mebibytes) }
    }
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
