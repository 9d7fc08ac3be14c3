"""The results as Markdown and as JSON."""

from __future__ import annotations

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from columns import Column
from measure import Cell
from rows import Row


@dataclass
class Results:
    method: str
    columns: Sequence[Column]
    rows: list[tuple[Row, list[Cell]]]


def two_digits(number: float) -> str:
    return f"{float(f'{number:.2g}'):.10g}"


def ratio(cell: Cell, first: Cell) -> float | None:
    return cell.best / first.best if cell.best and first.best else None


def table_line(texts: Sequence[str]) -> str:
    return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"


def row_line(row: Row, cells: list[Cell]) -> str:
    texts = [row.label]
    for cell in cells:
        text = two_digits(cell.best) if cell.best else "-" if cell.failures else ""
        if cell is not cells[0] and (factor := ratio(cell, cells[0])):
            text += f" ({two_digits(factor)}×)"
        texts.append(text)
    return table_line(texts)


def markdown(results: Results) -> str:
    titles = [column.title for column in results.columns]
    lines = [
        results.method,
        "In brackets is the time over that of the first column.",
        "",
        table_line(["process", *titles]),
        "|---|" + "--:|" * len(titles),
        *(row_line(row, cells) for row, cells in results.rows),
    ]
    means = ["geometric mean", ""]
    for i in range(1, len(titles)):
        ratios = [r for _, cells in results.rows if (r := ratio(cells[i], cells[0]))]
        mean = two_digits(statistics.geometric_mean(ratios)) if ratios else ""
        means.append(mean and f"{mean}× ({len(ratios)} of the rows)")
    lines += [table_line(means), ""]
    lines += [f"- {column.title}: {column.about}." for column in results.columns]
    if any(row.one_helicity for row, _ in results.rows):
        lines.append(
            "- One helicity: bgme has `helicity=sampled`, and a peer is generated for "
            "- + - + ... alone. These values are not compared."
        )
    failures = [
        f"- {row.label}, {f'{title} {mode}'.strip()}: {reason}"
        for row, cells in results.rows
        for title, cell in zip(titles, cells)
        for mode, reason in cell.failures.items()
    ]
    if failures:
        lines += ["", "No result:", "", *failures]
    return "\n".join(lines) + "\n"


def as_json(results: Results) -> str:
    """Every round of every mode."""
    rows = {
        row.name: {c.title: asdict(cell) for c, cell in zip(results.columns, cells)}
        for row, cells in results.rows
    }
    labels = {row.name: row.label for row, _ in results.rows}
    content = {"method": results.method, "labels": labels, "rows": rows}
    return json.dumps(content, indent=1) + "\n"
