from object_library import Parameter, all_parameters  # noqa: F401


def given(name, value, block, *code):
    kind = {"nature": "external", "type": "real", "texname": name}
    return Parameter(name=name, value=value, lhablock=block, lhacode=list(code), **kind)


def derived(name, value, type="real"):
    return Parameter(name=name, value=value, nature="internal", type=type, texname=name)


# restrict_default.dat changes aS, Me, Mgo, ye, yN and N1x2.
ZERO = derived("ZERO", "0.0")
given("aEWM1", 128.0, "SMINPUTS", 1)
given("aS", 0.118, "SMINPUTS", 3)
MB, Me = given("MB", 40.0, "MASS", 5), given("Me", 0.5, "MASS", 11)
MZ, WZ = given("MZ", 91.0, "MASS", 23), given("WZ", 2.5, "DECAY", 23)
MH, WH = given("MH", 125.0, "MASS", 25), given("WH", 4.0, "DECAY", 25)
Msu, Wsu = given("Msu", 180.0, "MASS", 1000002), given("Wsu", 0.0, "DECAY", 1000002)
Mgo, Wgo = given("Mgo", 500.0, "MASS", 1000021), given("Wgo", 0.0, "DECAY", 1000021)
Mn1 = given("Mn1", 60.0, "MASS", 1000022)
Mn2, Wn2 = given("Mn2", -210.0, "MASS", 1000023), given("Wn2", 9.0, "DECAY", 1000023)
Mlq = given("Mlq", 230.0, "MASS", 9000001)
Mxq = given("Mxq", 150.0, "MASS", 9000002)
Mv8 = given("Mv8", 260.0, "MASS", 9000003)
Mdd = given("Mdd", 140.0, "MASS", 9000004)
Modd = given("Modd", 300.0, "MASS", 39)
given("N1x2", 0.1, "NMIX", 1, 2)
given("N2x1", -0.3, "NMIX", 2, 1)
given("Lambda", 600.0, "COUPLINGS", 1)
given("angle", 0.7, "COUPLINGS", 2)
given("ye", 0.2, "COUPLINGS", 3)
given("yN", 0.3, "COUPLINGS", 4)
given("yL", 0.6, "COUPLINGS", 5)

derived("G", "2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)")
derived("ee", "cmath.sqrt(4*cmath.pi/aEWM1)")
derived("gZ", "ee*sec(angle)")
derived("phase", "cmath.cos(angle) + complex(0,1)*cmath.sin(angle)", "complex")
derived("mixing", "N1x2 + complex(0,1)*N2x1", "complex")
derived("mu", "mean(MZ,MH)")
