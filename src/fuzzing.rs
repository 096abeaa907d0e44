//! What the targets of tests/fuzz/ call. It is compiled only for them and for the tests that replay their finds.

use std::path::Path;

use crate::lang::{self, schema};
use crate::model::Surface;
use crate::{compare, config, snapshot, source, threads};

/// Runs one target on one input, and panics if it finds a fault.
pub fn run(target: &str, bytes: &[u8]) {
    let text = &String::from_utf8_lossy(bytes);
    match target {
        "python" => lang::assert_both_ways_agree("compute/server.py", bytes),
        "typescript" => ["types/input.d.ts", "compute/server.js"]
            .iter()
            .for_each(|path| lang::assert_both_ways_agree(path, bytes)),
        "spec" => drop(
            source::Spec::parse(Path::new(&**text))
                .map(|spec| (spec.to_string(), spec.label(), spec.version_or_label())),
        ),
        "config" => drop(config::file::parse(text)),
        "snapshot" => {
            let read = snapshot::read(text)
                .and_then(|stored| stored.map_or_else(|| schema::read("schema.json", text), Ok));
            read.iter().for_each(assert_stands_for_itself);
        }
        _ => panic!("there is no target {target}"),
    }
}

fn assert_stands_for_itself(surface: &Surface) {
    static THREADS: std::sync::LazyLock<rayon::ThreadPool> =
        std::sync::LazyLock::new(|| threads::pool(Default::default()).expect("threads"));
    let mut written = Vec::new();
    snapshot::write(surface, &THREADS, &mut written).expect("a surface can be written");
    let again = snapshot::read(&String::from_utf8_lossy(&written))
        .expect("it can be read again")
        .expect("it is a snapshot");
    compare::changes(&compare::Matching::new(surface, &again));
}

#[cfg(test)]
mod tests {
    #[test]
    fn past_finds_are_mended() {
        let targets = std::fs::read_dir("fixtures/fuzz").unwrap().map(|folder| folder.unwrap().path());
        let finds: Vec<_> = targets
            .flat_map(|folder| std::fs::read_dir(folder).unwrap())
            .map(|find| find.unwrap().path())
            .collect();
        assert!(!finds.is_empty());
        for find in finds {
            println!("{}", find.display());
            super::run(
                find.parent().unwrap().file_name().unwrap().to_str().unwrap(),
                &std::fs::read(&find).unwrap(),
            );
        }
    }
}
