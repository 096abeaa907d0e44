//! Takes two versions of a symbol, and goes down both in step: to their members, to the types of those, and through
//! function and object types to their parameters and members in turn. It gives what the checks find on the way.
//!
//! Inherited members count as a type's own, and a type without a public name is compared where it is used: a key of an
//! inline options type is the member `retries` of `Client.get.options`.
//!
//! `state` declares the [`Walk`], and each other module adds the methods for one level.

mod bases;
mod constructors;
mod difference;
mod generics;
mod inheritance;
mod members;
mod overloads;
mod parameters;
mod provider;
mod state;
mod symbols;
mod types;

pub(super) use state::Walk;
