"""A model's `input` and `derived` lines, and its couplings as polynomials in g_s."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Union

from . import polynomial as poly
from .algebra import NOT_POLYNOMIAL, Algebra
from .card import read_card
from .errors import Malformed, Unsupported, located
from .formulas import Translator
from .names import checked_name, parameter_name
from .polynomial import IMAGINARY, PI, STRONG, Polynomial
from .records import Record, Table, as_integer

_ALPHA_S = poly.term(Fraction(1, 4), [(STRONG, 2), (PI, -1)])
_MAX_POWER = 64

_Values = dict[
    str, Union[Polynomial, Unsupported, None]
]  # None while it is being worked out.


class Parameters:
    """`fixed` holds the masses and widths, which do not follow a batch's g_s into couplings."""

    def __init__(
        self, table: Table, functions: Table, card: Path | None, fixed: set[Record]
    ) -> None:
        self.lines: list[str] = []
        self._fixed = fixed
        self._records: dict[str, Record] = {}
        self._inputs: set[str] = set()
        self._helpers: dict[str, str] = {}
        self._written: _Values = {}
        self._expanded: _Values = {}
        library = {}
        for record in functions:
            with located(record.place):
                library[record.text("name")] = record
        algebra = Algebra(self._helper, self._inputs)
        self._as_written = Translator(algebra, library, self._symbol)
        self._in_strong = Translator(algebra, library, self._expansion)

        for record in table:
            self._declare(record)
        self._write_inputs(card)
        for resolve in (
            self._symbol,
            self._expansion,
        ):  # In the model's order, to keep recursion shallow.
            for name in self._records:
                try:
                    resolve(name)
                except Unsupported:
                    pass  # Whatever needs it is refused.

    def word(self, record: Record) -> str:
        """A mass or width as a `particle` line has it."""
        return poly.text(self._symbol(record.text("name")) or {})

    def coupling(self, record: Record) -> dict[int, Polynomial]:
        """A coupling divided by i, for each of its powers of g_s."""
        value = poly.times_power(self._in_strong.value_of(record), IMAGINARY, -1)
        parts = poly.by_power(value, STRONG)
        if any(power.denominator != 1 for power in parts):
            raise Unsupported(NOT_POLYNOMIAL)
        if any(abs(int(power)) > _MAX_POWER for power in parts):
            raise Unsupported("too high a power of g_s")
        return {int(power): parts[power] for power in sorted(parts)}

    def _declare(self, record: Record) -> None:
        with located(record.place):
            name, nature = parameter_name(record.text("name")), record.text("nature")
            if name in self._records:
                raise Malformed(f"{name} is defined twice")
            if nature not in ("external", "internal"):
                raise Malformed("its nature is neither external nor internal")
        self._records[name] = record
        if nature == "external":
            self._inputs.add(name)

    def _write_inputs(self, path: Path | None) -> None:
        places = {
            name: _card_place(record)
            for name, record in self._records.items()
            if name in self._inputs
        }
        card = (
            read_card(path, {block for block, _ in places.values() if block})
            if path
            else {}
        )
        if path and places and not any(place in card for place in places.values()):
            with located(str(path)):
                raise Malformed("it sets no parameter of this model")
        for name, (block, codes) in places.items():
            value = (
                card[block, codes]
                if (block, codes) in card
                else self._default(self._records[name])
            )
            self.lines.append(
                " ".join(
                    ["input", name, repr(float(value)), block, *map(str, codes)]
                ).rstrip()
            )

    def _default(self, record: Record) -> Fraction:
        with located(record.place):
            try:
                value = poly.as_constant(self._as_written.value_of(record))
            except Unsupported:
                value = None
            if value is None or abs(value) > 1e308:
                raise Malformed("its value is not a real number")
            return value

    def _symbol(self, name: str) -> Polynomial | None:
        """A parameter as itself. Its line is written on first use, after those it needs."""
        if name not in self._records:
            return None
        return (
            poly.symbol(name)
            if name in self._inputs
            else self._once(self._written, name, self._write_derived)
        )

    def _write_derived(self, name: str) -> Polynomial:
        try:
            value = self._as_written.value_of(self._records[name])
        except Unsupported as reason:
            self.lines.append(f"# {name} is left out: it has {reason}")
            raise
        self.lines.append(f"derived {name} {poly.text(value)}")
        return {} if name.upper() == "ZERO" and not value else poly.symbol(name)

    def _expansion(self, name: str) -> Polynomial | None:
        """A parameter as itself, or written out if it depends on g_s."""
        symbol = self._symbol(name)
        if symbol and name == "aS":
            return _ALPHA_S
        if not symbol or name in self._inputs or self._records[name] in self._fixed:
            return symbol
        return self._once(self._expanded, name, self._expand)

    def _expand(self, name: str) -> Polynomial:
        record = self._records[name]
        value = self._in_strong.value_of(record)
        # G**2/aS has no g_s, but as a parameter it would still depend on aS.
        is_free = value == self._as_written.value_of(record)
        return poly.symbol(name) if is_free else value

    def _once(
        self, values: _Values, name: str, work: Callable[[str], Polynomial]
    ) -> Polynomial:
        if name not in values:
            values[name] = None
            try:
                values[name] = work(name)
            except Unsupported as reason:
                values[name] = reason
        value = values[name]
        if value is None:
            raise Malformed(f"{name} depends on itself")
        if isinstance(value, Unsupported):
            raise Unsupported(*value.args)
        return value

    def _helper(self, formula: str) -> str:
        if formula not in self._helpers:
            name = f"part{len(self._helpers) + 1}_"
            while name in self._records:
                name += "_"
            self._helpers[formula] = name
            self.lines.append(f"derived {name} {formula}")
        return self._helpers[formula]


def _card_place(record: Record) -> tuple[str, tuple[int, ...]]:
    with located(record.place):
        if not record.get("lhablock", ""):
            return "", ()
        codes = tuple(
            as_integer(code, "its lhacode") for code in record.sequence("lhacode")
        )
        return checked_name(record.get("lhablock")).upper(), codes
