//! The shapes of Python SDKs, from the first generator to the latest.

use crate::support::*;

fn package(widget: &str) -> Tree {
    Tree::of(&[
        ("acme/__init__.py", "from .widget import *\n"),
        ("acme/widget.py", &format!("import pulumi\n{widget}")),
    ])
}

fn acme() -> Tree {
    Tree::copy_of(PYTHON[0])
}

fn unannotated() -> Tree {
    let widget = r#"
class Widget(pulumi.CustomResource):
    max_size: pulumi.Output[float]
    """The size."""
    zones: pulumi.Output[list]
    def __init__(__self__, resource_name, opts=None, max_size=None, zones=None, __name__=None, __opts__=None):
        if __name__ is not None:
            warnings.warn("explicit use of __name__ is deprecated", DeprecationWarning)
        if max_size is None:
            raise TypeError('Missing required property max_size')
        super(Widget, __self__).__init__('acme:index:Widget', resource_name, __props__, opts)

class GetWidgetResult:
    def __init__(__self__, id=None):
        if id and not isinstance(id, str):
            raise TypeError("Expected argument 'id' to be a str")

def get_widget(name=None, opts=None):
    __args__['name'] = name
    return pulumi.runtime.invoke('acme:index:getWidget', __args__, opts=opts).value
"#;
    package(widget).with("acme/tables.py", "_SNAKE_TO_CAMEL_CASE_TABLE = {'max_size': 'maxSize'}")
}

fn with_args_class() -> Tree {
    package(
        r#"
import builtins as _builtins
@pulumi.input_type
class WidgetArgs:
    def __init__(__self__, *, max_size: pulumi.Input[_builtins.int],
                 zones: pulumi.Input[Optional[Sequence[pulumi.Input[_builtins.str]]]] = None):
        WidgetArgs._configure(lambda key, value: pulumi.set(__self__, key, value), max_size=max_size)
    @staticmethod
    def _configure(_setter, max_size=None, zones=None, **kwargs): ...
    @_builtins.property
    @pulumi.getter(name="maxSize")
    def max_size(self) -> pulumi.Input[_builtins.int]: ...

@pulumi.type_token("acme:index:Widget")
class Widget(pulumi.CustomResource):
    @overload
    def __init__(__self__, resource_name: str, args: WidgetArgs, opts=None): ...
    def _internal_init(__self__, resource_name, opts=None):
        secret_opts = pulumi.ResourceOptions(additional_secret_outputs=["zones"])
    @_builtins.property
    @pulumi.getter(name="maxSize")
    def max_size(self) -> pulumi.Output[_builtins.int]: ...
    @_builtins.property
    @pulumi.getter
    def zones(self) -> pulumi.Output[Optional[Sequence[_builtins.str]]]: ...

@pulumi.output_type
class GetWidgetResult:
    @_builtins.property
    @pulumi.getter
    def id(self) -> _builtins.str: ...
class AwaitableGetWidgetResult(GetWidgetResult): ...

def get_widget(name: Optional[_builtins.str] = None, opts=None) -> AwaitableGetWidgetResult:
    __args__['name'] = name
    return pulumi.runtime.invoke('acme:index:getWidget', __args__, opts=opts).value
@_utilities.lift_output_func(get_widget)
def get_widget_output(name: Optional[pulumi.Input[Optional[str]]] = None, opts=None): ...
"#,
    )
}

#[test]
fn the_first_generator_to_the_latest_is_one_note() {
    let report = diff(unannotated(), with_args_class());
    assert_eq!(rows(&report), NOTHING);
    let notes: Vec<_> =
        findings(&report).iter().filter(|finding| finding["rule"] == "generator-changed").collect();
    assert!(
        matches!(notes[..], [note] if note["message"].as_str().unwrap().contains("integer types, secret outputs")),
        "{notes:?}"
    );
}

#[test]
fn real_changes_show_through_a_change_of_generator() {
    let edited = |from, to| changes(&unannotated(), &with_args_class().edited("acme/widget.py", from, to));
    assert_eq!(
        edited("maxSize", "maxSIZE"),
        ["wire-name-changed Widget.max_size", "wire-name-changed WidgetArgs.max_size"]
    );
    assert_eq!(edited("]]]] = None):", "]]]]):"), ["input-now-required WidgetArgs.zones"]);
    assert_eq!(edited("Output[_builtins.int]", "Output[str]"), ["output-retyped Widget.max_size"]);
    assert_eq!(
        edited("id(self) -> _builtins.str", "id(self) -> bool"),
        ["output-retyped GetWidgetResult.id"]
    );
}

#[test]
fn float_to_int_is_real_once_the_sdk_has_integers() {
    let old = acme().edited_everywhere("size_gb: pulumi.Input[int]", "size_gb: pulumi.Input[float]");
    assert_eq!(changes(&old, &acme()), ["input-narrowed compute.ServerDiskArgs.size_gb"]);
}

#[test]
fn a_constant_may_gain_its_literal_once() {
    let constant = |tree: Tree, name: &str| {
        tree.edited_everywhere(
            &format!(" {name}: pulumi.Input[str]"),
            &format!(" {name}: pulumi.Input[Literal['v1']]"),
        )
    };
    assert_eq!(changes(&acme(), &constant(acme(), "cidr")), NOTHING);
    assert_eq!(
        changes(&constant(acme(), "cidr"), &constant(constant(acme(), "cidr"), "name")),
        ["input-narrowed compute.ServerArgs.name"]
    );
}

#[test]
fn only_the_output_twin_tells_that_an_argument_is_required() {
    let required = with_args_class().edited(
        "acme/widget.py",
        "Optional[pulumi.Input[Optional[str]]]",
        "pulumi.Input[Optional[str]]",
    );
    assert_eq!(changes(&with_args_class(), &required), ["input-now-required get_widget.name"]);
}

#[test]
fn the_forms_of_an_object_input_are_one_type() {
    let both = "Union['ServerDiskArgs', 'ServerDiskArgsDict']";
    let oldest = acme().edited_everywhere(both, "pulumi.InputType['ServerDiskArgs']");
    let newest =
        acme().edited_everywhere(both, "Union['ServerDiskArgs', 'ServerDiskArgsDict', 'outputs.ServerDisk']");
    assert_eq!(changes(&oldest, &newest), NOTHING);
    assert_eq!(
        changes(&newest, &acme().edited_everywhere(both, "'ServerDiskArgs'")),
        ["dict-no-longer-accepted compute.Server.__init__.disks", "state-changed compute.Server.get.disks"]
    );
}

#[test]
fn a_twin_has_a_row_only_where_it_changed_alone() {
    let new = acme().edited(
        "pulumi_acme/compute/_inputs.py",
        "legacy_bus: NotRequired[pulumi.Input[bool]]",
        "legacy_bus: pulumi.Input[bool]",
    );
    assert_eq!(changes(&acme(), &new), ["input-now-required compute.ServerDiskArgsDict.legacy_bus"]);
    let new = acme().edited("pulumi_acme/compute/get_image.py", "    'get_image_output',\n", "");
    assert_eq!(changes(&acme(), &new), ["symbol-removed compute.get_image_output"]);
}

#[test]
fn a_type_that_only_state_reaches_is_capped_at_risky() {
    let state_only = || acme().edited_everywhere("Input['ServerDiskArgs']", "Input[str]");
    let new = state_only().edited("pulumi_acme/compute/_inputs.py", "Input[bool]", "Input[str]");
    assert_eq!(changes(&state_only(), &new), ["state-changed compute.ServerDiskArgs.legacy_bus"]);
}

#[test]
fn config_variables_are_read_in_both_styles() {
    let vars = "pulumi_acme/config/vars.py";
    let assigned = "import pulumi\n__config__ = pulumi.Config('acme')\napi_token = __config__.get('apiToken')\n\
                    endpoint = __config__.get('endpoint') or utilities.get_env('ACME_ENDPOINT')\n";
    let old = acme().with(vars, assigned).with("pulumi_acme/config/__init__.py", "from .vars import *");
    assert_eq!(changes(&old, &acme()), NOTHING);
    let new = acme().edited(vars, "ACME_ENDPOINT", "ACME_URL").edited(vars, "'apiToken'", "'token'");
    assert_eq!(
        changes(&old, &new),
        ["default-changed config.endpoint", "wire-name-changed config.api_token"]
    );
}

#[test]
fn methods_have_inputs_and_results() {
    let widget = r#"
class Widget(pulumi.ComponentResource):
    @pulumi.output_type
    class ResizeResult:
        @property
        @pulumi.getter
        def size(self) -> int: ...
    def resize(__self__, *, by: Optional[pulumi.Input[int]] = None) -> pulumi.Output['Widget.ResizeResult']:
        __args__['by'] = by
        return pulumi.runtime.call('acme:index:Widget/resize', __args__, res=__self__)
"#;
    let new = package(&widget.replace("-> int", "-> str").replace("] = None", "]"));
    assert_eq!(
        changes(&package(widget), &new),
        ["input-now-required Widget.resize.by", "output-retyped Widget.ResizeResult.size"]
    );
    assert_eq!(findings(&diff(package(widget), new))[0]["paths"][0], "Widget.resize.size");
}

#[test]
fn a_deprecation_is_the_same_as_a_warning_or_a_decorator() {
    let getter = |decorator: &str, body: &str| {
        package(&format!(
            "class Widget(pulumi.CustomResource): ...\n@pulumi.output_type\nclass Spec(dict):\n    @property\n    @pulumi.getter\n{decorator}    def _odd(self) -> str:\n{body}        return 1\n"
        ))
    };
    let warns = getter("", "        warnings.warn(\"\"\"Gone soon.\"\"\", DeprecationWarning)\n");
    assert_eq!(changes(&warns, &getter("    @_utilities.deprecated(\"\"\"Gone soon.\"\"\")\n", "")), NOTHING);
    assert_eq!(changes(&getter("", ""), &warns), ["deprecated Spec._odd"]);
}

#[test]
fn dead_files_docstrings_and_helpers_are_not_api() {
    let example = "\"\"\"\n@pulumi.input_type\nclass GhostArgs:\n    def __init__(__self__, *, a: str): ...\n\"\"\"\n__all__ = [";
    let new = acme()
        .with("pulumi_acme/leftover.py", acme().read("pulumi_acme/compute/server.py"))
        .with("pulumi_acme/_utilities.py", "def other(): ...")
        .edited("pulumi_acme/compute/server.py", "__all__ = [", example);
    assert_eq!(changes(&acme(), &new), NOTHING);
}

#[test]
fn cyclic_imports_and_types_end() {
    let cyclic = |leaf: &str| {
        let inputs = format!(
            "from .widget import *\n@pulumi.input_type\nclass RuleArgs:\n    def __init__(__self__, *, any_of: Sequence['RuleArgs'], leaf: {leaf}): ..."
        );
        package("from .rules import *\nclass Widget(pulumi.CustomResource):\n    def __init__(__self__, name, opts=None, rule: 'RuleArgs' = None, odd: 'Missing' = None): ...")
            .with("acme/rules.py", inputs)
            .with("acme/__init__.py", "from . import *\nfrom .widget import *\nfrom .rules import *\nimport acme as again")
    };
    let report = diff(cyclic("str"), cyclic("bool"));
    assert_eq!(rows(&report), ["input-retyped RuleArgs.leaf"]);
    assert_eq!(findings(&report)[0]["paths"], serde_json::json!(["Widget.rule.leaf"]));
}

#[test]
fn a_property_that_the_constructor_must_respell_is_one_change() {
    let new = acme()
        .edited(
            "pulumi_acme/compute/server.py",
            "(__self__, *,",
            "(__self__, *, resource_name: pulumi.Input[str] = None,",
        )
        .edited(
            "pulumi_acme/compute/server.py",
            " __props__=None):",
            " resource_name_: pulumi.Input[str] = None, __props__=None):",
        );
    assert_eq!(changes(&acme(), &new), ["input-added compute.ServerArgs.resource_name"]);
    assert!(finish(command().arg("audit").arg(&new)).success().contains("0 warnings"));
}
