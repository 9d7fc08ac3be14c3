"""Check that each folder includes only from those that it is listed as using."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def core(names: str) -> list[str]:
    return [f"lib/core/{name}" for name in names.split()]


# Every folder may also use itself and the public headers. A file belongs to the longest folder that
# holds it. docs/architecture.md says what each is for.
USES = {
    "include": [],
    "examples": [],
    "colour": [],
    "lib/core/support": [],
    "lib/core/format": [],
    "lib/core/kernels": core("format"),
    "lib/core/model": core("support"),
    "lib/core/input": core("support format model"),
    "lib/core/graph": ["colour", *core("support format model input")],
    "lib/core/plan": ["colour", *core("support format kernels model input graph")],
    "lib/core/program": core("support format plan"),
    "lib/core/block": core("support format plan program"),
    "lib/core/emit": core("support format kernels model plan program"),
    "backends": [
        "lib/sampling",
        *core("support format kernels input plan program block emit"),
    ],
    "lib/core/runtime": ["backends", *core("support kernels input plan")],
    "lib/core/api": [
        "backends",
        "colour",
        *core("support kernels model input plan emit runtime"),
    ],
    "lib/sampling": core("support kernels model input"),
    "lib/sampling/api": ["backends", "lib/sampling", *core("support")],
    "lib/generator": ["backends/cpu", "backends/cuda", *core("support kernels input")],
    "lib/hosts": [],
    "lib/tool": core("support"),
    "lib/tool/events": ["lib/tool", *core("kernels")],
}


def faults_of(path: Path) -> list[str]:
    homes = [folder for folder in USES if path.is_relative_to(folder)]
    if not homes:
        return [f"{path} is in no folder that {Path(__file__).name} lists"]
    home = max(homes, key=len)
    text = (ROOT / path).read_text("utf-8")
    return [
        f"{path} may not include {used}"
        for used in re.findall(
            r'#include "((?:lib|colour|backends|tests|\.\.)/.*)"', text
        )
        if not any(Path(used).is_relative_to(name) for name in [home, *USES[home]])
    ]


def main() -> int:
    faults = [
        fault
        for top in ("include", "examples", "colour", "lib", "backends")
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".c", ".h", ".cu", ".cpp", ".hpp")
        for fault in faults_of(path.relative_to(ROOT))
    ]
    print("\n".join(faults) or "layers: each folder keeps to its own")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
