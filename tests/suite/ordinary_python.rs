//! Python that no Pulumi generator wrote.

use crate::support::*;

const IMPORTS: &str = "import abc, enum, typing as t, attrs, pydantic\nfrom collections.abc import Callable, Iterable, Sequence\n\
    from dataclasses import dataclass, field\nfrom typing_extensions import Annotated, Generic, Literal, NamedTuple, NotRequired, \
    Optional, Protocol, Required, Self, TypedDict, TypeVar, Unpack, deprecated, overload\nfrom other import Thing, Gadget";

#[track_caller]
fn check(cases: &[(&str, &str, &[&str])]) {
    assert_rows("lib/__init__.py", IMPORTS, cases);
}

#[test]
fn how_it_is_declared_is_no_change() {
    check(&[
        (
            "def f(a: Optional[t.List[int]]) -> t.Tuple[int, ...]: ...",
            "def f(a: 'list[int] | None') -> tuple[int, ...]: ...",
            &[],
        ),
        ("def f(a: int = None): ...", "def f(a: Annotated[Optional[int], 'x'] = None): ...", &[]),
        ("_Id = t.Union[int, str]\ndef f(a: _Id): ...", "def f(a: str | int): ...", &[]),
        ("_A = list[int]\ndef f(a: _A): ...", "type _B[T] = list[T]\ndef f(a: _B[int]): ...", &[]),
        ("class A:\n def m(self) -> 'A': ...", "class _B:\n def m(self) -> Self: ...\nclass A(_B): ...", &[]),
        ("class A:\n x: int", "class A:\n def __init__(self):\n  if True:\n   self.x = 1", &[]),
        ("T = TypeVar('T')\ndef f(a: T) -> T: ...", "def f[U](a: U) -> U: ...", &[]),
        (
            "T = TypeVar('T')\nclass A(Generic[T]):\n def m(self) -> T: ...",
            "class A[V]:\n def m(self) -> V: ...",
            &[],
        ),
        ("def f(a, b=1): ...", "def f(a: int, b: int = 1) -> str: ...", &[]),
        (
            "class A:\n def __getitem__(self, key): ...\n def __repr__(self): ...",
            "class A:\n def __getitem__(self, k): ...",
            &[],
        ),
        ("class _O(TypedDict):\n a: int\ndef f(**kw: Unpack[_O]): ...", "def f(*, a: int): ...", &[]),
        (
            "class D(TypedDict, total=False):\n a: Required[int]\n b: int",
            "D = TypedDict('D', {'a': int, 'b': NotRequired[int]})",
            &[],
        ),
        (
            "def f(a: int | str): ...",
            "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): ...",
            &["overload-added f"],
        ),
        ("class A:\n def m(self): ...", "class B:\n def m(self): ...\nA = B", &[]),
    ]);
}

#[test]
fn parameters() {
    check(&[
        ("def f(a, b=1): ...", "def f(a): ...", &["input-removed f.b"]),
        ("def f(a): ...", "def f(a, b, c=1): ...", &["input-added f.c", "required-input-added f.b"]),
        ("def f(a=1): ...", "def f(a): ...", &["input-now-required f.a"]),
        ("def f(a=1): ...", "def f(a=2): ...", &["default-changed f.a"]),
        ("def f(a): ...", "def f(b): ...", &["input-renamed f.a"]),
        ("def f[R](a, b: R) -> R: ...", "def f[T, R](a: T, b: R) -> R: ...", &[]),
        (
            "def f(a: typing.AnyStr | None): ...",
            "@typing.overload\ndef f(a: str): ...\n@typing.overload\ndef f(a: None): ...\ndef f(a): ...",
            &["overload-added f", "type-unknown f"],
        ),
        ("def f(wait=1): ...", "def f(wait_seconds=1): ...", &["input-renamed f.wait"]),
        (
            "def f(loud=True): ...",
            "def f(strict=True): ...",
            &["input-added f.strict", "input-removed f.loud"],
        ),
        ("def f(a, /): ...", "def f(b, /): ...", &[]),
        ("def f(a): ...", "def f(a, /): ...", &["parameter-passing-narrowed f.a"]),
        ("def f(a, b): ...", "def f(b, a): ...", &["parameters-shifted f"]),
        ("def f(a, **k): ...", "def f(a, b, **k): ...", &["required-input-added f.b"]),
        (
            "def f(*args, **k): ...",
            "def f(a): ...",
            &["input-added f.a", "parameter-absorbed f.**k", "parameter-absorbed f.*args"],
        ),
        ("def f(a: bool): ...", "def f(a: int): ...", &["input-widened f.a"]),
        ("def f(*args): ...", "def f(): ...", &["input-removed f.*args"]),
        ("def f(a: Sequence[int]): ...", "def f(a: list[int]): ...", &["input-narrowed f.a"]),
        ("def f(a: list[int]): ...", "def f(a: Iterable[float]): ...", &["input-widened f.a"]),
        ("def f(a: Literal['x', 'y']): ...", "def f(a: Literal['x']): ...", &["enum-value-removed f.a"]),
        ("_Id = int | str\ndef f(a: _Id): ...", "_Id = int\ndef f(a: _Id): ...", &["input-narrowed f.a"]),
        ("def f(a: Thing): ...", "def f(a: Gadget): ...", &["type-unknown f.a"]),
        ("class A:\n def __init__(self, a): ...", "class A: ...", &["input-removed A.__init__.a"]),
        (
            "class _O(TypedDict):\n a: int\ndef f(**k: Unpack[_O]): ...",
            "class _O(TypedDict):\n b: int\ndef f(**k: Unpack[_O]): ...",
            &["input-removed f.a", "required-input-added f.b"],
        ),
    ]);
}

#[test]
fn results_and_members() {
    check(&[
        ("def f() -> int: ...", "def f() -> Optional[int]: ...", &["output-widened f"]),
        ("def f() -> Thing: ...", "def f() -> Thing | None: ...", &["output-widened f"]),
        ("def f(): ...", "async def f(): ...", &["output-retyped f"]),
        ("async def f() -> int: ...", "def f(): ...", &["output-retyped f"]),
        ("class A(Exception): ...", "class A(KeyError): ...", &[]),
        ("class A(KeyError): ...", "class A(Exception): ...", &["base-removed A"]),
        ("def f() -> None: ...", "def f() -> int: ...", &["output-narrowed f"]),
        ("class A:\n def m(self) -> int: ...", "class A:\n def m(self) -> str: ...", &["output-retyped A.m"]),
        (
            "class A:\n def m(self) -> int: ...",
            "class A:\n @property\n def m(self) -> int: ...",
            &["output-retyped A.m"],
        ),
        (
            "class A:\n def __init__(self):\n  self.x = 1",
            "class A:\n def __init__(self):\n  self._x = 1",
            &["output-removed A.x"],
        ),
        (
            "class _B:\n def m(self): ...\nclass A(_B): ...",
            "class _B: ...\nclass A(_B): ...",
            &["output-removed A.m"],
        ),
        (
            "class B:\n def m(self): ...\nclass A(B): ...",
            "class B: ...\nclass A(B):\n x = 1",
            &["output-added A.x", "output-removed B.m"],
        ),
        (
            "class _R:\n x: int\ndef f() -> _R: ...",
            "class _R: ...\ndef f() -> _R: ...",
            &["output-removed __init__._R.x"],
        ),
        (
            "class A(abc.ABC): ...",
            "class A(abc.ABC):\n @abc.abstractmethod\n def m(self): ...",
            &["required-input-added A.m"],
        ),
        (
            "class B: ...\nclass A(B): ...\ndef f() -> B: ...",
            "class B: ...\nclass A(B): ...\ndef f() -> A: ...",
            &["output-narrowed f"],
        ),
        ("class E(enum.Enum):\n A = 1\n B = 2", "class E(enum.Enum):\n A = 1", &["enum-value-removed E.B"]),
        ("LIMIT = 5\nGONE = 1", "LIMIT = 6", &["symbol-removed GONE"]),
        ("LIMIT = 5", "LIMIT = 'five'", &["output-retyped LIMIT"]),
        ("def f(): ...", "@deprecated('Use g.')\ndef f(): ...", &["deprecated f"]),
    ]);
}

#[test]
fn direction_comes_from_use() {
    let [narrow, wide] = ["int", "int | str"]
        .map(|ty| format!("class D(TypedDict):\n a: {ty}\nclass M(pydantic.BaseModel):\n a: {ty}\n"));
    let cases: [(&str, &[&str]); 5] = [
        ("def f(d: list[D]) -> M: ...", &["input-widened D.a", "output-widened M.a"]),
        ("def f(m: M) -> D: ...", &["input-widened M.a", "output-widened D.a"]),
        ("def f(on: Callable[[D], M]): ...", &["input-widened M.a", "output-widened D.a"]),
        ("def f(d: D) -> D: ...", &["output-widened D.a", "output-widened M.a"]),
        ("def f(d: D): ...\nUnused = list[D]", &["input-widened D.a", "output-widened M.a"]),
    ];
    for (usage, rows) in cases {
        check(&[(&format!("{narrow}{usage}"), &format!("{wide}{usage}"), rows)]);
    }
}

#[test]
fn records_are_constructed_from_their_fields() {
    check(&[
        (
            "@dataclass\nclass A:\n a: int",
            "@dataclass\nclass A:\n a: int\n b: int\n c: list = field(default_factory=list)",
            &["input-added A.c", "required-input-added A.b"],
        ),
        (
            "@attrs.define\nclass A:\n a: int = attrs.field(default=1)",
            "@attrs.define\nclass A:\n a: int = attrs.field()",
            &["input-now-required A.a"],
        ),
        (
            "class A(NamedTuple):\n a: int\n b: int",
            "class A(NamedTuple):\n b: int\n a: int",
            &["parameters-shifted A"],
        ),
        (
            "class A(pydantic.BaseModel):\n a: int\ndef f() -> A: ...",
            "class A(pydantic.BaseModel):\n a: int = 1\n b: int\ndef f() -> A: ...",
            &["output-added A.b"],
        ),
        (
            "@dataclass\nclass A:\n a: int",
            "@dataclass(kw_only=True, frozen=True)\nclass A:\n a: int",
            &["now-read-only A.a", "parameter-passing-narrowed A.a"],
        ),
        (
            "class A(pydantic.BaseModel):\n a: int = 1",
            "class A(pydantic.BaseModel):\n a: Annotated[int, pydantic.Field(default=1)]",
            &[],
        ),
        (
            "class P(Protocol): ...\ndef f(p: P): ...",
            "class P(Protocol):\n def m(self): ...\ndef f(p: P): ...",
            &["required-input-added P.m"],
        ),
        ("@dataclass\nclass A:\n a: int", "class A:\n def __init__(self, a: int):\n  self.a = a", &[]),
    ]);
}

#[test]
fn new_syntax_in_a_body_is_no_gap() {
    let package = |parameter: &str| {
        let body = "\tself.x = f\"{d[\"(\"]!r:'^{w}} {\n a # '\n}\"\n\ttry: warn(t'{a}')\n\texcept A, B: pass\n\tif f\"{\"}\"}\":\n\t\tself.y = 1";
        Tree::new().with("lib/__init__.py", format!("lazy import json\nNAME = f\"{{\"a\"}}\"\nclass A[T = int]:\n def m(self, {parameter}):\n{body}\n"))
    };
    let report = run_diff(package("a"), package("a, b"), &["--format=json"]).json();
    assert_eq!(
        (rows(&report), &report["gaps"]),
        (vec!["required-input-added A.m.b".to_owned()], &serde_json::json!([]))
    );
}

#[test]
fn only_an_enum_that_mixes_in_its_values_stands_for_them() {
    let with = |bases: &str, parameter: &str| {
        format!("class E({bases}): A = 'a'\nEither = t.Union[E, int]\ndef f(a: {parameter}): ...")
    };
    let (plain, mixed) = ("enum.Enum", "str, enum.Enum");
    check(&[
        (&with(plain, "E"), &with(plain, "str"), &["input-retyped f.a"]),
        (&with(mixed, "E"), &with(mixed, "str"), &["input-widened f.a"]),
        (&with(mixed, "E"), &with(mixed, "Either"), &["input-widened f.a"]),
        (&with(mixed, "E"), &with(plain, "E"), &["base-removed E"]),
    ]);
}
