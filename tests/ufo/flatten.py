"""Writes a model of models/ out as FeynRules would, with one literal call for each object.

Ours are short because they use loops and functions, which the converter never runs.
"""

import shutil
from fractions import Fraction

from oracle.model import read_folder

# Each file has its class, and the imports of the files that it refers to.
FILES = {
    "parameters": ("Parameter", ["function_library"]),
    "particles": ("Particle", ["parameters as Param", "propagators as Prop"]),
    "couplings": ("Coupling", ["function_library"]),
    "lorentz": ("Lorentz", ["form_factors as ForFac"]),
    "vertices": ("Vertex", ["particles as P", "couplings as C", "lorentz as L"]),
}
PREFIXES = {
    "Parameter": "Param",
    "Particle": "P",
    "Coupling": "C",
    "Lorentz": "L",
    "Propagator": "Prop",
    "FormFactor": "ForFac",
}


def variable(record):
    name = record.name.replace("~", "__tilde__")
    return name.replace("+", "__plus__").replace("-", "__minus__")


def literal(value):
    if isinstance(value, list):
        return f"[ {', '.join(map(literal, value))} ]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{k!r}:{literal(v)}' for k, v in value.items())}}}"
    prefix = PREFIXES.get(type(value).__name__)
    return f"{prefix}.{variable(value)}" if prefix else repr(value)


def definition(record, earlier):
    fields = {key: literal(value) for key, value in vars(record).items()}
    if "pdg_code" in fields:
        if record.pdg_code < 0:
            (particle,) = (p for p in earlier if p.pdg_code == -record.pdg_code)
            return f"{variable(particle)}.anti()"
        fields["charge"] = str(Fraction(record.charge).limit_denominator(3))
    arguments = ",\n    ".join(f"{key} = {text}" for key, text in fields.items())
    return f"{type(record).__name__}({arguments})"


def flatten(source, target):
    shutil.copytree(source, target)
    for file, (kind, imports) in FILES.items():
        lines = ["from __future__ import division"]
        lines += [f"from object_library import all_{file}, {kind}"]
        for text in imports:
            if (source / f"{text.split()[0]}.py").exists():
                lines.append(f"import {text}")
        records = getattr(read_folder(source), f"all_{file}")
        lines += [f"{variable(r)} = {definition(r, records)}" for r in records]
        (target / f"{file}.py").write_text("\n\n".join(lines) + "\n")
