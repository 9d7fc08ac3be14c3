"""Check that each folder includes only from those that docs/architecture.md allows it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each may use those before it.
CORE = [
    "colour",
    "lib/support",
    "lib/kernels",
    "lib/model",
    "lib/input",
    "lib/sampling",
]
CORE += ["lib/graph", "lib/plan", "lib/emit", "backends", "lib/api"]
ALLOWED = {folder: CORE[: i + 1] for i, folder in enumerate(CORE)}
ALLOWED["lib/generator"] = [*ALLOWED["lib/sampling"], "backends/cuda", "lib/generator"]
ALLOWED |= {folder: [folder] for folder in ("lib/support", "lib/kernels")}
ALLOWED |= {folder: [folder] for folder in ("include", "lib/hosts", "examples")}


def main() -> int:
    faults = [
        f"{path.relative_to(ROOT)} may not include {used}"
        for folder, allowed in ALLOWED.items()
        for path in (ROOT / folder).rglob("*.[ch]*")
        if path.suffix in (".c", ".h", ".cu", ".cpp", ".hpp")
        for used in re.findall(
            r'#include "((?:lib|colour|backends|tests)/.*)"', path.read_text("utf-8")
        )
        if not used.startswith(tuple(f"{name}/" for name in allowed))
    ]
    print("\n".join(faults) or "layers: each folder keeps to its own")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
