//! Takes the text of a `.d.ts` or `.ts` file, chooses the layer for it, and gives what the file declares.
//!
//! The choice follows from the file's imports and base classes. Generated nested types and config may show neither, and
//! a file is read before its package is known. So a file at one of their paths is read as Pulumi's on a guess, which is
//! right wherever such files are large. Once all files are read, a wrong guess is undone by reading the file again.

use std::collections::BTreeMap;

use super::parser::{self, File};
use super::paths::is_declarations;
use super::reader::{Layer, Ordinary};
use super::{declarations, imports, linkage, pulumi, skeleton};
use crate::lang::parsing::{Parsing, Reading, Unparsed};
use crate::lang::sharing::Reuse;
use crate::link::file_api::{FileApi, Guess};

pub(super) fn read_declarations(
    path: &str,
    source: &str,
    reading: Reading,
    reuse: Reuse,
) -> Result<FileApi, Unparsed> {
    read(path, source, reading, reuse, pulumi::may_lack_import(path))
}

/// `guesses_pulumi` is for a file that shows no sign of any layer.
fn read(
    path: &str,
    source: &str,
    reading: Reading,
    reuse: Reuse,
    guesses_pulumi: bool,
) -> Result<FileApi, Unparsed> {
    let Reading { parsing, is_early } = reading;
    let read_parsed = |file: &File, reuse: Reuse| {
        let uses_pulumi = pulumi::uses_pulumi(file);
        let is_pulumi = uses_pulumi || guesses_pulumi;
        let layer: &dyn Layer = if is_pulumi { &pulumi::Pulumi::default() } else { &Ordinary };
        let (mut api, is_in_doubt) = declarations::read(file, layer, is_early, reuse);
        api.behaviours = (is_pulumi && !is_declarations(path)).then(|| pulumi::behaviours(&file.module));
        api.references = imports::references(source).into();
        let mut linkage = linkage::of_file(file);
        linkage.imports.extend(linkage::mentions(source, &api.references));
        api.linkage = linkage.shared();
        api.guess = (is_pulumi && !uses_pulumi)
            .then(|| Guess { source: source.into(), is_parsed_whole: parsing == Parsing::Whole });
        (api, is_in_doubt)
    };
    let by_skeleton = || {
        let (text, cuts) = skeleton::of(source)?;
        let (api, is_in_doubt) = read_parsed(&parser::parse_skeleton(path, &text, cuts)?, reuse);
        (!is_in_doubt).then_some(api)
    };
    Ok(match (parsing == Parsing::Skeleton && is_declarations(path)).then(by_skeleton).flatten() {
        Some(api) => api,
        None => read_parsed(&parser::parse(path, source)?, Reuse::default()).0,
    })
}

/// A guess was right if other files show that the package is generated. A lone file has no others, so there it was right
/// if the file holds nothing but interfaces as the generator writes them.
pub(super) fn check_guesses(files: &mut BTreeMap<String, Box<FileApi>>, is_lone_file: bool, is_early: bool) {
    let is_generated = files.values().any(|api| api.guess.is_none() && api.is_generated());
    for (path, api) in files {
        let Some(guess) = api.guess.take() else { continue };
        if is_generated || (is_lone_file && api.symbols.iter().all(pulumi::is_plain_model)) {
            continue;
        }
        // The same text has been parsed in the same way within the limits, so this needs no guard.
        let parsing = if guess.is_parsed_whole { Parsing::Whole } else { Parsing::Skeleton };
        if let Ok(mut ordinary) =
            read(path, &guess.source, Reading { parsing, is_early }, Reuse::default(), false)
        {
            ordinary.tidy();
            ordinary.place(api.file.clone());
            **api = ordinary;
        }
    }
}
