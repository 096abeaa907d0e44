"""Takes a published program and an upgrade, and prints as JSON what pyright rejects before and after it.

    python rejections.py FOLDER PROGRAM SOURCES OLD NEW [ALSO...]

The program's files are left in FOLDER/program. Nothing that is installed is imported.
"""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

from install import parse, pip

PYRIGHT = Path(__file__).resolve().parents[2] / "node_modules/.bin/pyright"


def rejections(program: Path, files: list[str], python: str) -> list[dict[str, Any]]:
    config = program / "pyrightconfig.json"
    # That a name is not meant to be imported does not stop a program.
    config.write_text(json.dumps({"include": files, "reportPrivateImportUsage": False}))
    ran = subprocess.run(
        [PYRIGHT, "--outputjson", "--level", "error", "--pythonpath", python, "-p", config], stdout=subprocess.PIPE
    )
    config.unlink()
    report = json.loads(ran.stdout)
    if report["summary"]["filesAnalyzed"] < len(files):
        sys.exit("pyright left out some of the program's files")
    return [
        {
            "file": Path(one["file"]).relative_to(program).as_posix(),
            "line": one["range"]["start"]["line"] + 1,
            "message": f"{one.get('rule', 'error')}: {one['message']}",
        }
        for one in report["generalDiagnostics"]
    ]


def main() -> None:
    folder, sources = Path(sys.argv[1]).resolve(), sys.argv[3].split(",")
    own, old, new, *also = ("==".join(parse(spec)) for spec in [sys.argv[2], *sys.argv[4:]])
    program, environment = folder / "program", folder / "environment"
    venv.create(environment, symlinks=True)
    python = str(environment / "bin/python")
    pip(own, old, *also, python=python)
    packages = next(environment.glob("lib/*/site-packages"))
    for source in sources:
        shutil.copytree(packages / source, program / source)
    paths = [file.relative_to(program) for file in program.rglob("*.py")]
    files = sorted(path.as_posix() for path in paths if "tests" not in path.parts)
    before = rejections(program, files, python)
    # pip moves another package only if the new release needs that.
    pip("--no-warn-conflicts", new, python=python)
    after = rejections(program, files, python)
    shutil.rmtree(environment)
    json.dump({"files": files, "before": before, "after": after}, sys.stdout)


main()
