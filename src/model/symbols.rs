//! A list of symbols, of one file or of a whole surface.

use std::ops::{Index, IndexMut};

use super::symbol::Symbol;

/// Each symbol has a box of its own. They move from their files to the surface, and would else need their room twice.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::vec_box)]
pub(crate) struct Symbols(Vec<Box<Symbol>>);

impl Symbols {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, at: usize) -> Option<&Symbol> {
        self.0.get(at).map(Box::as_ref)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Symbol> + ExactSizeIterator + Clone {
        self.0.iter().map(Box::as_ref)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Symbol> {
        self.0.iter_mut().map(Box::as_mut)
    }

    pub fn push(&mut self, symbol: Symbol) {
        self.0.push(symbol.into());
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&Symbol) -> bool) {
        self.0.retain(|symbol| is_kept(symbol));
    }

    /// Of those with one name, a public one comes first.
    pub fn sort(&mut self) {
        self.0.sort_by(|a, b| a.name.cmp(&b.name).then_with(|| b.is_public().cmp(&a.is_public())));
    }

    /// In a sorted list, keeps the first of each name.
    pub fn dedup(&mut self) {
        self.0.dedup_by(|later, first| later.name == first.name);
    }

    /// In a sorted list, the position of the symbol of this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by(|symbol| symbol.name.as_str().cmp(name)).ok()
    }

    /// In a sorted list, those whose names start with this.
    pub fn starting_with<'s>(&'s self, start: &str) -> impl Iterator<Item = &'s Symbol> {
        let from_first = &self.0[self.0.partition_point(|symbol| symbol.name.as_str() < start)..];
        from_first.iter().map(Box::as_ref).take_while(move |symbol| symbol.name.starts_with(start))
    }
}

impl Index<usize> for Symbols {
    type Output = Symbol;

    fn index(&self, at: usize) -> &Symbol {
        &self.0[at]
    }
}

impl IndexMut<usize> for Symbols {
    fn index_mut(&mut self, at: usize) -> &mut Symbol {
        &mut self.0[at]
    }
}

impl<S: Into<Box<Symbol>>> FromIterator<S> for Symbols {
    fn from_iter<I: IntoIterator<Item = S>>(symbols: I) -> Self {
        Self(symbols.into_iter().map(Into::into).collect())
    }
}

impl IntoIterator for Symbols {
    type Item = Box<Symbol>;
    type IntoIter = std::vec::IntoIter<Box<Symbol>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
