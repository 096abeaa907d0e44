//! What the targets of tests/fuzz/ call. It is compiled only for them and for the tests that replay their finds.

use std::path::Path;

use crate::lang::{self, schema};
use crate::load::{Loader, Options};
use crate::model::{Both, Surface};
use crate::progress::Progress;
use crate::{compare, config, diff, impact, lock, snapshot, source, threads};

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
        "openapi" => {
            // JSON is YAML too.
            let json = source::yaml_as_json(text).unwrap_or_default();
            if let Ok(Some(surface)) = schema::read_openapi("openapi.yaml", &json, &|_| Ok(None)) {
                assert_stands_for_itself(&surface);
            }
        }
        "lock" => {
            let (name, rest) = text.split_once('\n').unwrap_or_default();
            drop(lock::Format::of(name).map(|format| format.read(rest, &Vec::new)));
        }
        "package" => compare_and_trace(text),
        _ => panic!("there is no target {target}"),
    }
}

/// `text` has the files of `old/`, `new/` and `app/`, each after a line such as `-- old/setup.py --`.
fn compare_and_trace(text: &str) {
    let top = tempfile::tempdir().expect("there is a temporary folder");
    for (path, contents) in text.split("\n-- ").filter_map(|file| file.split_once(" --\n")) {
        if Path::new(path).components().all(|step| matches!(step, std::path::Component::Normal(_))) {
            let file = top.path().join(path);
            _ = file.parent().map(std::fs::create_dir_all);
            _ = std::fs::write(file, contents);
        }
    }
    let [old, new, program] = ["old", "new", "app"].map(|folder| top.path().join(folder));
    let progress = Progress::default();
    drop(diff::run(&Loader::new(&Options::default(), &progress), &old, &new));
    let options = impact::with_options(Options::default());
    drop(impact::run(&Loader::new(&options, &progress), &old, &new, &[program], None));
}

fn assert_stands_for_itself(surface: &Surface) {
    static THREADS: std::sync::LazyLock<rayon::ThreadPool> =
        std::sync::LazyLock::new(|| threads::pool(Default::default()).expect("threads"));
    let mut written = Vec::new();
    snapshot::write(surface, &THREADS, &mut written).expect("a surface can be written");
    let again = snapshot::read(&String::from_utf8_lossy(&written))
        .expect("it can be read again")
        .expect("it is a snapshot");
    if surface.rules.is_wire {
        compare::wire::changes(Both { old: surface, new: &again });
    } else {
        compare::changes(&compare::Matching::new(surface, &again));
    }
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
