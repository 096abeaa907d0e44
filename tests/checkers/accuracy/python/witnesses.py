"""Takes two releases, and prints as JSON the programs that work with the old one and fail with the new.

    python witnesses.py OLD NEW CACHE [PATH...]

A program works if pyright accepts it and, where it only needs names, Python runs it. With PATHs, the search is for
those alone, and tries more.
"""

import json
import keyword
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from install import Installed, install

HERE = Path(__file__).resolve().parent
PYRIGHT = HERE.parents[1] / "node_modules/.bin/pyright"
HEADER = """from typing import Any, Awaitable, Literal, NoReturn, TypeVar, cast
ANY: Any = ...
T = TypeVar("T")
def fail() -> NoReturn: ...
def present(value: T | None) -> T: ...
def awaited(value: Awaitable[T]) -> T: ...
"""
# pyright gives up on a file with too much in it.
BATCH = 500
RUNNER = """
import json, sys, warnings
warnings.simplefilter("ignore")
sys.path.insert(0, sys.argv[1])
out, sys.stdout, errors = sys.stdout, sys.stderr, {}
for at, code in json.load(sys.stdin):
    try:
        exec(code, {})
    except BaseException as error:
        errors[at] = f"{type(error).__name__}: {error}"
json.dump(errors, out)
"""

Use = dict[str, Any]


def python(*words: str | Path, given: str = "") -> Any:
    """Without the machine's own packages, and in an empty folder, as a module may write files."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-S", "-B", "-E", *words]
        return json.loads(
            subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=folder).stdout
        )


def uses_of(release: Installed, focus: list[str]) -> dict[str, Any]:
    return python(HERE / "uses.py", release.folder, release.main, *release.modules, given=json.dumps(focus))


def asking_for(release: Installed, path: str) -> list[Use]:
    """For a name that importing does not list, such as one that only a stub has or that needs an extra."""
    bare = path.removeprefix("@")
    uses: list[Use] = []
    for steps in (f"{release.main}.{bare}".split("."), bare.split(".")):
        cuts = [at for at in range(1, len(steps) + 1) if ".".join(steps[:at]) in release.modules]
        if cuts and all(step.isidentifier() and not keyword.iskeyword(step) for step in steps):
            start, owner = f"import {'.'.join(steps[: cuts[-1]])}\n", ".".join(steps[:-1])
            ways = [(".".join(steps), False), (".".join(steps), True), (f"cast({owner}, ANY).{steps[-1]}", False)]
            use = {"paths": [path], "kind": "name", "declared": []}
            uses += [use | {"code": f"{start}_ = {code}", "runs": runs} for code, runs in ways]
    return uses


def rejected(release: Installed, uses: list[Use]) -> dict[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        owners: dict[str, list[int]] = {}
        for first in range(0, len(uses), BATCH):
            bodies = [
                f"def _{at}():\n{textwrap.indent(use['code'], '    ')}\n" for at, use in enumerate(uses[first:][:BATCH])
            ]
            Path(folder, f"uses{first}.py").write_text(HEADER + "".join(bodies))
            lines = [first + at for at, body in enumerate(bodies) for _ in range(body.count("\n"))]
            owners[f"uses{first}.py"] = [-1] * HEADER.count("\n") + lines
        # That a name is not meant to be imported does not stop a program.
        config = {
            "extraPaths": [str(release.folder)],
            "reportPrivateImportUsage": False,
        }
        Path(folder, "pyrightconfig.json").write_text(json.dumps(config))
        ran = subprocess.run(
            [PYRIGHT, "--outputjson", "--level", "error", "-p", folder], capture_output=True, text=True
        )
    found = reversed(json.loads(ran.stdout)["generalDiagnostics"])
    return {
        owners[Path(one["file"]).name][one["range"]["start"]["line"]]: f"{one.get('rule', 'error')}: {one['message']}"
        for one in found
    }


def errors(release: Installed, uses: list[Use]) -> dict[int, str]:
    runnable = json.dumps([[at, use["code"]] for at, use in enumerate(uses) if use["runs"]])
    raised = python("-c", RUNNER, release.folder, given=runnable)
    return (rejected(release, uses) if uses else {}) | {int(at): error for at, error in raised.items()}


def witnesses_among(uses: list[Use], old: Installed, new: Installed) -> list[Use]:
    failing = [uses[at] | {"error": " ".join(error.split())} for at, error in errors(new, uses).items()]
    on_old = errors(old, failing)
    return [use for at, use in enumerate(failing) if at not in on_old]


def main() -> None:
    older, newer, cache, *paths = sys.argv[1:]
    old = install(older, Path(cache))
    new = install(newer, Path(cache), old.extras)
    before = uses_of(old, paths)
    # A dependency may since have dropped what it needs, and then no program works with it.
    if not before["usualPaths"] or old.main in before.pop("failing"):
        sys.exit(f"{older} could not be imported")
    # What the new release leads to as well seldom fails.
    unchanged = set() if paths else {(use["code"], use["runs"]) for use in uses_of(new, [])["uses"]}
    uses = before.pop("uses") + [use for path in paths for use in asking_for(old, path)]
    doubtful = [use for use in uses if (use["code"], use["runs"]) not in unchanged]
    json.dump({"witnesses": witnesses_among(doubtful, old, new), "tried": len(uses), **before}, sys.stdout)


if __name__ == "__main__":
    main()
