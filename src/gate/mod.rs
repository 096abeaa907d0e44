//! Takes a report and a config, and gives a [`Gate`](crate::Gate): whether the new version number allows the changes.

mod accept;
mod package;
#[cfg(feature = "cli")]
mod repository;
mod step;

#[cfg(feature = "cli")]
pub(crate) use package::allows_breaks;
pub(crate) use package::run;
#[cfg(feature = "cli")]
pub(crate) use {package::check, repository::review};
