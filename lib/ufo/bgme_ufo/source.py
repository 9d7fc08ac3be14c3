"""Parse Python 2 or 3 source into syntax trees. Nothing is ever executed."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from .errors import Malformed, located

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?:[uU][rR]?)?(?P<string>'''(?:\\.|[^\\])*?''' | \"\"\"(?:\\.|[^\\])*?\"\"\"
                                | '(?:\\.|[^\\'\n])*' | "(?:\\.|[^\\"\n])*")
      | (?P<integer>\d+)[lL]?(?![\w.])
      | [\d.]+[eE][-+]\d+ | [\w.]+ | \\\n | .""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(r"\s*[\w.]+\s*=[^=]|\s*[A-Z]\w*\s*\(")


def parse_formula(text: str) -> ast.expr:
    """The tree of a formula or a structure."""
    text = " ".join(text.split())
    try:
        try:
            tree: ast.Expression = _parse(text, "eval")
        except SyntaxError:
            tree = _parse("".join(_modern_tokens(text)), "eval")
    except (SyntaxError, ValueError):
        raise Malformed(f"cannot parse '{shortened(text)}'") from None
    return tree.body


def parse_file(text: str, path: str) -> list[ast.stmt]:
    """A file's statements. Of one that is not Python 3, only those that can define something."""
    with located(path):
        try:
            return list(_parse(text, "exec").body)
        except (SyntaxError, ValueError):
            pass
    statements: list[ast.stmt] = []
    for number, line in _logical_lines(text):
        if not _DEFINITION.match(line):
            continue
        with located(f"{path}:{number}"):
            try:
                tree = ast.increment_lineno(_parse(line.strip(), "exec"), number - 1)
            except (SyntaxError, ValueError):
                raise Malformed(f"cannot parse '{shortened(line)}'") from None
        if line[
            0
        ].isspace():  # Its block is lost, so all we know is that it is conditional.
            statements.append(ast.If(ast.Constant(None), tree.body, []))
        else:
            statements += tree.body
    return statements


def summands(node: ast.expr) -> list[tuple[int, ast.expr]]:
    """The signed terms of a + b - c ..., which can be too many for recursion."""
    terms = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        terms.append((1 if isinstance(node.op, ast.Add) else -1, node.right))
        node = node.left
    return [(1, node), *reversed(terms)]


def last_name(node: ast.expr) -> str:
    """`x` of `x` and of `module.x`; empty for anything else."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 60 else text[:57] + "..."


def _parse(text: str, mode: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # TeX names are full of invalid escapes.
        return ast.parse(text, mode=mode)


def _modern_tokens(text: str) -> Iterator[str]:
    """Tokens without comments, and without Python 2's 10L, 007, ur'' and '\\upsilon'."""
    for token in _TOKEN.finditer(text):
        if token["string"]:
            yield re.sub(
                r"\\(.)", lambda m: "/" if m[1] in "uUNx" else m[0], token["string"]
            )
        elif token["integer"]:
            yield token["integer"].lstrip("0") or "0"
        elif not token["comment"]:
            yield token[0]


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines joined across brackets, each with the number of its first."""
    number, depth, line = 1, 0, []
    for token in _modern_tokens(text):
        line.append(token)
        depth += (token in "([{") - (token in ")]}")
        if token == "\n" and depth <= 0:
            joined = "".join(line)
            yield number, joined
            number, depth, line = number + joined.count("\n"), 0, []
    yield number, "".join(line)
