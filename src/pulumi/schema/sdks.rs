//! Takes a schema, and gives what each of its SDKs calls the package, its modules and its declarations.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::document::Document;
use super::go;
use super::types::{Types, dotted};
use crate::model::{Name, Provider, Sdk, SdkNames, Surface, capitalised};
use crate::words::json_word;

pub(super) fn describe(
    document: &Document,
    types: &Types,
    surface: &Surface,
    mut dotnet_names: BTreeMap<Name, Name>,
) -> Provider {
    let tokens = document.resources.keys().chain(document.functions.keys()).chain(document.types.keys());
    let modules: BTreeSet<_> = tokens.filter_map(|token| Some(types.module_and_name(token)?.0)).collect();
    let names = |sdk| {
        let settings = &document.language[json_word(sdk)];
        let modules = modules.iter().filter(|module| !module.is_empty());
        let modules = modules.map(|name| (dotted(name).into(), module(sdk, settings, name))).collect();
        let renamed = match sdk {
            Sdk::Go => go::renamed(surface, &modules, settings["generateResourceContainerTypes"] == true),
            Sdk::CSharp => std::mem::take(&mut dotnet_names),
            Sdk::Python | Sdk::NodeJs | Sdk::Java => BTreeMap::new(),
        };
        let package = package(sdk, settings, document).map(Name::from);
        (sdk, SdkNames { is_declared: !settings.is_null(), package, modules, renamed })
    };
    let base = document.parameterization["baseProvider"]["name"].as_str();
    Provider {
        plugin: Some(base.unwrap_or(&document.name).to_owned()),
        server: document.server.clone().filter(|server| !server.is_empty()),
        sdks: Sdk::ALL.map(names).into(),
    }
}

fn setting(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn package(sdk: Sdk, settings: &Value, Document { name, namespace, .. }: &Document) -> Option<String> {
    let (stated, owner) = (|key| setting(&settings[key]).map(str::to_owned), namespace.as_deref());
    let owner = owner.filter(|owner| !owner.is_empty()).unwrap_or("pulumi");
    Some(match sdk {
        Sdk::Python => stated("packageName").unwrap_or(format!("{owner}_{name}")).replace('-', "_"),
        Sdk::NodeJs => stated("packageName").unwrap_or(format!("@{owner}/{name}")),
        Sdk::Go => stated("importBasePath")?,
        Sdk::CSharp => {
            let root = stated("rootNamespace").unwrap_or(dotnet_namespace(owner));
            format!("{root}.{}", module(sdk, settings, name))
        }
        Sdk::Java => {
            let base = stated("basePackage").unwrap_or(format!("com.{owner}"));
            format!("{}.{}", base.trim_end_matches('.'), module(sdk, settings, name))
        }
    })
}

fn module(sdk: Sdk, settings: &Value, name: &str) -> Name {
    let table = match sdk {
        Sdk::Python => "moduleNameOverrides",
        Sdk::NodeJs | Sdk::Go => "moduleToPackage",
        Sdk::CSharp => "namespaces",
        Sdk::Java => "packages",
    };
    match (sdk, setting(&settings[table][name])) {
        (Sdk::CSharp | Sdk::Java, Some(stated)) => stated.into(),
        (Sdk::CSharp, None) => dotnet_namespace(name).into(),
        (Sdk::Java, None) => name.replace('-', "").into(),
        (Sdk::Python | Sdk::NodeJs | Sdk::Go, stated) => stated.unwrap_or(name).to_lowercase().into(),
    }
}

/// `Compute.V1Beta` of `compute/v1-beta`.
fn dotnet_namespace(module: &str) -> String {
    let step = |step: &str| step.split('-').map(capitalised).collect::<String>();
    module.split('/').map(step).collect::<Vec<_>>().join(".")
}
