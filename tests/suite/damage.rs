//! A damaged package never passes: `check` refuses it, or gives the report of the sound one.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::*;

const ROUNDS: usize = 100;

fn replaced(bytes: &[u8], from: &str, to: &str, which: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = memchr::memmem::find_iter(&bytes, from).nth(which).unwrap();
    bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
    bytes
}

#[test]
fn each_kind_of_damage_is_refused_with_the_file_the_cause_and_a_remedy() {
    let (wheel, sdist) = (wheel(PYTHON[0], "0.0.37"), sdist(PYTHON[0], "0.0.37"));
    let plain = tar(&files_in(PYTHON[0]), "acme/");
    let flipped = |bytes: &[u8], at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    let twice = [files_in(PYTHON[0]), files_in(PYTHON[1])].concat();
    let with = |path: &str| zip(&[files_in(PYTHON[0]), vec![(path.to_owned(), Vec::new())]].concat(), "");
    let repeated = replaced(
        &replaced(&with("pulumi_acme/provideR.py"), "provideR", "provider", 1),
        "provideR",
        "provider",
        0,
    );
    let mut uncounted = wheel.clone();
    [14, 12].iter().for_each(|from_end| uncounted[wheel.len() - from_end] -= 1);
    let cases = [
        ("empty.whl", vec![], "is empty"),
        ("cut.whl", wheel[..wheel.len() / 2].to_vec(), "cut short"),
        ("flipped.whl", flipped(&wheel, 80), "damaged"),
        ("renamed.whl", replaced(&wheel, "server.py", "server.px", 1), "server.px has another name"),
        ("uncounted.whl", uncounted, "leaves out"),
        ("twice.whl", repeated, "provider.py twice"),
        ("two-spellings.whl", with("pulumi_acme\\provider.py"), "provider.py twice"),
        ("cut.tar.gz", sdist[..sdist.len() / 2].to_vec(), "cut short"),
        ("checksum.tar.gz", flipped(&sdist, sdist.len() - 6), "damaged"),
        ("between-entries.tar", plain[..plain.len() - 1024].to_vec(), "end marker"),
        ("twice.tar", tar(&twice, "acme/"), "twice"),
        ("text.gz", gzip(b"hello"), "tar file"),
        ("page.whl", b"<!DOCTYPE html><title>404</title>".to_vec(), "web page"),
        ("api.json", b"// Pots\n{\"openapi\": \"3.1.0\"}".to_vec(), "not valid JSON"),
        ("README.md", b"# Acme".to_vec(), "not a package"),
        ("photos.zip", zip(&vec![("cat.jpg".to_owned(), vec![1])], ""), "no Python code"),
        ("blank.py", b"import os\n".to_vec(), "anything public"),
        ("broken.d.ts", b"export interface A {\n  b: ;\n}".to_vec(), "line 2"),
        ("deep.json", format!("{{\"name\": {}", "[".repeat(100_000)).into_bytes(), "JSON"),
    ];
    for (name, bytes, cause) in cases {
        let tree = Tree::new().with(name, bytes);
        run_check(PYTHON[0], tree.path(name), &[]).refused(&[name, cause]);
    }
    run_check("no/such.whl", PYTHON[0], &[]).refused(&["no/such.whl", "no such file"]);
}

#[test]
fn a_file_that_does_not_parse_stops_the_gate() {
    let run = run_check(PYTHON[0], Tree::copy_of(PYTHON[0]).with("pulumi_acme/provider.py", "class ("), &[]);
    assert!(run.code == 2 && run.stderr.contains("provider.py: it was not read: line 1"), "{}", run.stderr);
}

#[test]
fn random_damage_gives_a_clean_error_or_the_right_report() {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[9; 32]);
    let archives = [
        (PYTHON[0], wheel(PYTHON[1], "0.0.38")),
        (PYTHON[0], sdist(PYTHON[1], "0.0.38")),
        (TYPESCRIPT[0], npm_tarball(TYPESCRIPT[1])),
    ];
    for (old, sound) in archives {
        let check = |bytes: &[u8]| {
            run_check(old, Tree::new().with("new", bytes).path("new"), &["--format=json", "--severity=note"])
        };
        let expected = check(&sound).stdout;
        assert!(expected.contains("input-removed"));
        for round in 0..ROUNDS {
            let mut bytes = sound.clone();
            // A zip's directory is at its end, and no checksum covers it.
            let at = random.random_range(if round % 2 == 0 { 0 } else { bytes.len() * 4 / 5 }..bytes.len());
            let end = bytes.len().min(at + random.random_range(1..64));
            match random.random_range(0..6) {
                0 => bytes.truncate(at),
                1 => bytes[at..end].fill(0),
                2 => drop(bytes.drain(at..end)),
                3 => bytes.insert(at, random.random()),
                _ => bytes[at] ^= 1 << random.random_range(0..8),
            }
            let run = check(&bytes);
            let is_refused =
                run.code == 2 && run.stderr.contains("help: ") && !run.stderr.contains("fault of its own");
            assert!(
                is_refused || run.stdout == expected,
                "round {round}, at {at} of {}: {}{}",
                sound.len(),
                run.stdout,
                run.stderr
            );
        }
    }
}
