//! The name by which the reader of declarations and the reader of code both know a provider's config.

/// The name of the symbol, and of the behaviour, that holds the provider's config variables.
pub(super) const CONFIG: &str = "config";
