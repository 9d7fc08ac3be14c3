"""Translate a UFO's Python formulas into polynomials."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from fractions import Fraction

from . import polynomial as poly
from .algebra import Algebra
from .errors import Malformed, Unsupported, located
from .polynomial import IMAGINARY, PI, Polynomial
from .records import Record, as_fraction
from .source import last_name, parse_formula, shortened, summands

Scope = dict[str, Polynomial]

_MODULES = ("cmath", "math")
_NATIVE = {
    name: name
    for name in "sqrt exp log sin cos tan asin acos atan sinh cosh tanh abs re im conj arg".split()
}
_NATIVE.update(
    complexconjugate="conj",
    conjugate="conj",
    real="re",
    imag="im",
    phase="arg",
    fabs="abs",
)
# For models whose function library lacks them.
_DEFINED = {
    ("complex", 1): "x",
    ("complex", 2): "x + 1j*y",
    ("float", 1): "x",
    ("pow", 2): "x**y",
    ("log", 2): "log(x)/log(y)",
    ("log10", 1): "log(x)/log(10)",
    ("atan2", 2): "arg(y + 1j*x)",
    ("sec", 1): "1/cos(x)",
    ("csc", 1): "1/sin(x)",
    ("cot", 1): "1/tan(x)",
    ("asec", 1): "acos(1/x)",
    ("acsc", 1): "asin(1/x)",
    ("asinh", 1): "log(x + sqrt(x**2 + 1))",
    ("acosh", 1): "log(x + sqrt(x + 1)*sqrt(x - 1))",
    ("atanh", 1): "(log(1 + x) - log(1 - x))/2",
}
_COMPARISONS: dict[type, Callable[[Fraction, Fraction], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Translator:
    """`parameter` gives the value of a name, or None if the model has no such parameter."""

    def __init__(
        self,
        algebra: Algebra,
        library: dict[str, Record],
        parameter: Callable[[str], Polynomial | None],
    ) -> None:
        self._algebra = algebra
        self._library = library
        self._parameter = parameter
        self._calls: dict[tuple[str, ...], Polynomial] = {}

    def value_of(self, record: Record) -> Polynomial:
        """The `value` of a parameter or coupling, which is a formula in quotes or a bare one."""
        with located(record.place):
            node = record.fields.get("value")
            if node is None or not any(
                isinstance(n, (ast.Call, ast.Pow)) for n in ast.walk(node)
            ):
                value = record.get("value")
                if isinstance(value, Fraction):
                    return poly.constant(value)
                if isinstance(value, str):
                    node = parse_formula(value)
            assert node is not None
            return self._value(node, {})

    def _value(self, node: ast.expr, scope: Scope) -> Polynomial:
        if isinstance(node, ast.BinOp):
            return self._binary(node, scope)
        if isinstance(node, ast.Name):
            return scope[node.id] if node.id in scope else self._name(node.id)
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
            return poly.constant(as_fraction(node.value))
        if isinstance(node, ast.Constant) and isinstance(node.value, complex):
            return poly.scaled(poly.symbol(IMAGINARY), as_fraction(node.value.imag))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)):
            return poly.scaled(
                self._value(node.operand, scope),
                -1 if isinstance(node.op, ast.USub) else 1,
            )
        if isinstance(node, ast.Call) and last_name(node.func) and not node.keywords:
            is_method = (
                isinstance(node.func, ast.Attribute) and node.func.attr == "conjugate"
            )
            arguments = (
                [node.func.value]
                if isinstance(node.func, ast.Attribute) and is_method
                else []
            )
            values = [
                self._value(argument, scope) for argument in arguments + node.args
            ]
            return self._call(
                last_name(node.func), values, isinstance(node.func, ast.Name)
            )
        if isinstance(node, ast.Attribute):
            if node.attr in ("real", "imag"):
                return self._algebra.call(
                    _NATIVE[node.attr], self._value(node.value, scope)
                )
            if last_name(node.value) in _MODULES and node.attr == "pi":
                return poly.symbol(PI)
            if last_name(node.value) in _MODULES and node.attr == "e":
                return self._algebra.call("exp", poly.constant(1))
        if isinstance(node, ast.IfExp):
            return self._value(
                node.body if self._constant(node.test, scope) else node.orelse, scope
            )
        if (
            isinstance(node, ast.Compare)
            and len(node.ops) == 1
            and type(node.ops[0]) in _COMPARISONS
        ):
            left, right = (
                self._constant(node.left, scope),
                self._constant(node.comparators[0], scope),
            )
            return poly.constant(_COMPARISONS[type(node.ops[0])](left, right))
        if isinstance(node, (ast.Compare, ast.BoolOp)):
            raise Unsupported("a formula with a condition")
        raise Malformed(f"'{shortened(ast.unparse(node))}' is no formula")

    def _binary(self, node: ast.BinOp, scope: Scope) -> Polynomial:
        if isinstance(node.op, (ast.Add, ast.Sub)):
            return poly.total(
                poly.scaled(self._value(term, scope), sign)
                for sign, term in summands(node)
            )
        left, right = self._value(node.left, scope), self._value(node.right, scope)
        if isinstance(node.op, ast.Mult):
            return self._algebra.product(left, right)
        if isinstance(node.op, ast.Div):
            return self._algebra.product(
                left, self._algebra.power(right, poly.constant(-1))
            )
        if isinstance(node.op, ast.Pow):
            return self._algebra.power(left, right)
        raise Malformed(
            f"the operator of '{shortened(ast.unparse(node))}' is not one of + - * / **"
        )

    def _name(self, name: str) -> Polynomial:
        value = self._parameter(name)
        if value is None and name != "pi":
            raise Malformed(f"{name} is not a parameter")
        return poly.symbol(PI) if value is None else value

    def _constant(self, node: ast.expr, scope: Scope) -> Fraction:
        value = poly.as_constant(self._value(node, scope))
        if value is None:
            raise Unsupported("a formula with a condition")
        return value

    def _call(self, name: str, values: list[Polynomial], is_bare: bool) -> Polynomial:
        if is_bare and name in self._library:
            key = (name, *map(poly.text, values))
            if key not in self._calls:
                self._calls[key] = self._inlined(self._library[name], values)
            return self._calls[key]
        if (name, len(values)) in _DEFINED:
            return self._value(
                parse_formula(_DEFINED[name, len(values)]), dict(zip("xy", values))
            )
        if name not in _NATIVE:
            raise Unsupported(f"a formula with the function {name}")
        if len(values) != 1:
            raise Malformed(f"{name} takes one argument")
        return self._algebra.call(_NATIVE[name], values[0])

    def _inlined(self, function: Record, values: list[Polynomial]) -> Polynomial:
        with located(function.place):
            names = function.get("arguments")
            names = (
                names.replace(",", " ").split()
                if isinstance(names, str)
                else function.sequence("arguments")
            )
            body = parse_formula(function.text("expression"))
        if len(names) != len(values):
            raise Malformed(
                f"{function.text('name')} takes {len(names)} arguments, not {len(values)}"
            )
        return self._value(body, dict(zip(map(str, names), values)))
