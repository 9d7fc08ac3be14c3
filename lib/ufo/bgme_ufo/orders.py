"""A model's coupling orders."""

from __future__ import annotations

from .errors import Malformed, located
from .names import checked_name
from .records import Record, Table, as_integer

Powers = tuple[tuple[str, int], ...]

_UNBOUNDED, _MAX_POWER = 99, 64


class Orders:
    def __init__(self, table: Table) -> None:
        self.lines: dict[str, str] = {}
        for record in table:
            with located(record.place):
                name, most = (
                    checked_name(record.get("name")),
                    record.integer("expansion_order", _UNBOUNDED),
                )
                bound = f" {most}" if 0 <= most < _UNBOUNDED else ""
                self.lines[name] = (
                    f"order {name} {record.integer('hierarchy', 1)}{bound}"
                )

    def of(self, coupling: Record) -> Powers:
        """A coupling's orders that are not zero. Those that the model did not declare are added."""
        powers = []
        with located(coupling.place):
            for name, value in coupling.typed("order", dict, "a dictionary").items():
                name, power = checked_name(name), as_integer(value, "an order")
                if abs(power) > _MAX_POWER:
                    raise Malformed(f"its order {name} is beyond {_MAX_POWER}")
                self.lines.setdefault(name, f"order {name} {2 if name == 'QED' else 1}")
                if power:
                    powers.append((name, power))
        return tuple(sorted(powers))
