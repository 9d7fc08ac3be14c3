all_particles, all_parameters, all_vertices, all_couplings = [], [], [], []
all_lorentz, all_orders, all_propagators, all_form_factors = [], [], [], []
all_functions = []


def kind(registry):
    class Record(object):
        def __init__(self, **fields):
            for key, value in fields.iteritems():
                setattr(self, key, value)
            registry.append(self)

    return Record


Parameter, Vertex = kind(all_parameters), kind(all_vertices)
Coupling, Lorentz = kind(all_couplings), kind(all_lorentz)
CouplingOrder, Function = kind(all_orders), kind(all_functions)
Propagator, FormFactor = kind(all_propagators), kind(all_form_factors)


class Particle(kind(all_particles)):
    def anti(self):
        if self.name == self.antiname:
            raise Exception, "%s is its own antiparticle" % self.name
        fields = dict(self.__dict__, name=self.antiname, antiname=self.name)
        fields.update(pdg_code=-self.pdg_code, charge=-self.charge)
        if self.color not in (1, 8):
            fields["color"] = -self.color
        return Particle(**fields)
