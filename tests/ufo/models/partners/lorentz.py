import form_factors
from object_library import Lorentz, all_lorentz


def lorentz(particles, structure):
    fields = {"spins": [particle.spin for particle in particles]}
    if "Falling" in structure:
        fields["formfactors"] = [form_factors.Falling]
    return Lorentz(name="L%d" % (len(all_lorentz) + 1), structure=structure, **fields)
