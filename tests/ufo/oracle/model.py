"""Reads a UFO folder, and evaluates its parameters and couplings."""

import builtins
import cmath
import functools
import re
from collections import defaultdict
from types import SimpleNamespace

CLASSES = {
    "Particle": "particles",
    "Parameter": "parameters",
    "Vertex": "vertices",
    "Coupling": "couplings",
    "Lorentz": "lorentz",
    "CouplingOrder": "orders",
    "Function": "functions",
    "Propagator": "propagators",
    "FormFactor": "form_factors",
}


@functools.cache
def read_folder(folder):
    """Runs the model's files with classes of our own, as theirs may be Python 2."""
    library = SimpleNamespace()

    class Record(SimpleNamespace):
        def __init__(self, **fields):
            super().__init__(**fields)
            self.all.append(self)

        def anti(self):
            colour = self.color if self.color in (1, 8) else -self.color
            changes = {"name": self.antiname, "antiname": self.name, "color": colour}
            return type(self)(**vars(self) | changes | {"pdg_code": -self.pdg_code})

    for name, plural in CLASSES.items():
        setattr(library, f"all_{plural}", found := [])
        setattr(library, name, type(name, (Record,), {"all": found}))
    modules = {"object_library": library}

    def load(name, *arguments):
        file = folder / f"{name}.py"
        if name not in modules:
            if not file.exists():
                return __import__(name, *arguments)
            names = {"__builtins__": vars(builtins) | {"__import__": load}}
            exec(file.read_text(), names)
            modules[name] = SimpleNamespace(**names)
        return modules[name]

    for name in ("function_library", "coupling_orders", "vertices"):
        load(name)
    return library


def read_card(file):
    """Maps (BLOCK, code...) to the value."""
    values, block = {}, None
    for line in file.read_text().upper().splitlines():
        words = line.partition("#")[0].split()
        if words[:1] == ["BLOCK"]:
            block = words[1]
        elif words[:1] == ["DECAY"]:
            values["DECAY", int(words[1])] = float(words[2])
        elif words:
            values[block, *map(int, words[:-1])] = float(words[-1])
    return values


def is_supported(particle):
    """Leaves out Goldstone bosons and ghosts too, as the gauge is the unitary one."""
    marks = ("goldstone", "goldstoneboson", "GoldstoneBoson", "propagator")
    marked = any(getattr(particle, mark, False) for mark in marks)
    return particle.spin in (1, 2, 3) and abs(particle.color) != 6 and not marked


class Model:
    """Inputs come from `settings`, else the card, else the model's own defaults."""

    def __init__(self, folder, card=None, **settings):
        ufo = read_folder(folder)
        card = card or folder / "restrict_default.dat"
        entries = read_card(card) if card.exists() else {}
        self.values = names = {"cmath": cmath}
        for function in ufo.all_functions:
            text = f"lambda {', '.join(function.arguments)}: {function.expression}"
            names[function.name] = eval(text, names)
        for p in ufo.all_parameters:
            if p.nature == "external":
                default = entries.get((p.lhablock.upper(), *p.lhacode), p.value)
                names[p.name] = float(settings.pop(p.name, default))
            else:
                names[p.name] = eval(p.value, names)
        assert not settings, f"unknown parameters: {settings}"

        self.orders = {order.name: order for order in ufo.all_orders}
        self.particles = {p.pdg_code: p for p in ufo.all_particles}
        self.codes = {p.name.lower(): p.pdg_code for p in ufo.all_particles}

        # The vertices that join some particles into one more, by their sorted codes.
        # A vertex is symmetric in identical legs, so one way to attach it is enough.
        self.vertices = defaultdict(list)
        for vertex in ufo.all_vertices:
            if all(map(is_supported, vertex.particles)):
                self.add_vertex(vertex)

    def add_vertex(self, vertex):
        pieces = [
            (vertex.color[c], vertex.lorentz[k].structure, value, coupling.order)
            for (c, k), coupling in vertex.couplings.items()
            if (value := eval(coupling.value, self.values)) != 0
        ]
        codes = [particle.pdg_code for particle in vertex.particles]
        for code in set(codes) if pieces else ():
            free = codes.index(code) + 1
            others = sorted((c, leg) for leg, c in enumerate(codes, 1) if leg != free)
            joined, legs = zip(*others)
            self.vertices[joined].append((codes, free, legs, pieces))

    def code(self, name):
        return int(name) if re.fullmatch(r"-?\d+", name) else self.codes[name.lower()]

    def anti(self, code):
        return -code if -code in self.particles else code

    def mass(self, code):
        return self.values[self.particles[code].mass.name].real

    def width(self, code):
        return self.values[self.particles[code].width.name].real
