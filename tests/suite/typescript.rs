//! The shapes of TypeScript SDKs, as published and as checked out.

use crate::support::*;

fn acme() -> Tree {
    Tree::copy_of(TYPESCRIPT[0])
}

fn package(declarations: &str) -> Tree {
    let widget = "export declare class Widget extends pulumi.CustomResource { constructor(name: string, args: WidgetArgs); }";
    Tree::of(&[(
        "index.d.ts",
        &format!("import * as pulumi from \"@pulumi/pulumi\";\n{widget}\n{declarations}"),
    )])
}

#[test]
fn a_checkout_reads_as_its_compiled_package() {
    let source = "fixtures/rules/default-changed/typescript/old.ts";
    let checkout = Tree::new().with("index.ts", std::fs::read(source).unwrap());
    let script = r#"
        let Widget = /** @class */ (() => {
            class Widget extends pulumi.CustomResource {
                constructor(name, args, opts) {
                    var _a;
                    inputs["port"] = (_a = (args ? args.port : undefined)) !== null && _a !== void 0 ? _a : 22;
                    super(Widget.__pulumiType, name, inputs, opts);
                }
            }
            Widget.__pulumiType = 'acme:index:Widget';
            return Widget;
        })();"#;
    let compiled = || {
        package(
            "export interface WidgetArgs { readonly label?: pulumi.Input<string>; port?: pulumi.Input<number | undefined>; }",
        )
    };
    assert_eq!(changes(&checkout, &compiled().with("index.js", script)), NOTHING);
    assert_eq!(
        changes(&checkout, &compiled().with("index.js", script.replace(":Widget", ":Gadget"))),
        ["token-changed Widget"]
    );
    // Without the script, tokens and defaults are not stated, which is no change.
    assert_eq!(changes(&checkout, &compiled()), NOTHING);
}

#[test]
fn the_lazy_index_exports_what_a_star_does() {
    let stars = "export * from \"./server\";\nexport * from \"./getImage\";\nexport * from \"../types/enums/compute\";";
    assert_eq!(changes(&acme().with("compute/index.d.ts", stars), &acme()), NOTHING);
}

#[test]
fn a_name_that_is_no_longer_exported_is_removed() {
    let new = acme().edited("compute/index.d.ts", "ServerArgs, ", "").edited(
        "compute/index.d.ts",
        "export * from",
        "//",
    );
    assert_eq!(changes(&acme(), &new), ["symbol-removed compute.ServerArgs", "symbol-removed compute.Size"]);
}

#[test]
fn inline_types_are_compared_by_their_members() {
    let inline =
        package("export interface WidgetArgs { ports?: pulumi.Input<{ inner: number; outer?: number }[]>; }");
    let named = |members: &str| {
        package(&format!(
            "export interface WidgetArgs {{ ports?: pulumi.Input<Port[]>; }}\ninterface Port {{ {members} }}\nexport {{}};"
        ))
    };
    assert_eq!(changes(&inline, &named("inner: number; outer?: number")), NOTHING);
    let report = diff(&inline, named("inner: number; outer: number"));
    assert_eq!(rows(&report), ["input-now-required WidgetArgs.ports.outer"]);
    assert_eq!(findings(&report)[0]["paths"][0], "Widget.ports[].outer");
}

#[test]
fn a_new_literal_is_compatible_on_both_sides_and_a_lost_one_breaks() {
    let with = |literals| {
        acme().edited(
            "compute/server.d.ts",
            "address: pulumi.Output<string>",
            &format!("address: pulumi.Output<{literals}>"),
        )
    };
    let (two, three) = (with(r#""a" | "b""#), with(r#""a" | "b" | "c""#));
    assert_eq!(changes(&two, &three), ["enum-value-added compute.Server.address"]);
    assert_eq!(changes(&three, &two), ["enum-value-removed compute.Server.address"]);
}

#[test]
fn the_wrapped_form_of_a_function_input_is_a_twin() {
    let with = |plain: &str, wrapped: &str| {
        let types = format!(
            "namespace compute {{\ninterface GetImageFilter {{ name: {plain} }}\ninterface GetImageFilterArgs {{ name: pulumi.Input<{wrapped}> }}"
        );
        acme().edited("types/input.d.ts", "namespace compute {", &types)
    };
    let old = with("string", "string");
    assert_eq!(
        changes(&old, &with("number", "number")),
        ["input-retyped types.input.compute.GetImageFilter.name"]
    );
    assert_eq!(
        changes(&old, &with("string", "number")),
        ["input-retyped types.input.compute.GetImageFilterArgs.name"]
    );
}

#[test]
fn a_function_that_took_nothing_may_now_require_something() {
    let function = |parameters: &str, rest: &str| {
        package(&format!(
            "export declare function getZone({parameters}opts?: pulumi.InvokeOptions): Promise<string>;\n{rest}"
        ))
    };
    let new = function("args: GetZoneArgs, ", "export interface GetZoneArgs { name: string }");
    assert!(changes(&function("", ""), &new).contains(&"required-input-added GetZoneArgs.name".to_owned()));
    assert_eq!(
        changes(&function("id: string, ", ""), &function("id: number, ", "")),
        ["input-retyped getZone.id"]
    );
}

#[test]
fn defaults_of_nested_types_and_config_come_from_the_scripts() {
    let script = |size| {
        format!(
            "(function (compute) {{ function serverDiskProvideDefaults(val) {{ return {{ ...val, sizeGb: (val.sizeGb) ?? {size} }}; }} }})(compute = {{}});"
        )
    };
    let new = acme().with("types/input.js", script(20)).edited("config/vars.js", "ACME_ENDPOINT", "ACME_URL");
    let expected =
        ["default-changed config.endpoint", "default-changed types.input.compute.ServerDisk.sizeGb"];
    assert_eq!(changes(&acme().with("types/input.js", script(10)), &new), expected);
}

#[test]
fn methods_have_inputs_and_results() {
    let with = |ty: &str| {
        let method = "resize(args: Server.ResizeArgs): pulumi.Output<Server.ResizeResult>;\n    constructor(";
        let types = format!(
            "export declare namespace Server {{ interface ResizeArgs {{ by: {ty} }} interface ResizeResult {{ size: {ty} }} }}\nexport interface ServerState"
        );
        acme().edited("compute/server.d.ts", "constructor(", method).edited(
            "compute/server.d.ts",
            "export interface ServerState",
            &types,
        )
    };
    let expected =
        ["input-widened compute.Server.ResizeArgs.by", "output-widened compute.Server.ResizeResult.size"];
    assert_eq!(changes(&with("number"), &with("number | string")), expected);
}

#[test]
fn hand_written_code_is_compared_as_far_as_it_can_be() {
    let mixin = |methods: &str| {
        let index = acme().read("compute/index.d.ts") + "import \"./mixins\";\n";
        acme().with("compute/index.d.ts", index).with(
            "compute/mixins.d.ts",
            format!("declare module \"./server\" {{ interface Server {{ {methods} }} }}\nexport {{}};"),
        )
    };
    let old = mixin("onBoot(name: string): void;");
    assert_eq!(changes(&old, &mixin("onBoot(label: string): void;")), NOTHING);
    assert_eq!(
        changes(&old, &mixin("onBoot(name: string): void; onBoot(): void;")),
        ["overload-added compute.Server.onBoot"]
    );
    assert_eq!(
        changes(&old, &mixin("onBoot(name: number): void;")),
        ["input-retyped compute.Server.onBoot.name"]
    );
    assert_eq!(changes(&old, &mixin("")), ["symbol-removed compute.Server.onBoot"]);
}

#[test]
fn an_interface_may_become_an_alias_of_an_equal_one() {
    let args = "export interface WidgetArgs { policy?: Policy }\n";
    let old = package(&format!("{args}export interface Policy {{ id: string }}"));
    let new =
        package(&format!("{args}export type Policy = Document;\nexport interface Document {{ id: string }}"));
    assert_eq!(changes(&old, &new), ["symbol-added Document"]);
}

/// A library whose index exports one further module.
fn library(module: &str, declarations: &str) -> Tree {
    Tree::of(&[
        ("index.d.ts", &format!("export * as inner from \"./{module}\";")),
        (&format!("{module}.d.ts"), declarations),
    ])
}

#[test]
fn an_ordinary_library_may_use_the_paths_of_generated_files() {
    let old = "export interface A { a: string; b: { c: 1 } }\nexport const d: string;\nexport function eProvideDefaults(): void;";
    let new = "export interface A { a: string; b: { c: 2 } }\nexport const d: number;";
    let found = |module| changes(&library(module, old), &library(module, new));
    let expected =
        ["input-retyped inner.A.b.c", "output-retyped inner.d", "symbol-removed inner.eProvideDefaults"];
    for module in ["shapes", "input", "output", "types/input", "types/output", "config/vars"] {
        assert_eq!(found(module), expected, "{module}");
    }
}

#[test]
fn an_unchanged_file_follows_its_package_when_that_stops_being_generated() {
    let ordinary = || library("config/vars", "export declare const host: string;");
    let generated = ordinary().with("job.d.ts", "export declare class Job extends pulumi.CustomResource {}");
    // `changes` also compares with `--parse-all`, which reuses nothing.
    assert_ne!(changes(&generated, &ordinary()), NOTHING);
    assert_ne!(changes(&ordinary(), &generated), NOTHING);
}

#[test]
fn a_lone_file_of_outputs_is_generated_only_if_it_is_all_plain_interfaces() {
    let found = |rest: &str| {
        let [old, new] = ["a: string", "a: string; b: string"].map(|members| {
            Tree::new().with("output.d.ts", format!("export interface A {{ {members} }}\n{rest}"))
        });
        rows(&diff(old.path("output.d.ts"), new.path("output.d.ts")))
    };
    assert_eq!(found(""), ["output-added A.b"]);
    assert_eq!(found("export function print(a: A): void;"), ["required-input-added A.b"]);
}

#[test]
fn a_script_has_behaviours_only_if_it_loads_pulumi() {
    let found = |top: &str| {
        let [old, new] = ["Widget", "Gadget"].map(|name| {
            let class = format!(
                "class Widget extends base.CustomResource {{\n}}\nWidget.__pulumiType = 'acme:index:{name}';"
            );
            package("export interface WidgetArgs {}").with("index.js", format!("{top}\n{class}\n"))
        });
        changes(&old, &new)
    };
    for top in ["const base = require('@pulumi/pulumi');", "import * as base from '@pulumi/pulumi';"] {
        assert_eq!(found(top), ["token-changed Widget"], "{top}");
    }
    for top in [
        "",
        "/*\nconst pulumi = require(\"@pulumi/pulumi\");\n*/",
        "const base = require('@pulumi/pulumiservice');",
    ] {
        assert_eq!(found(top), NOTHING, "{top}");
    }
}

#[test]
fn a_subclass_of_a_resource_has_its_token_without_any_import() {
    let script = "class Big extends Widget { constructor() { super('acme:index:Big'); } }";
    let sdk = package("export interface WidgetArgs {}\nexport declare class Big extends Widget {}")
        .with("index.js", script);
    assert!(finish(command().arg("snapshot").arg(&sdk)).success().contains("acme:index:Big"));
}

#[test]
fn a_module_keeps_each_of_its_many_names() {
    let package = |names: &[&str]| {
        let exports: String =
            names.iter().map(|name| format!("export * as {name} from './parts';\n")).collect();
        Tree::new().with("index.d.ts", exports).with("parts.d.ts", "export declare function fire(): void;")
    };
    let all = package(&["a", "b", "c", "d", "e", "f"]);
    assert_eq!(rows(&diff(package(&["b", "c", "d", "e", "f"]), &all)), NOTHING);
    assert_eq!(rows(&diff(&all, package(&["a", "b", "c", "d", "e"]))), ["symbol-removed f.fire"]);
}

#[test]
fn a_declaration_whose_shortest_name_is_taken_keeps_its_others() {
    let package = |exports: &str| {
        let manifest = format!(
            r#"{{"name": "kiln", "exports": {{".": "./index.d.ts", {exports} "./lib/parts": "./parts.d.ts"}}}}"#
        );
        Tree::new()
            .with("package.json", manifest)
            .with("index.d.ts", "export * as parts from './parts';")
            .with("parts.d.ts", "export declare function fire(): void;")
            .with("copy.d.ts", "export declare function fire(): void;")
    };
    assert_eq!(rows(&diff(package(""), package(r#""./parts": "./copy.d.ts","#))), NOTHING);
}

#[test]
fn a_new_member_breaks_only_the_programs_that_must_give_it() {
    let severity = |uses: [&str; 2]| {
        let package = |more, uses| {
            Tree::new().with("index.d.ts", format!("export interface U {{ id: 1; name: 2{more} }}\n{uses}"))
        };
        let report = diff(package("", uses[0]), package("; at: 3", uses[1]));
        assert_eq!(rows(&report), ["required-input-added U.at"], "{uses:?}");
        findings(&report)[0]["severity"].clone()
    };
    let deep = "export type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;";
    for part in [
        "export function f(u: Pick<U, 'name'>): U;",
        "export interface V extends U {} export function f(v: Partial<V>): V;",
        "export function f(u: Partial<Omit<U, 'id'>>): U;",
        &format!("{deep} export function f(u: Deep<U>): U;"),
        "export function f<K extends keyof U>(key: K, value: U[K]): void;",
        "export interface Store<T> { set<K extends keyof T>(key: K, value: T[K]): void } export function f(s: Store<U>): Store<U>;",
    ] {
        assert_eq!(severity([part; 2]), "risky", "{part}");
    }
    let without = |keys| format!("export function f(u: Omit<U, {keys}>): U;");
    assert_eq!(severity([&without("'id'"), &without("'id' | 'at'")]), "risky");
    let picked = |keys| format!("export function f(u: Pick<U, {keys}>): U;");
    assert_eq!(severity([&picked("'id'"), &picked("'id' | 'at'")]), "breaking");
    let inherited = "export interface V extends U {} export function f(v: Omit<V, 'id'>): V;";
    for whole in [
        inherited,
        "export function f(u: Partial<U[]>): U;",
        &without("'id'"),
        "export type Less<T> = Omit<T, 'id'>; export function f(u: Less<U>): U;",
    ] {
        assert_eq!(severity([whole; 2]), "breaking", "{whole}");
    }
}
