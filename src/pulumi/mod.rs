//! What Pulumi adds to an API, in whichever language: tokens, secrets and defaults, the schema that SDKs are
//! generated from, and what each generator could say.

pub(crate) mod behaviour;
pub(crate) mod component;
pub(crate) mod generator;
pub(crate) mod schema;
