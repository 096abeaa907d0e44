//! What one run of a program costs.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use serde::de::IgnoredAny;
use wait4::Wait4;

use crate::Outcome;

pub struct Cost {
    /// User and system seconds, of all threads.
    pub cpu: f64,
    pub mebibytes: f64,
}

impl Cost {
    /// What the program prints goes to a file in `folder`.
    pub fn of(command: &mut Command, folder: &Path) -> Outcome<Self> {
        let output = folder.join("output");
        command.stdout(File::create(&output)?);
        let ended = command.spawn()?.wait4()?;
        // A tool that finds a fault exits with 1, and has done its job if it wrote its report.
        let has_verdict = ended.status.code() == Some(1)
            && serde_json::from_reader::<_, IgnoredAny>(BufReader::new(File::open(&output)?)).is_ok();
        if !ended.status.success() && !has_verdict {
            return Err(format!("{command:?} failed: {}", ended.status).into());
        }
        Ok(Self {
            cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }

    pub fn median(runs: &[Self]) -> Self {
        let of = |figure: fn(&Self) -> f64| median(runs.iter().map(figure).collect());
        Self { cpu: of(|run| run.cpu), mebibytes: of(|run| run.mebibytes) }
    }
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
