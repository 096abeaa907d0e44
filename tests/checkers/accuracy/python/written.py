"""Takes two releases, and prints as JSON those of the written programs that are witnesses between them.

    python written.py OLD NEW CACHE FILE

In FILE, a program starts with a line `-- OLD NEW PATH...`, which names the findings that it is meant to prove.
"""

import json
import re
import sys
from pathlib import Path

from install import install
from witnesses import witnesses_among

# A program that ends so is also run.
RUNS = "# runs"


def main() -> None:
    older, newer, cache, file = sys.argv[1:]
    sections = [section.partition("\n") for section in re.split("^-- ", Path(file).read_text(), flags=re.MULTILINE)[1:]]
    uses = [
        {"paths": head.split()[2:], "code": code, "runs": code.strip().endswith(RUNS)}
        for head, _, code in sections
        if head.split()[:2] == [older, newer]
    ]
    old = install(older, Path(cache))
    json.dump(witnesses_among(uses, old, install(newer, Path(cache), old.extras)) if uses else [], sys.stdout)


main()
