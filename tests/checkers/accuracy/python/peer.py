"""Takes two releases, and prints what griffe finds between them in the form of sdkdrift's report.

python peer.py OLD NEW CACHE
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from install import install, pip_install

GRIFFE = "griffe==2.4.1"
CHANGES = {
    "OBJECT_REMOVED": "removed",
    "PARAMETER_ADDED_REQUIRED": "added",
    "PARAMETER_CHANGED_REQUIRED": "now-required",
}


def finding(breakage: Any, main: str) -> dict[str, Any]:
    kind, value = breakage.kind.name, breakage.old_value or breakage.new_value
    return {
        "rule": kind.lower(),
        "change": CHANGES.get(kind, "other"),
        "severity": "breaking",
        "symbol": breakage.obj.path.removeprefix(f"{main}."),
        "member": value.name if kind.startswith("PARAMETER") and kind != "PARAMETER_MOVED" else None,
        "location": None,
        "message": f"{breakage.obj.path}: {breakage.kind.value}",
    }


def main() -> None:
    older, newer, cache = sys.argv[1:4]
    folder = Path(cache, GRIFFE)
    pip_install(folder, GRIFFE)
    sys.path.insert(0, str(folder))
    griffe = importlib.import_module("griffe")
    releases = [install(spec, Path(cache)) for spec in (older, newer)]
    loaded = [
        griffe.load(one.top, search_paths=[one.folder], allow_inspection=False, try_relative_path=False)
        for one in releases
    ]
    findings = [finding(breakage, releases[0].main) for breakage in griffe.find_breaking_changes(*loaded)]
    json.dump({"findings": findings, "gate": {"passed": not findings}}, sys.stdout)


if __name__ == "__main__":
    main()
