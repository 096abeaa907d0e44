//! Joins and splits the paths of modules, such as `compute/widget`.

use crate::model::{Name, concatenated};

/// The module that `relative` names, seen from the module `from`.
pub(crate) fn locate(from: &str, relative: &str) -> Name {
    let folder_length = |path: &str| path.bytes().rposition(|byte| byte == b'/').unwrap_or(0);
    let mut path = String::with_capacity(from.len() + relative.len());
    path.push_str(&from[..folder_length(from)]);
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => path.truncate(folder_length(&path)),
            name => path.extend([if path.is_empty() { "" } else { "/" }, name]),
        }
    }
    path.as_str().into()
}

pub(crate) fn below(folder: &str, name: &str) -> Name {
    if folder.is_empty() { name.into() } else { concatenated(&[folder, "/", name]) }
}
