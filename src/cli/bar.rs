//! Shows progress on standard error, if that is a terminal and the work turns out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

pub(super) fn while_working<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Nothing is ever sent: dropping the sender ends the wait.
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let still_working = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !still_working(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} [{bar:40}] {percent}%");
            let bar = ProgressBar::new(1)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
            loop {
                let (done, total) = progress.done_and_total();
                bar.set_length(total);
                bar.set_position(done);
                bar.set_message(if done < total { "Reading" } else { "Comparing" });
                if !still_working(REDRAW) {
                    return bar.finish_and_clear();
                }
            }
        });
        work()
    })
}
