import parameters as Param
from object_library import Particle, all_particles  # noqa: F401

ZERO = Param.ZERO


def particle(code, names, spin, color, charge=0, mass=ZERO, width=ZERO):
    name, antiname = names.split()
    text = {"name": name, "antiname": antiname, "texname": "", "antitexname": ""}
    numbers = {"pdg_code": code, "spin": spin, "color": color, "charge": charge}
    return Particle(mass=mass, width=width, **text, **numbers)


g = particle(21, "g g", 3, 8)
a = particle(22, "a a", 3, 1)
z = particle(23, "Z Z", 3, 1, 0, Param.MZ, Param.WZ)
y = particle(32, "y y", 3, 1, 0, Param.MY, Param.WY)
x = particle(9000002, "x x~", 3, 1, 0, Param.MX)
h = particle(25, "H H", 1, 1, 0, Param.MH, Param.WH)
o = particle(9000001, "o o", 1, 8, 0, Param.MO)
u = particle(2, "u u~", 2, 3, 2 / 3)
t = particle(6, "t t~", 2, 3, 2 / 3, Param.MT, Param.WT)
e = particle(11, "e- e+", 2, 1, -1)
xbar, ubar, tbar, ebar = x.anti(), u.anti(), t.anti(), e.anti()
