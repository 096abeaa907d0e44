//! Takes the files of a source, and gives the package's API as a surface.
//!
//! Each language implements [`Frontend`] in its own folder, and `frontends` lists them. The rest is shared, and
//! runs in this order:
//!
//! 1. `locate` finds the package and its language among the paths.
//! 2. `reader` has each file read alone, on any core, into a `FileApi` whose type references are still local text.
//! 3. `surface` has the manifests read and the files linked, which gives every symbol its public name.
//!
//! Invariant: parser types stay inside the folder of their language, and only `frontends` names the frontends.

mod frontend;
mod frontends;
mod hints;
mod http;
mod layout;
pub(crate) mod limiter;
mod loading;
mod locate;
mod manifests;
mod parsing;
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "`impact` reads more of it than `http` does"))]
pub(crate) mod program;
mod python;
mod reader;
mod remembered;
mod scan;
pub(crate) mod schema;
mod sharing;
mod surface;
mod typescript;
mod unread;

pub(crate) use frontend::FileApis;
pub(crate) use frontends::{FILE_KINDS, frontend, frontend_of_index, rules};
pub(crate) use hints::{no_api, untyped};
pub(crate) use locate::LanguageChoice;
pub(crate) use parsing::{Parsing, Reading};
pub(crate) use reader::FileReader;
#[cfg(any(fuzzing, test))]
pub(crate) use reader::assert_both_ways_agree;
pub(crate) use sharing::Sharing;
pub(crate) use surface::Unlinked;
#[cfg(feature = "cli")]
pub(crate) use {
    frontend::{Frontend, Identity},
    frontends::{FRONTENDS, frontend_of_file, is_for_tools},
    reader::read_file,
};
