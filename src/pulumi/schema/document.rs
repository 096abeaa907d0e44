//! The parts of a Pulumi `schema.json` that shape an SDK. Other keys are passed over.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

/// Values stay raw until they are needed, as their place in the text gives their line.
pub(super) type Entries<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Document<'a> {
    pub name: String,
    pub version: Option<String>,
    pub namespace: Option<String>,
    pub meta: Value,
    pub language: Value,
    #[serde(rename = "pluginDownloadURL")]
    pub server: Option<String>,
    pub parameterization: Value,
    #[serde(borrow)]
    pub config: Config<'a>,
    pub provider: Option<&'a RawValue>,
    pub resources: Entries<'a>,
    pub functions: Entries<'a>,
    pub types: Entries<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Config<'a> {
    #[serde(borrow)]
    pub variables: Entries<'a>,
    #[serde(alias = "defaults")]
    pub required: Vec<String>,
}

/// A resource, an object type or an enum.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Object<'a> {
    pub description: String,
    pub deprecation_message: Option<String>,
    pub is_overlay: bool,
    pub is_component: bool,
    pub language: Value,
    #[serde(borrow)]
    pub properties: Entries<'a>,
    pub required: Vec<String>,
    pub input_properties: Entries<'a>,
    pub required_inputs: Vec<String>,
    pub state_inputs: Option<Box<Object<'a>>>,
    pub aliases: Vec<Value>,
    pub methods: BTreeMap<String, String>,
    #[serde(rename = "enum")]
    pub values: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Function<'a> {
    pub description: String,
    pub deprecation_message: Option<String>,
    pub is_overlay: bool,
    #[serde(borrow)]
    pub inputs: Object<'a>,
    /// The order of the parameters, where they are positional.
    pub multi_argument_inputs: Vec<String>,
    /// An object's properties, or a type.
    #[serde(alias = "returnType")]
    pub outputs: Option<&'a RawValue>,
}

/// What tells an object's result from a type's.
#[derive(Deserialize)]
pub(super) struct Outputs {
    pub properties: Option<IgnoredAny>,
}

/// A property, an enum value, or a type within one of those.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Property {
    pub description: String,
    pub deprecation_message: Option<String>,
    #[serde(rename = "type")]
    pub primitive: String,
    #[serde(rename = "$ref")]
    pub reference: Option<String>,
    pub items: Option<Box<Property>>,
    pub additional_properties: Option<Box<Property>>,
    pub one_of: Vec<Property>,
    pub plain: bool,
    #[serde(rename = "const")]
    pub constant: Value,
    pub default: Value,
    pub default_info: DefaultInfo,
    pub secret: bool,
    pub replace_on_changes: bool,
    pub will_replace_on_changes: bool,
    pub language: Value,
    pub name: Option<String>,
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DefaultInfo {
    pub environment: Vec<String>,
}
