from object_library import Lorentz, all_lorentz


def lorentz(particles, structure):
    spins = [particle.spin for particle in particles]
    return Lorentz(name=f"L{len(all_lorentz) + 1}", spins=spins, structure=structure)
