"""MadGraph's default names for the particles of the SM and the MSSM."""

from __future__ import annotations

_SELF_CONJUGATE = {
    21: "g",
    22: "a",
    23: "z",
    25: "h",
    35: "h2",
    36: "h3",
    1000021: "go",
}
_SELF_CONJUGATE.update({1000022: "n1", 1000023: "n2", 1000025: "n3", 1000035: "n4"})
# The first code of each run of consecutive ones.
_RUNS = {
    1: "d u s c b t",
    11: "e- ve mu- vm ta- vt",
    24: "w+",
    37: "h+",
    1000001: "dl ul sl cl b1 t1",
    1000011: "el- sve mul- svm ta1- svt",
    1000024: "x1+",
    1000037: "x2+",
    2000001: "dr ur sr cr b2 t2",
    2000011: "er-",
    2000013: "mur-",
    2000015: "ta2-",
}


def alias_lines(names: dict[int, str]) -> list[str]:
    """Aliases for a model with these names by signed code. The model's own names win."""
    aliases = list(_SELF_CONJUGATE.items())
    if 35 in names:
        aliases.append((25, "h1"))
    for first, run in _RUNS.items():
        for code, name in enumerate(run.split(), first):
            anti = name[:-1] + {"+": "-", "-": "+"}.get(name[-1], name[-1] + "~")
            aliases += [(code, name), (-code, anti)]
    taken = {name.lower() for name in names.values()}
    return [
        f"alias {name} {code}"
        for code, name in aliases
        if code in names and name not in taken
    ]
