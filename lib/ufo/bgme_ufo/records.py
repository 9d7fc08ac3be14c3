"""The objects that a UFO's data files define, as records of unevaluated fields."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from .errors import Malformed, ModelError, located, printable
from .source import last_name, parse_file

# Each class's file and positional arguments.
_CLASSES = {
    "Particle": (
        "particles",
        "pdg_code name antiname spin color mass width texname antitexname charge",
    ),
    "Parameter": ("parameters", "name nature type value texname lhablock lhacode"),
    "Coupling": ("couplings", "name value order"),
    "Lorentz": ("lorentz", "name spins structure"),
    "Vertex": ("vertices", "name particles color lorentz couplings"),
    "CouplingOrder": ("coupling_orders", "name expansion_order hierarchy"),
    "Function": ("function_library", "name arguments expression"),
}
_OPTIONAL = ("CouplingOrder", "Function")
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Reference:
    """A variable, perhaps of another file."""

    name: str


@dataclass(eq=False)
class Record:
    """One call of a UFO class. Numbers come out as Fractions, and sequences as tuples."""

    place: str
    fields: dict[str, ast.expr]
    constants: dict[str, Any]
    is_anti: bool = False  # Made by `.anti()`; the fields are the original's.

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self.fields:
            if default is None:
                raise Malformed(f"it has no {key}")
            return default
        try:
            return _value(self.fields[key], self.constants)
        except (TypeError, ZeroDivisionError):
            raise Malformed(f"its {key} is not a constant") from None

    def typed(self, key: str, kind: type, what: str) -> Any:
        value = self.get(key)
        if not isinstance(value, kind):
            raise Malformed(f"its {key} is not {what}")
        return value

    def text(self, key: str) -> str:
        return str(self.typed(key, str, "a string"))

    def sequence(self, key: str) -> tuple[Any, ...]:
        return tuple(self.typed(key, tuple, "a list"))

    def integer(self, key: str, default: int | None = None) -> int:
        return as_integer(self.get(key, default), f"its {key}")


class Table:
    """The records of one class, in the order of their file and by variable."""

    def __init__(self, folder: Path, kind: str) -> None:
        self.kind = kind
        self.path = folder / f"{_CLASSES[kind][0]}.py"
        self.records: list[Record] = []
        self._variables: dict[str, Record] = {}
        self._constants: dict[str, Any] = {}
        if kind not in _OPTIONAL or self.path.exists():
            for statement in parse_file(read_text(self.path), str(self.path)):
                self._read(statement)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def find(self, reference: Any) -> Record:
        if not isinstance(reference, Reference):
            raise Malformed(f"it has a constant in the place of a {self.kind}")
        if reference.name not in self._variables:
            raise Malformed(f"{self.path.name} does not define {reference.name}")
        return self._variables[reference.name]

    def _read(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Try):
            for inner in statement.body:
                self._read(inner)
        elif isinstance(statement, ast.Assign):
            self._assign(statement.targets, statement.value)
        elif isinstance(statement, ast.Expr):
            self._assign([], statement.value)
        else:
            self._forbid_definitions(statement)

    def _assign(self, targets: list[ast.expr], value: ast.expr) -> None:
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        record = self._record(value, names[0] if names else self.kind)
        if record:
            self._variables.update(dict.fromkeys(names, record))
            return
        self._forbid_definitions(value)
        for target in targets:
            if (
                isinstance(target, ast.Attribute)
                and last_name(target.value) in self._variables
            ):
                self._variables[last_name(target.value)].fields[target.attr] = value
        try:
            self._constants.update(dict.fromkeys(names, _value(value, self._constants)))
        except (TypeError, ZeroDivisionError, RecursionError):
            pass  # An error only if a record uses it.

    def _record(self, value: ast.expr, name: str) -> Record | None:
        if isinstance(value, ast.Name):
            return self._variables.get(value.id)
        if not isinstance(value, ast.Call):
            return None
        place = f"{self.path}:{value.lineno}: {name}"
        if last_name(value.func) == self.kind:
            fields = dict(zip(_CLASSES[self.kind][1].split(), value.args))
            fields.update({word.arg: word.value for word in value.keywords if word.arg})
            self.records.append(Record(place, fields, self._constants))
        elif isinstance(value.func, ast.Attribute) and value.func.attr == "anti":
            with located(place):
                original = self.find(Reference(last_name(value.func.value)))
            self.records.append(
                replace(original, place=place, is_anti=not original.is_anti)
            )
        else:
            return None
        return self.records[-1]

    def _forbid_definitions(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and last_name(node.func) == self.kind:
                with located(f"{self.path}:{node.lineno}"):
                    raise Malformed(
                        f"this {self.kind} is made by code, which is never run"
                    )


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ModelError(printable(f"{path}: {error.strerror}")) from None


def as_integer(value: Any, what: str) -> int:
    if (
        not isinstance(value, (int, Fraction))
        or value.denominator != 1
        or abs(int(value)) >= 2**31
    ):
        raise Malformed(f"{what} is not an integer of 32 bits")
    return int(value)


def as_fraction(number: float) -> Fraction:
    """The decimal number that was written, rather than its binary neighbour."""
    if isinstance(number, int):
        return Fraction(number)
    if not math.isfinite(number):
        raise Malformed("a number is out of range")
    return Fraction(repr(number))


def _value(node: ast.expr, constants: dict[str, Any]) -> Any:
    if isinstance(node, ast.Constant):
        if isinstance(node.value, float) and not math.isfinite(node.value):
            raise TypeError
        return (
            as_fraction(node.value)
            if isinstance(node.value, (int, float))
            else node.value
        )
    if isinstance(node, ast.Name) and node.id in constants:
        return constants[node.id]
    if isinstance(node, (ast.Name, ast.Attribute)):
        return Reference(last_name(node))
    if isinstance(node, (ast.List, ast.Tuple)):
        return tuple(_value(item, constants) for item in node.elts)
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values)
        return {
            _value(key, constants): _value(item, constants)
            for key, item in pairs
            if key
        }
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)):
        operand = _value(node.operand, constants)
        return -operand if isinstance(node.op, ast.USub) else +operand
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        return _ARITHMETIC[type(node.op)](
            _value(node.left, constants), _value(node.right, constants)
        )
    raise TypeError
