//! The floor: zlib-rs inflating archives that are already in memory, into one buffer that is thrown away.

use std::io::{Cursor, Read};

use cpu_time::ProcessTime;
use flate2::bufread::GzDecoder;
use zip::ZipArchive;

use crate::Outcome;

pub fn seconds(paths: &[String]) -> Outcome<f64> {
    let archives = paths.iter().map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let mut buffer = vec![0; 1 << 18];
    let mut drain = |stream: &mut dyn Read| -> Outcome<()> {
        while stream.read(&mut buffer)? > 0 {}
        Ok(())
    };
    let start = ProcessTime::now();
    for bytes in &archives {
        if !bytes.starts_with(b"PK") {
            drain(&mut GzDecoder::new(&bytes[..]))?;
            continue;
        }
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        for index in 0..archive.len() {
            drain(&mut archive.by_index(index)?)?;
        }
    }
    Ok(start.elapsed().as_secs_f64())
}
