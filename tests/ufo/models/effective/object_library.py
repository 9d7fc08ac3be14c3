all_particles, all_parameters, all_vertices, all_couplings = [], [], [], []
all_lorentz, all_orders, all_functions = [], [], []


class Record:
    def __init__(self, **fields):
        vars(self).update(fields)
        self.all.append(self)


class Particle(Record):
    all = all_particles

    def anti(self):
        changes = {
            "pdg_code": -self.pdg_code,
            "name": self.antiname,
            "antiname": self.name,
            "color": self.color if self.color in (1, 8) else -self.color,
            "charge": -self.charge,
        }
        return Particle(**vars(self) | changes)


class Parameter(Record):
    all = all_parameters


class Vertex(Record):
    all = all_vertices


class Coupling(Record):
    all = all_couplings


class Lorentz(Record):
    all = all_lorentz


class CouplingOrder(Record):
    all = all_orders


class Function(Record):
    all = all_functions
