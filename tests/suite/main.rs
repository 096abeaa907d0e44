//! Tests of the real binary. They are one crate, so that they link once.

mod audit;
mod changelog;
mod cli;
mod config;
mod docs;
mod files;
mod formats;
mod gaps;
mod gate;
mod git;
mod history;
mod html;
mod properties;
mod published;
mod python;
mod registry;
mod renames;
mod rules;
mod schema;
mod server;
mod shortcuts;
mod snapshot;
mod sources;
mod support;
mod typescript;
