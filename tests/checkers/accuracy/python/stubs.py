"""Takes an imported module, and gives what its stub declares, as type checkers read that in its place."""

import __future__

import ast
import contextlib
import functools
import inspect
import sys
import typing
from pathlib import Path
from types import ModuleType
from typing import Any


def overload(function: Any) -> Any:
    """A stub has no implementation after its overloads, so the last of them stands for it."""
    typing.overload(function)
    return function


def stub_of(module: ModuleType) -> Path:
    file = Path(getattr(module, "__file__", None) or "-")
    beside = file.with_name(file.name.partition(".")[0] + ".pyi")
    top = module.__name__.partition(".")[0]
    apart = Path(f"/{top}-stubs/".join(beside.as_posix().rsplit(f"/{top}/", 1)))
    return apart if apart.exists() else beside


def source_of(module: ModuleType) -> str:
    return stub_of(module).read_text() if stub_of(module).exists() else inspect.getsource(module)


@functools.cache
def declared(module: str) -> dict[str, Any]:
    """The module's own names where it has no stub."""
    real = sys.modules[module]
    stub = stub_of(real)
    if not stub.exists():
        return vars(real)
    names = {"__name__": module, "__package__": real.__package__, "type_check_only": lambda cls: cls}
    pending = ast.parse(stub.read_text()).body
    # A stub may use a name before it declares it, so what fails is tried again.
    for _ in range(2):
        for statement in list(pending):
            with contextlib.suppress(Exception):
                exec(compile(ast.Module([statement], []), stub, "exec", __future__.annotations.compiler_flag), names)
                pending.remove(statement)
            names["overload"] = overload
    return vars(real) | names
