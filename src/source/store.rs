//! The common form of a zip, a folder and a git tree: a list of files that can be read in any order.

use super::budget::Budget;
use crate::error::Problem;

pub(super) trait Store: Sync {
    /// Each file's path, with `/` between folders, and its size as stored.
    fn list(&self) -> &[(String, u64)];
    /// The links that are not followed, and whatever else is no file.
    fn links(&self) -> &[String];
    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem>;

    /// The top folder that an archive's paths are without.
    fn wrapper(&self) -> Option<&str> {
        None
    }

    /// Where a file is compressed by itself, all that decides what `read` gives.
    fn packed(&self, _index: usize) -> Option<Vec<u8>> {
        None
    }
}
