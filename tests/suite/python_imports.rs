//! What importing a Python package gives, beyond what its modules declare.

use crate::support::*;

const PROJECT: (&str, &str) = ("pyproject.toml", "[project]\nname = \"kiln\"\nversion = \"1.0.0\"\n");
const INIT: &str = "kiln/__init__.py";
const OVEN: (&str, &str) = ("kiln/oven.py", "def fire(heat): ...\n");
const PARTS: (&str, &str) = ("kiln/_parts.py", "class Shelf: ...\nclass Cone: ...\n");

/// The findings that are not compatible, when the first file gets this text.
fn alarms(files: &[(&str, &str)], new_text: &str) -> Vec<String> {
    let old = Tree::of(&[files, &[PROJECT]].concat());
    let new = Tree::of(&[&[(files[0].0, new_text)], &files[1..], &[PROJECT]].concat());
    let report = diff(&old, &new);
    let stored = Tree::new().with("api.json", run(&["snapshot", old.path("").to_str().unwrap()]).success());
    assert_eq!(diff(stored.path("api.json"), &new)["findings"], report["findings"]);
    let findings = report["findings"].as_array().unwrap().iter();
    let alarms =
        findings.filter(|finding| ["breaking", "risky"].contains(&finding["severity"].as_str().unwrap()));
    alarms
        .map(|finding| {
            format!("{}: {}", finding["severity"].as_str().unwrap(), finding["message"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn a_name_that_still_imports_is_not_lost() {
    let old = "def fire(): ...\ndef cool(): ...\ndef cached(): ...\n";
    let new = "from functools import cache as cached\n__all__ = ['fire']\ndef fire(): ...\ndef cool(): ...\n";
    assert_eq!(alarms(&[(INIT, old)], new), NOTHING);
    assert_eq!(
        alarms(&[(INIT, old)], &new.replace("cool()", "cool(rate)")),
        ["breaking: The parameter cool.rate was added, and is required."]
    );
}

#[test]
fn a_name_that_was_never_listed_is_risky_to_lose() {
    let old = "__all__ = ['fire']\n__version__ = '1'\nfrom . import oven\ndef fire(): ...\ndef cool(): ...\n";
    assert_eq!(
        alarms(&[(INIT, old), OVEN], "def fire(): ...\n"),
        [
            "risky: The constant __version__ was removed. It is only risky, as its module did not list it.",
            "risky: The function cool was removed. It is only risky, as its module did not list it.",
            "risky: The module oven is no longer imported by its package. It is only risky, as programs that import it by its \
             full name still get it.",
        ]
    );
}

#[test]
fn another_name_for_a_module_is_api() {
    let old = "import kiln.oven as stove\n__all__ = ['stove', 'size']\nsize = 1\n";
    assert_eq!(alarms(&[(INIT, old), OVEN], "size = 1\n"), ["breaking: The module stove was removed."]);
}

#[test]
fn a_lazy_table_is_followed_whichever_way_it_leads() {
    for table in [
        "{'Shelf': '._parts', 'Cone': '._parts'}",
        "{'_parts': ['Shelf', 'Cone']}",
        "{'Shelf': ('kiln._parts', 'Shelf')}",
    ] {
        let init = format!(
            "__all__ = ['Shelf']\n_LAZY = {table}\ndef __getattr__(name):\n    return _load(_LAZY, name)\n"
        );
        assert_eq!(
            alarms(
                &[PARTS, (INIT, &init)],
                "class Shelf:\n    def __init__(self, size): ...\nclass Cone: ...\n"
            ),
            ["breaking: The parameter Shelf.__init__.size was added, and is required."]
        );
    }
}

#[test]
fn a_name_that_leaves_the_lazy_table_is_lost_though_it_is_still_listed() {
    let init = |table: &str| {
        format!(
            "__all__ = ['Shelf', 'Cone']\n_LAZY = {{'Shelf': '._parts', {table}}}\ndef __getattr__(name):\n    return _load(_LAZY, name)\n"
        )
    };
    assert_eq!(
        alarms(&[(INIT, &init("'Cone': '._parts'")), PARTS], &init("")),
        ["breaking: The class Cone was removed."]
    );
}

#[test]
fn a_name_that_only_type_checkers_see_does_not_import() {
    let old = "from ._parts import Shelf, Cone\n__all__ = ['Shelf', 'Cone']\n";
    let new = "import typing\nif typing.TYPE_CHECKING:\n    from ._parts import Shelf, Cone\n__all__ = ['Shelf', 'Cone']\n";
    let served =
        |names: &str| format!("{new}def __getattr__(name):\n    if name in {names}: return _load(name)\n");
    assert_eq!(alarms(&[(INIT, old), PARTS], new).len(), 2);
    assert_eq!(alarms(&[(INIT, old), PARTS], &served("__all__")), NOTHING);
    assert_eq!(
        alarms(&[(INIT, old), PARTS], &served("('Shelf',)")),
        ["breaking: The class Cone is now exported only as a type."]
    );
}

#[test]
fn a_submodule_imports_though_only_type_checkers_see_its_package_bind_it() {
    let new = "import typing\nif typing.TYPE_CHECKING:\n    from . import oven as oven\n";
    assert_eq!(alarms(&[(INIT, "from . import oven as oven\n"), OVEN], new), NOTHING);
}

#[test]
fn a_call_may_install_a_table_of_aliases() {
    let old = "from ._parts import Shelf as Shelf\nsize = 1\n";
    let after = |call: &str| alarms(&[(INIT, old), PARTS], &format!("size = 1\n{call}\n"));
    assert_eq!(after("_serve({'Shelf': 'kiln._parts.Shelf'})"), NOTHING);
    assert_eq!(after("_serve(globals(), aliases={'Shelf': '._parts'})"), NOTHING);
    assert_eq!(after("_explain({'Shelf': 'It is gone.'})"), ["breaking: The class Shelf was removed."]);
}

#[test]
fn a_name_that_may_come_from_elsewhere_is_not_known_to_be_gone() {
    let old = "def fire(): ...\ndef cool(): ...\n";
    for (line, reason) in [
        ("from clay import *", "a dependency may still have it"),
        (
            "def __getattr__(name): return getattr(_other, name)",
            "a `__getattr__` or the like may still give it",
        ),
    ] {
        let expected = format!("risky: The function cool was removed. It is only risky, as {reason}.");
        assert!(alarms(&[(INIT, old)], &format!("def fire(): ...\n{line}\n")).contains(&expected), "{line}");
    }
    let standard = alarms(&[(INIT, old)], "from typing import *\ndef fire(): ...\n");
    assert_eq!(standard, ["breaking: The function cool was removed."]);
}

#[test]
fn a_getattr_that_type_checkers_do_not_see_gives_them_no_member() {
    let class = |test: &str, rest: &str| {
        format!("class Pot:\n    if {test}:\n        def __getattr__(self, name): ...\n{rest}")
    };
    let lost = |test| alarms(&[(INIT, &class(test, "    size: int\n"))], &class(test, ""));
    assert_eq!(lost("not TYPE_CHECKING"), ["breaking: The property Pot.size was removed."]);
    assert!(lost("LAZY")[0].starts_with("risky"));
}

#[test]
fn a_stub_does_not_hide_what_the_code_has_lost() {
    let code = "class Base:\n    def load(self): ...\nclass Kiln(Base):\n    def fire(self): ...\n    def load(self): ...\ndef cool(): ...\n";
    let left = "class Base:\n    def load(self): ...\nclass Kiln(Base): ...\n";
    assert_eq!(
        alarms(&[(INIT, code), ("kiln/__init__.pyi", code)], left),
        [
            "breaking: The method Kiln.fire was removed.",
            "breaking: The function cool is now exported only as a type."
        ]
    );
}

/// A descriptor of the message `Pot`, with one field of this name, number and wire type.
fn descriptor(field: &str, number: u8, kind: u8) -> String {
    let nested = |tag: u8, bytes: &[u8]| [&[tag, bytes.len() as u8], bytes].concat();
    let field = [nested(0x0a, field.as_bytes()), vec![0x18, number, 0x20, 1, 0x28, kind]].concat();
    let file = nested(0x22, &[nested(0x0a, b"Pot"), nested(0x12, &field)].concat());
    file.iter().map(|byte| format!("\\x{byte:02x}")).collect()
}

#[test]
fn protobuf_messages_are_read_from_their_descriptor_in_every_style() {
    const INT32: u8 = 5;
    const INT64: u8 = 3;
    const STRING: u8 = 9;
    const UINT32: u8 = 13;
    const SINT32: u8 = 17;
    let built = |bytes: String| format!("DESCRIPTOR = _pool.Default().AddSerializedFile(b'{bytes}')\n");
    let grams = || descriptor("grams", 1, INT32);
    let oldest = format!(
        "DESCRIPTOR = _d.FileDescriptor(serialized_pb=_b('{}'))\nPot = _r.Made('Pot', (), {{}})\n",
        grams()
    );
    let old = [("kiln/pot_pb2.py", oldest.as_str()), (INIT, "")];
    assert_eq!(alarms(&old, &built(grams())), NOTHING);
    assert_eq!(alarms(&old, &built(descriptor("grams", 1, INT64))), NOTHING);
    for (new, told) in [
        (descriptor("kilos", 1, INT32), "was renamed to kilos"),
        (descriptor("grams", 2, INT32), "changed its wire name from 1 to 2"),
        (descriptor("grams", 1, SINT32), "changed its wire name from 1 to 1 (zigzag)"),
        (descriptor("grams", 1, UINT32), "changed its type from int32 to uint32"),
        (descriptor("grams", 1, STRING), "changed its type from int to str"),
    ] {
        assert_eq!(alarms(&old, &built(new)), [format!("breaking: The property pot_pb2.Pot.grams {told}.")]);
    }
}

#[test]
fn people_get_the_types_of_their_language_and_json_the_common_ones() {
    let old = Tree::of(&[(INIT, "def f(a: list[int] | None, b: tuple[str, ...]): ...")]);
    let new = Tree::of(&[(
        INIT,
        "from typing import Literal\ndef f(a: dict[str, bool], b: Literal[True, 'x']): ...",
    )]);
    let report = diff(&old, &new);
    let field = |at: usize, name: &str| report["findings"][at][name].as_str().unwrap().to_owned();
    assert_eq!(
        field(0, "message"),
        "The parameter f.a changed its type from list[int] | None to dict[str, bool]."
    );
    assert_eq!(
        field(1, "message"),
        "The parameter f.b changed its type from tuple[str, ...] to Literal[\"x\", True]."
    );
    assert_eq!([field(0, "old"), field(0, "new")], ["null | list<integer>", "map<boolean>"]);
}

#[test]
fn many_compatible_changes_are_summed_up_in_a_terminal() {
    let functions: String = (0..60).map(|number| format!("def f{number}(): ...\n")).collect();
    let old = Tree::of(&[PROJECT, (INIT, ""), OVEN]);
    let new = Tree::of(&[PROJECT, (INIT, ""), (OVEN.0, &functions)]);
    let table = run_diff(&old, &new, &[]).success();
    assert!(
        table.contains("oven.fire") && table.contains("oven: 60 added") && table.contains("--all"),
        "{table}"
    );
    assert!(!table.contains("f59") && run_diff(&old, &new, &["--all"]).success().contains("oven.f59"));
}

#[test]
fn an_import_that_a_package_now_makes_only_for_checkers_is_lost() {
    let package = |init: &str| {
        Tree::of(&[
            ("kiln/__init__.py", init),
            ("kiln/_clay.py", "class Clay: ..."),
            ("kiln/oven.py", "heat = 1"),
        ])
    };
    let guarded =
        package("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from ._clay import Clay\n");
    let report = diff(package("from ._clay import Clay"), &guarded);
    assert!(
        matches!(findings(&report), [lost] if lost["symbol"] == "Clay" && lost["severity"] == "breaking"),
        "{report}"
    );
    assert_eq!(changes(&guarded, &package("")), [""; 0]);
}

#[test]
fn tests_and_files_that_no_import_can_name_are_no_api() {
    let package = || Tree::new().with("kiln/__init__.py", "def fire(): ...");
    assert_eq!(
        rows(&diff(
            package()
                .with("kiln/steps/0001_first.py", "def run(): ...")
                .with("kiln/test/test_fire.py", "def test(): ..."),
            package()
        )),
        NOTHING
    );
}

#[test]
fn a_module_that_only_serves_names_is_still_there() {
    let package =
        |text: &str| Tree::new().with("kiln/__init__.py", "def fire(): ...").with("kiln/old.py", text);
    let report = diff(
        package("def cool(): ..."),
        package("import cooling\ndef __getattr__(name): return getattr(cooling, name)"),
    );
    assert_eq!(rows(&report), ["symbol-removed old.cool"]);
    assert_eq!(report["summary"]["breaking"], 0);
}

#[test]
fn a_function_that_only_a_stub_had_is_no_loss() {
    let package =
        |stub: &str| Tree::new().with("kiln/__init__.py", "def fire(): ...").with("kiln/__init__.pyi", stub);
    assert_eq!(rows(&diff(package("def fire(): ...\ndef cool(): ..."), package("def fire(): ..."))), NOTHING);
}

#[test]
fn a_star_import_replaces_what_was_imported_before_it() {
    let patch =
        ("kiln/_patch.py", "from . import _parts\nclass Shelf(_parts.Shelf):\n  def tilt(self): ...\n");
    let files = [(INIT, "from ._patch import Shelf\n"), patch, PARTS];
    assert_eq!(alarms(&files, "from ._parts import Shelf\nfrom ._patch import *\n"), NOTHING);
    assert_eq!(
        alarms(&files, "from ._patch import *\nfrom ._parts import Shelf\n"),
        ["breaking: The method Shelf.tilt was removed."]
    );
}

#[test]
fn a_star_import_also_brings_what_its_module_imported() {
    let old = (INIT, "from ._parts import Shelf\n");
    let user = |listing| format!("from ._parts import Shelf\ndef load(): ...\n{listing}");
    let new = "from ._load import *\n__all__ = ['load']\n";
    assert_eq!(alarms(&[old, ("kiln/_load.py", &user("")), PARTS], new), NOTHING);
    assert_eq!(
        alarms(&[old, ("kiln/_load.py", &user("__all__ = ['load']\n")), PARTS], new),
        ["breaking: The class Shelf was removed."]
    );
}

#[test]
fn a_type_follows_the_module_that_its_package_offers() {
    let offer = |version| {
        format!("from .{version} import parts\n__all__ = ['parts', 'pick']\ndef pick() -> parts.Shelf: ...\n")
    };
    let old = offer("v1");
    let copies = [("kiln/v1/parts.py", PARTS.1), ("kiln/v2/parts.py", PARTS.1)];
    assert_eq!(alarms(&[&[(INIT, &*old)], &copies[..]].concat(), &offer("v2")), NOTHING);
}

#[test]
fn a_name_that_only_getattr_gave_is_risky_to_lose() {
    let old = "class Kiln: ...\ndef __getattr__(name):\n  if name == 'Oven': return Kiln\n  warn('Later')\n";
    assert_eq!(
        alarms(&[(INIT, old)], "class Kiln: ...\n"),
        ["risky: The constant Oven was removed. It is only risky, as its module did not list it."]
    );
    assert_eq!(alarms(&[(INIT, old)], "class Kiln: ...\nOven = Kiln\n"), NOTHING);
}

#[test]
fn a_lazy_name_is_lost_with_what_it_leads_to() {
    let lazy = "__all__ = ['Shelf', 'Cone']\n_LAZY = {'Shelf': '._parts', 'Cone': '._parts'}\n\
        def __getattr__(name):\n  return getattr(import_module(_LAZY[name], __name__), name)\n";
    assert_eq!(
        alarms(&[PARTS, (INIT, lazy)], "class Shelf: ...\n"),
        ["breaking: The class Cone was removed."]
    );
}

#[test]
fn a_module_that_replaces_itself_may_give_any_name() {
    let shim = "import sys\nfrom . import _parts\nsys.modules[__name__] = _parts\n";
    let found = alarms(&[OVEN, (INIT, "size = 1\n"), PARTS], shim);
    assert!(matches!(&found[..], [only] if only.starts_with("risky: The function oven.fire")), "{found:?}");
}

#[test]
fn a_submodule_does_not_stand_in_for_the_function_of_its_name() {
    let files = [(INIT, "from .fire import fire\n"), ("kiln/fire.py", OVEN.1)];
    assert_eq!(alarms(&files, "from . import fire\n"), ["breaking: The function fire was removed."]);
}

#[test]
fn a_name_is_lost_where_the_module_that_gave_it_keeps_it_for_checkers() {
    let files = [
        ("kiln/_load.py", "from ._parts import Shelf\ndef load(): ...\n"),
        (INIT, "from ._load import Shelf\n"),
        PARTS,
    ];
    let new = "from typing import TYPE_CHECKING as _SEEN\nif _SEEN:\n  from ._parts import Shelf\ndef load(): ...\n";
    assert_eq!(alarms(&files, new), ["breaking: The class Shelf is now exported only as a type."]);
}

#[test]
fn both_versions_are_named_after_one_package() {
    let project = ("pyproject.toml", "[project]\nname = \"kiln-cloud\"\nversion = \"1.0.0\"\n");
    let breaks = |old: &[(&str, &str)], new: &[(&str, &str)]| {
        let [old, new] = [old, new].map(|files| Tree::of(&[files, &[project]].concat()));
        let stored =
            Tree::new().with("api.json", run(&["snapshot", new.path("").to_str().unwrap()]).success());
        [diff(&old, &new), diff(&old, stored.path("api.json"))]
            .map(|report| report["summary"]["breaking"].clone())
    };
    let (top, inner) = ((INIT, OVEN.1), ("kiln/cloud/__init__.py", PARTS.1));
    assert_eq!(breaks(&[top], &[top, inner])[0], 0);
    let (first, second) = (("kiln/a/__init__.py", OVEN.1), ("kiln/b/__init__.py", OVEN.1));
    assert_eq!(breaks(&[first, second], &[first, second, ("kiln/b/more.py", OVEN.1)]), [0, 0]);
    assert_eq!(breaks(&[(INIT, "__path__ = extend_path(__path__, __name__)\n"), inner], &[inner]), [0, 0]);
}

#[test]
fn a_name_is_lost_on_the_systems_and_versions_that_no_longer_bind_it() {
    let under = |test: &str| {
        alarms(
            &[(INIT, "import os, sys\ndef fire(): ...\n")],
            &format!("import os, sys\nif {test}:\n  def fire(): ...\n"),
        )
    };
    assert_eq!(under("os.name != 'nt'"), ["breaking: The function fire is no longer defined on Windows."]);
    assert_eq!(
        under("not sys.platform.startswith('darwin')"),
        ["breaking: The function fire is no longer defined on macOS."]
    );
    assert_eq!(
        under("sys.version_info[:2] >= (3, 12)"),
        ["breaking: The function fire is no longer defined on Python 3.10."]
    );
    assert_eq!(
        under("sys.version_info < (3, 13)"),
        [
            "risky: The function fire is no longer defined on Python 3.13. It is only risky, as the old version may not have run there."
        ]
    );
    for holds in
        ["sys.version_info >= (3, 8)", "os.environ.get('KILN')", "os.name == 'nt':\n  def fire(): ...\nelse"]
    {
        assert_eq!(under(holds), NOTHING, "{holds}");
    }
}

#[test]
fn a_name_for_a_python_that_is_too_old_is_not_missed() {
    let old = "import sys\nsize = 1\nif sys.version_info < (3, 8):\n  def fire(): ...\n";
    assert_eq!(alarms(&[(INIT, old)], "size = 1\n"), NOTHING);
    assert_eq!(alarms(&[("kiln/oven.py", old), (INIT, "from .oven import *\n")], "size = 1\n"), NOTHING);
}

#[test]
fn a_name_that_only_checkers_saw_is_risky_to_lose() {
    let old = "from typing import TYPE_CHECKING\nsize = 1\nif TYPE_CHECKING:\n  Heat = int | float\n";
    assert_eq!(
        alarms(&[(INIT, old)], "size = 1\n"),
        ["risky: The type alias Heat was removed. It is only risky, as only type checkers saw it."]
    );
}

#[test]
fn a_class_that_moves_and_is_imported_back_only_for_checkers_is_lost() {
    let new =
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from ._parts import Shelf\ndef fire(): ...\n";
    let found = alarms(&[("kiln/oven.py", "class Shelf: ...\ndef fire(): ...\n"), (INIT, ""), PARTS], new);
    assert_eq!(found, ["breaking: The class oven.Shelf is now exported only as a type."]);
}

#[test]
fn a_name_that_only_one_of_a_stub_and_its_code_loses_is_risky() {
    let (both, one) = ("def fire(): ...\ndef cool(): ...\n", "def fire(): ...\n");
    assert_eq!(
        alarms(&[("kiln/__init__.pyi", both), (INIT, both)], one),
        [
            "risky: The function cool was removed. It is only risky, as the code still has it, and only the stub does not."
        ]
    );
    assert_eq!(
        alarms(&[(INIT, both), ("kiln/__init__.pyi", one)], one),
        ["risky: The constant cool was removed. It is only risky, as its module did not list it."]
    );
}

#[test]
fn a_stub_may_begin_to_state_the_arguments_that_its_code_always_needed() {
    let code = "class Shelf:\n  def __init__(self, size): ...\n";
    let files = [("kiln/__init__.pyi", "class Shelf: ...\n"), (INIT, code)];
    assert_eq!(alarms(&files, &code.replace("size", "size: int")), NOTHING);
}

#[test]
fn a_star_import_passes_on_what_its_module_imports() {
    let files = [
        ("kiln/_load.py", "from ._parts import *\ndef load(): ...\n"),
        ("kiln/oven.py", "from ._load import *\ndef fire(): ...\n"),
        (INIT, ""),
        PARTS,
    ];
    assert_eq!(alarms(&files, "from ._parts import Shelf, Cone\ndef load(): ...\n"), NOTHING);
}

#[test]
fn a_class_that_is_left_to_another_package_and_to_checkers_is_lost() {
    let new =
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from other import Shelf\ndef fire(): ...\n";
    let found = alarms(&[("kiln/oven.py", "class Shelf: ...\ndef fire(): ...\n"), (INIT, "")], new);
    assert_eq!(found, ["breaking: The class oven.Shelf was removed."]);
}

#[test]
fn a_module_may_take_the_place_of_a_value_that_stood_in_for_it() {
    assert_eq!(alarms(&[(INIT, "oven = _later('kiln.oven')\n"), OVEN], "from . import oven\n"), NOTHING);
}

#[test]
fn what_a_getattr_imports_is_compared() {
    let lazy = "def __getattr__(name):\n  if name == 'fire':\n    from ._oven import (\n      fire,\n    )\n    return fire\n";
    assert_eq!(
        alarms(&[("kiln/_oven.py", OVEN.1), (INIT, lazy)], "def fire(): ...\n"),
        ["breaking: The parameter fire.heat was removed."]
    );
}

#[test]
fn a_lazy_name_is_lost_if_its_table_names_no_module() {
    let lazy = "__all__ = ['Shelf', 'Cone']\n_LAZY = {'Shelf': '._parts', 'Cone': '._parts'}\n\
        def __getattr__(name):\n  return getattr(import_module(_LAZY[name], __name__), name)\n";
    let new = lazy.replace("'Cone': '._parts'", "'Cone': '._cones'");
    assert_eq!(alarms(&[(INIT, lazy), PARTS], &new), ["breaking: The class Cone was removed."]);
}

#[test]
fn a_flag_may_stand_for_a_test_of_the_system_or_version() {
    let both = "if _IS_WINDOWS:\n  def fire(heat): ...\nelse:\n  def fire(heat): ...\n";
    let new = both.replace("else:\n  def fire(heat)", "else:\n  def fire()");
    assert_eq!(alarms(&[(INIT, both)], &new), ["breaking: The parameter fire.heat was removed."]);
    let under = |flag: &str| alarms(&[(INIT, OVEN.1)], &format!("if {flag}:\n  {}", OVEN.1));
    assert_eq!(under("compat.PY312"), ["breaking: The function fire is no longer defined on Python 3.10."]);
    assert_eq!(under("PY38"), NOTHING);
}

#[test]
fn a_method_is_lost_where_its_class_no_longer_defines_it() {
    let under = |test: &str| {
        let new = format!("class Shelf:\n  if {test}:\n    def load(self): ...\n");
        alarms(&[(INIT, "class Shelf:\n  def load(self): ...\n")], &new)
    };
    assert_eq!(
        under("sys.platform == 'win32'"),
        ["breaking: The method Shelf.load is no longer defined on every system and version of Python."]
    );
    assert_eq!(under("os.name == 'nt':\n    def load(self): ...\n  else"), NOTHING);
}

#[test]
fn an_operator_that_python_can_do_without_is_risky_to_lose() {
    let old = "class Cone:\n  def __add__(self, other): ...\n  def __iadd__(self, other): ...\n";
    let severities = |gone: &str| {
        let found = alarms(&[(INIT, old)], &old.replace(gone, "_unused"));
        found.iter().map(|alarm| alarm.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!([severities("__iadd__"), severities("__add__")], [["risky"], ["breaking"]]);
}

#[test]
fn a_module_that_is_put_in_the_place_of_another_may_give_its_names() {
    let stove = ("kiln/stove.py", OVEN.1);
    let old = Tree::of(&[PROJECT, (INIT, ""), OVEN, stove]);
    for alias in [
        (INIT, "import sys\nfrom . import stove\nsys.modules[__name__ + '.oven'] = stove\n"),
        ("kiln/oven.py", "import sys\nfrom . import stove\nsys.modules[__name__] = stove\n"),
    ] {
        let report = diff(&old, Tree::of(&[PROJECT, (INIT, ""), stove, alias]));
        assert_eq!([&report["summary"]["breaking"], &report["summary"]["risky"]], [0, 1], "{alias:?}");
    }
}

#[test]
fn values_are_spelled_as_python_spells_them() {
    let old = "import enum\nclass Cone(enum.Enum):\n  LOW = (1, True)\ndef fire(slow=True): ...\n";
    assert_eq!(
        alarms(&[(INIT, old)], &old.replace("True", "False")),
        [
            "breaking: The enum value Cone.LOW changed its value from (1, True) to (1, False).",
            "risky: The parameter fire.slow changed its default from True to False."
        ]
    );
}

#[test]
fn a_name_that_is_deleted_under_a_test_may_still_be_there() {
    let under = |header: &str| alarms(&[(INIT, OVEN.1)], &format!("size = 1\n{}{header}del fire\n", OVEN.1));
    assert_eq!(under("if is_fast():\n  "), NOTHING);
    assert_eq!(under(""), ["breaking: The function fire was removed."]);
}

#[test]
fn what_a_star_import_brought_into_a_package_in_passing_is_risky_to_lose() {
    let oven = ("kiln/oven.py", "import os\nfrom ._parts import Shelf\ndef fire(): ...\n");
    assert_eq!(
        alarms(&[(INIT, "from .oven import *\n"), oven, PARTS], "from .oven import fire\n"),
        ["risky: The class Shelf was removed. It is only risky, as its module did not list it."]
    );
}

#[test]
fn a_compiled_name_with_a_fallback_comes_through_a_star_import() {
    let files = [
        ("kiln/_choice.py", "from ._plain import fire\n"),
        (INIT, "from ._choice import *\nsize = 1\n"),
        ("kiln/_plain.py", OVEN.1),
    ];
    let new =
        "__all__ = ['fire']\nif FAST:\n  from kiln._native import fire\nelse:\n  from ._plain import fire\n";
    assert_eq!(alarms(&files, new), NOTHING);
}

#[test]
fn a_loss_is_told_under_a_name_that_no_longer_imports() {
    let tree = |init, oven| Tree::of(&[PROJECT, (INIT, init), ("kiln/oven.py", oven)]);
    let report =
        diff(tree("from .oven import fire\n", OVEN.1), tree("from other import fire\n", "size = 1\n"));
    let lost = findings(&report).iter().filter(|found| found["rule"] == "symbol-removed");
    assert_eq!(lost.map(|found| found["symbol"].as_str().unwrap()).collect::<Vec<_>>(), ["oven.fire"]);
}
