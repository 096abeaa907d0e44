//! Connects the hooks of the TypeScript reader to the modules that read Pulumi's shapes.

use swc_ecma_ast::{Class, Function, TsType, TsTypeAnn, TsTypeLit};

use super::names::{PROVIDE_DEFAULTS, pulumi_name};
use super::parts::Parts;
use super::{config, functions, resources, types};
use crate::lang::typescript::reader::{Holder, Layer, Reader, Site, TypeSite};
use crate::link::file_api::FileApi;
use crate::model::{Item, Member, Side, Spelling, Traits, Type};

/// Serves one file. Its models are its resources, its provider functions and all its interfaces.
#[derive(Default)]
pub(crate) struct Pulumi {
    parts: Parts,
}

/// The generator writes no `declare module` block, so what stands in one was added by hand.
fn may_be_generated(reader: &Reader) -> bool {
    !reader.is_augmentation
}

impl Layer for Pulumi {
    fn name(&self) -> &'static str {
        "pulumi"
    }

    fn knows(&self, api: &FileApi, path: &str) -> bool {
        pulumi_name(api, path).is_some()
    }

    fn has_models(&self, reader: &Reader) -> bool {
        may_be_generated(reader)
    }

    fn is_helper(&self, reader: &Reader, name: &str) -> bool {
        may_be_generated(reader) && name.ends_with(PROVIDE_DEFAULTS)
    }

    fn class(&self, reader: &mut Reader, name: &str, class: &Class) -> Option<Item> {
        resources::read(reader, &self.parts, name, class)
    }

    fn function(&self, reader: &mut Reader, name: &str, function: &Function) -> Option<(Item, Side)> {
        functions::takes_invoke_options(reader, function)
            .then(|| (functions::provider_call(reader, &self.parts, name, false, function), Side::Input))
    }

    fn variable(&self, reader: &mut Reader, name: &str, ty: Option<&TsTypeAnn>, site: Site) -> bool {
        let is_config = may_be_generated(reader) && config::is_its_file(&reader.file.path);
        if is_config && site.exported {
            config::add_variable(reader, name, ty, site.span);
        }
        is_config
    }

    fn reference(
        &self,
        reader: &mut Reader,
        path: &str,
        arguments: &[Box<TsType>],
        site: &mut TypeSite,
    ) -> Option<Type> {
        types::reference(reader, path, arguments, site)
    }

    fn model_object(&self, reader: &mut Reader, path: &str, object: &TsTypeLit) -> Option<Type> {
        types::inline_object(reader, path, object)
    }

    /// TypeScript SDKs use the provider's own names.
    fn model_member(&self, member: &mut Member) {
        member.wire_name = Some(member.name.clone());
    }

    /// Some versions of the generator write `readonly` on inputs and others do not, which is no change of the API.
    fn readonly_property(&self, api: &mut FileApi, member: &mut Member, holder: Holder) {
        if member.wire_name.is_some() {
            member.traits -= Traits::READ_ONLY;
        }
        if holder == Holder::Interface && !member.accepts.is_empty() {
            api.spellings.insert(Spelling::ReadonlyInputs);
        }
    }

    fn finish(&self, api: &mut FileApi) {
        self.parts.adopt(api);
    }
}
