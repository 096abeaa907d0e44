//! A rename needs evidence, and people get one entry for one cause.

use serde_json::Value;

use crate::support::*;

const SERVER: &str = "pulumi_acme/compute/server.py";

fn old() -> Tree {
    Tree::copy_of(PYTHON[0])
}

fn renames(report: &Value) -> Vec<String> {
    let renamed = findings(report).iter().filter(|finding| finding["change"] == "renamed");
    renamed
        .map(|f| {
            format!(
                "{} {} {}",
                name_of(f),
                f["renamed_to"].as_str().unwrap(),
                f["evidence"].as_str().unwrap()
            )
        })
        .collect()
}

fn causes(report: &Value) -> u64 {
    ["breaking", "risky", "compatible"]
        .iter()
        .map(|key| report["summary"]["causes"][key].as_u64().unwrap())
        .sum()
}

fn with_server_called(name: &str) -> Tree {
    ["Server(", "Server,", "'Server'", "ServerArgs"]
        .iter()
        .fold(old(), |tree, text| tree.edited(SERVER, text, &text.replace("Server", name)))
}

#[test]
fn a_resource_is_followed_by_token_alias_spelling_or_shape() {
    let token = "'acme:compute/server:Server'";
    let aliased = "ResourceOptions(aliases=[pulumi.Alias(type_='acme:compute/server:Server')], replace_on";
    let cases = [
        (with_server_called("Machine"), "Machine token", false),
        (
            with_server_called("Machine").edited(SERVER, token, "'a:b:M'").edited(
                SERVER,
                "ResourceOptions(replace_on",
                aliased,
            ),
            "Machine alias",
            false,
        ),
        (with_server_called("SERVER").edited(SERVER, token, "'a:b:M'"), "SERVER letter-case", true),
        (with_server_called("Servers").edited(SERVER, token, "'a:b:M'"), "Servers plural", true),
        (with_server_called("Machine").edited(SERVER, token, "'a:b:M'"), "Machine shape", true),
    ];
    for (new, expected, is_replaced) in cases {
        let report = diff(old(), &new);
        assert_eq!(renames(&report)[0], format!("compute.Server compute.{expected}"));
        assert_eq!(
            rows(&report).contains(&"token-changed compute.Server".to_owned()),
            is_replaced,
            "{expected}"
        );
        assert_eq!(causes(&report), 1, "{expected}");
        assert_eq!(run_diff(old(), &new, &[]).success().contains("no alias"), is_replaced);
    }
}

#[test]
fn two_candidates_are_no_evidence() {
    let new = with_server_called("Machine").edited(SERVER, "server:Server", "machine:Machine");
    let copy = new.read(SERVER).replace("Machine", "Host");
    let new = new.with("pulumi_acme/compute/host.py", copy).edited(
        "pulumi_acme/compute/__init__.py",
        "from .server",
        "from .host import *\nfrom .server",
    );
    let report = diff(old(), new);
    assert_eq!(renames(&report), NOTHING);
    assert!(rows(&report).contains(&"symbol-removed compute.Server".to_owned()));
}

#[test]
fn a_member_is_followed_by_its_wire_name() {
    let report = diff(old(), old().edited_everywhere("size_gb", "gigabytes"));
    let expected = [
        "compute.ServerDiskArgs.size_gb gigabytes wire-name",
        "compute.outputs.ServerDisk.size_gb gigabytes wire-name",
    ];
    assert_eq!(
        (renames(&report), rows(&report).len(), causes(&report)),
        (expected.map(String::from).to_vec(), 2, 1)
    );
}

#[test]
fn a_plain_member_needs_its_docs_to_match() {
    let renamed = || old().edited_everywhere("cidr", "network");
    assert_eq!(renames(&diff(old(), renamed()))[0], "compute.ServerFirewallRuleArgs.cidr network shape");
    let report = diff(old(), renamed().edited_everywhere("The range of addresses.", "A network's name."));
    assert_eq!(renames(&report), NOTHING);
    assert!(
        rows(&report).contains(&"required-input-added compute.ServerFirewallRuleArgs.network".to_owned())
    );
}

#[test]
fn a_type_in_the_same_place_with_the_same_members_is_renamed_and_its_users_are_not_retyped() {
    let report = diff(old(), old().edited_everywhere("ServerDisk", "Volume"));
    assert_eq!(
        rows(&report),
        ["symbol-renamed compute.ServerDiskArgs", "symbol-renamed compute.outputs.ServerDisk"]
    );
    assert_eq!(causes(&report), 1);
}

#[test]
fn an_args_class_is_followed_when_a_nested_type_takes_its_name() {
    let new = old().edited(SERVER, "ServerArgs", "ServerInitArgs").edited(
        "pulumi_acme/compute/_inputs.py",
        "__all__ = [",
        "@pulumi.input_type\nclass ServerArgs:\n    def __init__(__self__): ...\n__all__ = ['ServerArgs',",
    );
    assert_eq!(
        rows(&diff(old(), new)),
        ["symbol-added compute.ServerArgs", "symbol-renamed compute.ServerArgs"]
    );
}

#[test]
fn a_moved_or_removed_module_is_one_entry() {
    let moved = old().with_copy("pulumi_acme/machines/", format!("{}/pulumi_acme/compute", PYTHON[0]));
    let moved = diff(old(), moved.edited("pulumi_acme/__init__.py", "compute", "machines"));
    assert!(renames(&moved).contains(&"compute machines token".to_owned()));
    let removed = diff(old(), old().edited("pulumi_acme/__init__.py", "compute =", "#"));
    assert!(rows(&removed).contains(&"symbol-removed compute.outputs.ServerDisk".to_owned()));
    assert_eq!((causes(&moved), causes(&removed)), (1, 1));
}
