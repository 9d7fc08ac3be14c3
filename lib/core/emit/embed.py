#!/usr/bin/env python3
"""Turn headers into C arrays, from which the library puts generated files together.

Usage: embed.py ROOT OUTPUT DEPFILE HEADER...

Each header becomes `bgme_text_STEM`, with the project's headers that it includes pasted in, unless
an earlier one has them. NVRTC has no system headers, so those are left to parts/prelude.h. The
kernels' loops are marked for unrolling on a GPU, but for those of momenta=repair.
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^#include ([<"])(.+)[>"]\n', re.MULTILINE)
OWN_INCLUDE = re.compile(r'^#include (")(.+)"\n', re.MULTILINE)
LOOP = re.compile(r"(?<!BGME_UNROLL\n)^( +)for \(", re.MULTILINE)


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.DOTALL)
    if not match:
        sys.exit(f"embed.py: nothing matches {pattern}")
    return match.group()


class Paster:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.seen: list[Path] = []

    def read(self, path: Path) -> str:
        self.seen.append(path)
        return path.read_text(encoding="utf-8")

    def public_constants(self) -> str:
        """What the kernels take from bgme.h, without its functions."""
        text = self.read(self.root / "include/bgme/bgme.h")
        return find(r"#define BGME_MAX_LEGS \d+\n", text) + find(
            r"typedef enum bgme_event_status \{.*?\} bgme_event_status;\n", text
        )

    def replace(self, include: re.Match[str]) -> str:
        bracket, name = include.groups()
        if name == "bgme/bgme.h":
            return self.public_constants()
        if bracket == "<" or self.root / name in self.seen:
            return ""
        return self.paste(self.root / name)

    def paste(self, path: Path) -> str:
        text = self.read(path)
        if path.parent.name == "kernels" and path.stem not in ("repair", "resonances"):
            text = LOOP.sub(r"\1BGME_UNROLL_ON_GPU for (", text)
        includes = OWN_INCLUDE if path.stem == "prelude" else INCLUDE
        return "\n" + includes.sub(self.replace, text)


def array(name: str, text: str) -> str:
    """Not a string literal, whose length ISO C limits."""
    rows = re.sub(r"\n{3,}", "\n\n", text).splitlines(keepends=True)
    numbers = "\n".join(",".join(map(str, row.encode("ascii"))) + "," for row in rows)
    return f"const char bgme_text_{name}[] = {{\n{numbers}0}};\n"


def kernel_names(root: Path) -> str:
    text = (root / "lib/core/format/program.h").read_text(encoding="utf-8")
    names = re.findall(
        r"^ *BGME_OP_(\w+)", find(r"enum bgme_kernel \{.*?\}", text), re.MULTILINE
    )
    rows = "".join(f'[BGME_OP_{name}] = "{name}",\n' for name in names)
    return f"const char *const bgme_kernel_names[] = {{\n{rows}}};\n"


def main() -> None:
    root, output, depfile, *headers = map(Path, sys.argv[1:])
    paster = Paster(root.resolve())
    arrays = "".join(
        array(header.stem, paster.paste(header.resolve())) for header in headers
    )
    output.write_text(f'#include "lib/core/emit/texts.h"\n{arrays}{kernel_names(root)}')
    escaped = [str(path).replace(" ", "\\ ") for path in (output, *paster.seen)]
    depfile.write_text(f"{escaped[0]}: {' '.join(escaped[1:])}\n")


if __name__ == "__main__":
    main()
