from __future__ import division

import parameters as Param
import propagators as Prop
from object_library import Particle, all_particles  # noqa: F401

ZERO = Param.ZERO


def particle(code, names, spin, color, charge=0, mass=ZERO, width=ZERO, **more):
    name, antiname = names.split()
    more.update(name=name, antiname=antiname, texname="", antitexname="")
    more.update(pdg_code=code, spin=spin, color=color, charge=charge)
    return Particle(mass=mass, width=width, **more)


g = particle(21, "g g", 3, 8)
a = particle(22, "a a", 3, 1)
z = particle(23, "Z Z", 3, 1, 0, Param.MZ, Param.WZ)
h = particle(25, "H H", 1, 1, 0, Param.MH, Param.WH)
u = particle(2, "u u~", 2, 3, 2 / 3)
b = particle(5, "b b~", 2, 3, -1 / 3, Param.MB)
e = particle(11, "e- e+", 2, 1, -1, Param.Me)
su = particle(1000002, "su su~", 1, 3, 2 / 3, Param.Msu, Param.Wsu)
go = particle(1000021, "go go", 2, 8, 0, Param.Mgo, Param.Wgo)
n1 = particle(1000022, "n1 n1", 2, 1, 0, Param.Mn1)
n2 = particle(1000023, "n2 n2", 2, 1, 0, Param.Mn2, Param.Wn2)
lq = particle(9000001, "lq lq~", 1, -3, 1 / 3, Param.Mlq)
xq = particle(9000002, "xq xq~", 2, -3, -2 / 3, Param.Mxq)
v8 = particle(9000003, "v8 v8", 3, 8, 0, Param.Mv8)
dd = particle(9000004, "d++ d--", 1, 1, 2, Param.Mdd)
ubar, bbar, ebar, subar = u.anti(), b.anti(), e.anti(), su.anti()
lqbar, xqbar, ddbar = lq.anti(), xq.anti(), dd.anti()

# A Goldstone boson and a ghost, which the unitary gauge leaves out
g0 = particle(250, "G0 G0", 1, 1, 0, Param.MZ, goldstoneboson=True)
gh = particle(82, "ghG ghG~", -1, 8)
ghbar = gh.anti()

gr = particle(39, "gr gr", 5, 1, 0, Param.Modd)
gv = particle(1000039, "gv gv", 4, 1, 0, Param.Modd)
six = particle(9000005, "six six~", 1, 6, 4 / 3, Param.Modd)
cp = particle(9000006, "cp cp", 1, 1, 0, Param.Modd, propagator=Prop.massless_pole)
sixbar = six.anti()
