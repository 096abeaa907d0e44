//! Inputs that show how the cost grows.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{Outcome, downloads};

/// A wheel whose package holds the given one several times over, each copy as a module.
pub fn repeated(wheel: &Path, copies: usize, folder: &Path) -> Outcome<PathBuf> {
    let path = folder.join(format!("{copies}x-{}", wheel.file_name().unwrap_or_default().display()));
    let mut source = ZipArchive::new(BufReader::new(File::open(wheel)?))?;
    let mut target = ZipWriter::new(BufWriter::new(File::create(&path)?));
    target.start_file("repeated/_utilities.py", SimpleFileOptions::default())?;
    target.start_file("repeated/provider.py", SimpleFileOptions::default())?;
    target.start_file("repeated/__init__.py", SimpleFileOptions::default())?;
    (0..copies).try_for_each(|copy| writeln!(target, "from . import copy{copy}"))?;
    let package = downloads::import_name(wheel) + "/";
    for copy in 0..copies {
        for index in 0..source.len() {
            let entry = source.by_index_raw(index)?;
            if let Some(below) = entry.name()?.strip_prefix(&package).map(str::to_owned) {
                target.raw_copy_file_rename(entry, format!("repeated/copy{copy}/{below}"))?;
            }
        }
    }
    target.finish()?.flush()?;
    Ok(path)
}

/// Two modules without a name in common. Half of the resources keep their token and half of the
/// properties their wire name, so every kind of evidence is tried on the other half.
pub fn renames(count: usize, folder: &Path) -> Outcome<Vec<PathBuf>> {
    let module = |version: &str| -> Outcome<PathBuf> {
        let identity = |index: usize| {
            if index.is_multiple_of(2) { format!("kept{index}") } else { format!("{version}{index}") }
        };
        let resource = |name: &str, token: &str| {
            format!(
                "class {name}(pulumi.CustomResource):\n    def __init__(__self__, name):\n        super().__init__('acme:index:{token}')\n"
            )
        };
        let property = |index: usize| {
            format!(
                "    @pulumi.getter(name='{}')\n    def {version}_{index}(self) -> str: ...\n",
                identity(index)
            )
        };
        let mut text = resource("Wide", "Wide");
        text.extend((0..count).map(property));
        for index in 0..count {
            text.extend([
                resource(&format!("{version}{index}"), &identity(index)),
                property(index),
                property(index + 1),
            ]);
        }
        let path = folder.join(format!("{version}{count}.py"));
        fs::write(&path, text)?;
        Ok(path)
    };
    ["Old", "New"].into_iter().map(module).collect()
}
