//! Keeps the shapes that questions of fit have needed, as one type is held against many arms, overloads and members.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::{Surface, Type, Version};
use crate::types::budget;
use crate::types::shape::Shape;

/// In members. One that is full starts again.
const CAPACITY: usize = 20_000;

#[derive(Default)]
pub(crate) struct Shapes<'a> {
    by_version: RefCell<[FxHashMap<Type, Option<Rc<Shape<'a>>>>; 2]>,
    members: Cell<usize>,
}

impl<'a> Shapes<'a> {
    pub fn get(&self, surface: &'a Surface, version: Version, ty: &Type) -> Option<Rc<Shape<'a>>> {
        if let Some(known) = self.by_version.borrow()[version as usize].get(ty) {
            return known.clone().filter(|shape| budget::spend(shape.members.len()));
        }
        let shape = surface.shape(ty).map(Rc::new);
        // One that ran out of steps may lack members.
        if budget::spend(0) {
            self.members.update(|held| held + 1 + shape.as_ref().map_or(0, |shape| shape.members.len()));
            self.by_version.borrow_mut()[version as usize].insert(ty.clone(), shape.clone());
        }
        shape
    }

    /// For the time between two questions.
    pub fn make_room(&self) {
        if self.members.get() > CAPACITY {
            self.by_version.take();
            self.members.take();
        }
    }
}
