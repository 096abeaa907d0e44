//! The state of reading one parsed file, and the hooks through which a layer takes part in that.
//!
//! A [`Reader`] knows plain TypeScript. Its methods are in `declarations`, `members`, `properties`, `signatures` and
//! `annotation`. A [`Layer`] knows the code of one SDK generator, and may read a declaration or a type in its own way.

use rustc_hash::FxHashMap;
use swc_common::Span;
use swc_ecma_ast::{Class, Function, TsType, TsTypeAnn, TsTypeLit};

use super::comment::Comment;
use super::parser::File;
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::model::{Accepts, Item, Location, Member, Side, Spellings, Stability, Symbol, Type, Variable};

pub(super) struct Reader<'a> {
    pub file: &'a File<'a>,
    pub layer: &'a dyn Layer,
    /// What has been read so far.
    pub api: FileApi,
    /// Whether this reads a `declare module` or `declare global` block, and not the file itself.
    pub is_augmentation: bool,
    /// Whether to read as the first release did.
    pub is_early: bool,
    /// The type parameters in scope, the innermost last.
    pub variables: Vec<Variable>,
    /// That of the namespaces around.
    pub stability: Stability,
    pub templates: Templates,
    pub reuse: Reuse<'a>,
}

/// What a generator's code means beyond plain TypeScript. Each default leaves the work to the reader.
///
/// A layer may take a class or interface for a *model*: a description of the data that the SDK sends or receives.
/// The reader tells the hooks when a member or type belongs to one, and otherwise treats a model like any other type.
pub(super) trait Layer {
    /// Distinct for each layer, as what one has read must not be reused for another.
    fn name(&self) -> &'static str;

    /// Whether the layer gives this dotted name a meaning, given the file's scope.
    fn knows(&self, _api: &FileApi, _path: &str) -> bool {
        false
    }

    /// Whether the interfaces that this reader meets are models.
    fn has_models(&self, _reader: &Reader) -> bool {
        false
    }

    /// Whether a function of this name only serves the SDK itself, and is left out.
    fn is_helper(&self, _reader: &Reader, _name: &str) -> bool {
        false
    }

    /// The item that a class stands for.
    fn class(&self, _reader: &mut Reader, _name: &str, _class: &Class) -> Option<Item> {
        None
    }

    /// The item that a function stands for.
    fn function(&self, _reader: &mut Reader, _name: &str, _function: &Function) -> Option<(Item, Side)> {
        None
    }

    /// Whether the layer has dealt with this variable.
    fn variable(&self, _reader: &mut Reader, _name: &str, _ty: Option<&TsTypeAnn>, _site: Site) -> bool {
        false
    }

    /// The type that `path<arguments>` stands for.
    fn reference(
        &self,
        _reader: &mut Reader,
        _path: &str,
        _arguments: &[Box<TsType>],
        _site: &mut TypeSite,
    ) -> Option<Type> {
        None
    }

    /// The type that an object type stands for in the member of a model that `path` names.
    fn model_object(&self, _reader: &mut Reader, _path: &str, _object: &TsTypeLit) -> Option<Type> {
        None
    }

    /// Completes a member of a model.
    fn model_member(&self, _member: &mut Member) {}

    /// Completes a property that is marked `readonly`.
    fn readonly_property(&self, _api: &mut FileApi, _member: &mut Member, _holder: Holder) {}

    /// Runs once the whole file is read.
    fn finish(&self, _api: &mut FileApi) {}
}

/// The layer of a file that no known generator wrote.
pub(super) struct Ordinary;

impl Layer for Ordinary {
    fn name(&self) -> &'static str {
        "ordinary"
    }
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub namespace: &'a str,
    pub exported: bool,
    /// With the `export` keyword, before which the doc comment stands.
    pub span: Span,
}

/// Where a type is written, and what has been learned of it so far.
pub(super) struct TypeSite<'a> {
    /// The path of the member, if that belongs to a model: `WidgetArgs.size`.
    pub model_member: Option<&'a str>,
    /// True inside a list or a map.
    pub is_element: bool,
    /// What a layer has found the member to accept besides its type.
    pub accepts: Accepts,
}

/// What a property is declared in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Interface,
    Class,
}

/// The types of the properties that the skeleton cut from one file.
#[derive(Default)]
pub(super) struct Templates {
    /// By their addresses, which stay taken while the file lives, and by whether they are in a model.
    pub converted: FxHashMap<(*const TsType, bool), (Member, Spellings)>,
    /// Set where a template may not mean the same in each place, so that the whole file has to be parsed.
    pub is_in_doubt: bool,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File<'a>, layer: &'a dyn Layer) -> Self {
        let (api, variables, stability, templates, reuse) = Default::default();
        Self {
            file,
            layer,
            api,
            is_augmentation: false,
            is_early: false,
            variables,
            stability,
            templates,
            reuse,
        }
    }

    pub fn symbol(&self, name: &str, item: Item, side: Side, span: Span) -> Symbol {
        Symbol::new(name, item, side, Location { file: self.file.path.clone(), line: self.file.line(span) })
    }

    /// A symbol with what the doc comment before `span` says of it.
    pub fn documented(&self, name: &str, item: Item, side: Side, span: Span) -> Symbol {
        let Comment { docs, deprecated, stability } = self.file.comment(span);
        Symbol {
            docs,
            deprecated,
            stability: stability.max(self.stability),
            ..self.symbol(name, item, side, span)
        }
    }
}
