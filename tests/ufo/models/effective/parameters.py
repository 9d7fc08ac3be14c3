from object_library import Parameter, all_parameters  # noqa: F401


def given(name, value, block, *code):
    kind = {"nature": "external", "type": "real", "texname": name}
    return Parameter(name=name, value=value, lhablock=block, lhacode=list(code), **kind)


def derived(name, value, type="real"):
    return Parameter(name=name, value=value, nature="internal", type=type, texname=name)


ZERO = derived("ZERO", "0.0")
given("aEWM1", 128.0, "SMINPUTS", 1)
given("aS", 0.118, "SMINPUTS", 3)
MT, WT = given("MT", 173.0, "MASS", 6), given("WT", 0.0, "DECAY", 6)
MZ, WZ = given("MZ", 91.0, "MASS", 23), given("WZ", 2.5, "DECAY", 23)
MH, WH = given("MH", 125.0, "MASS", 25), given("WH", 4.0, "DECAY", 25)
MY, WY = given("MY", 400.0, "MASS", 32), given("WY", 20.0, "DECAY", 32)
MO = given("MO", 210.0, "MASS", 9000001)

COEFFICIENTS = {
    "Lambda": 700.0,
    "cH": 3.1,
    "cHdual": -2.3,
    "cHH": 0.4,
    "cO": 0.35,
    "cG": 0.7,
    "cGdual": -0.45,
    "cT": 0.3,
    "cTdual": 0.2,
    "cU": 0.25,
    "cA": -0.15,
    "cV": 0.9,
    "cS": 0.6,
    "cTensor": 0.5,
    "cTTTT": 0.8,
    "cY": 1.2,
    "cE": 0.3,
    "angle": 0.6,
}
for code, (name, value) in enumerate(COEFFICIENTS.items(), 1):
    given(name, value, "OPERATORS", code)

derived("G", "2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)")
derived("ee", "cmath.sqrt(4*cmath.pi/aEWM1)")
derived("gH", "cH*G**2/(8*cmath.pi**2*Lambda)")
derived("phase", "cmath.exp(complex(0,1)*angle)", "complex")
MX = derived("MX", "cmath.sqrt(MZ**2 + MH**2)*cmath.cos(angle)")
