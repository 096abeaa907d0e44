"""Prints `standard_classes.txt`: the bases and members of each public class of the standard library.

python3.13 -I src/lang/python/standard_classes.py > src/lang/python/standard_classes.txt
"""

import contextlib
import importlib
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from types import ModuleType

# Importing these opens a window or a browser, or no library extends their classes.
SKIPPED = {"antigravity", "encodings", "ensurepip", "idlelib", "test", "this", "tkinter", "turtle", "turtledemo"}
# Every class has these, or only the interpreter reads them.
UNIVERSAL = {*dir(object), "__module__", "__dict__", "__weakref__", "__slots__", "__annotations__"}


def modules(names: list[str]) -> Iterator[ModuleType]:
    for name in sorted(names):
        if name in SKIPPED or name.rpartition(".")[2].startswith("_"):
            continue
        with contextlib.suppress(ImportError, AssertionError):
            module = importlib.import_module(name)
            yield module
            below = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
            yield from modules([found.name for found in below])


def full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def members(cls: type) -> list[str]:
    def is_listed(name: str) -> bool:
        is_special = name.startswith("__") and name not in UNIVERSAL and callable(vars(cls)[name])
        return is_special or not name.startswith("_")

    # The compiler lists what the methods assign to `self`.
    assigned = [name for name in vars(cls).get("__static_attributes__", ()) if not name.startswith("_")]
    return [*filter(is_listed, vars(cls)), *assigned]


def main() -> None:
    warnings.simplefilter("ignore")
    rows: dict[str, set[str]] = {}
    for module in modules(list(sys.stdlib_module_names)):
        for name, value in list(vars(module).items()):
            is_offered = name in getattr(module, "__all__", [])
            if not isinstance(value, type) or name.startswith("_"):
                continue
            if not is_offered and value.__module__.lstrip("_").split(".")[0] != module.__name__.split(".")[0]:
                continue
            rows.setdefault(f"{module.__name__}.{name}", set()).add(full_name(value))
            for cls in value.__mro__[:-1]:
                bases = [full_name(base) for base in cls.__bases__ if base is not object]
                rows.setdefault(full_name(cls), set()).update(bases, members(cls))
    print("# Written by standard_classes.py. Each line has a class, its bases, which have dots, and its own members.")
    for name, words in sorted(rows.items()):
        print(name, *sorted(words - {name}))


if __name__ == "__main__":
    main()
