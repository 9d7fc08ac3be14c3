"""The run cards of check.py, without the lines that choose who supplies the matrix element."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

FIXED_ORDER = {
    "EVENTS": 0,
    "SHOWER_GENERATOR": "None",
    "FRAGMENTATION": "None",
    "MI_HANDLER": "None",
    "BEAM_REMNANTS": False,
    "GENERATE_RESULT_DIRECTORY": False,
    "SCALES": "VAR{H_TM2/4}",  # So that alpha_s differs from event to event.
}
PDF_SET = "NNPDF31_nnlo_as_0118_mc"
LHC = {
    "BEAMS": 2212,
    "BEAM_ENERGIES": 6500,
    "PDF_LIBRARY": "NNPDFSherpa",
    "PDF_SET": PDF_SET,
    "MPI_PDF_LIBRARY": "NNPDFSherpa",
    "MPI_PDF_SET": PDF_SET,
    "ALPHAS": {"USE_PDF": 0},
}


def particles(**changes: dict[str, float]) -> dict[str, Any]:
    codes = {"b": 5, "t": 6, "mu": 13, "tau": 15, "z": 23, "w": 24, "h": 25}
    return {"PARTICLE_DATA": {codes[name]: change for name, change in changes.items()}}


NARROW: dict[str, float] = {"Width": 0}
FIXED_WIDTHS = {"WIDTH_SCHEME": "Fixed"}


def block(process: str, electroweak: int, integrator: str) -> dict[str, Any]:
    n_legs = len(process.split()) - 1
    orders = {"QCD": n_legs - 2 - electroweak, "EW": electroweak}
    return {
        process: {"Order": orders, "Integrator": integrator, "Integration_Error": 0.01}
    }


@dataclass
class Points:
    """One partonic process at fixed points, with Comix summing over colours."""

    process: str
    electroweak: int
    about: str
    settings: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 1e-10

    def card(self) -> dict[str, Any]:
        beams = {
            "BEAMS": self.process.split()[:2],
            "BEAM_ENERGIES": 500,
            "PDF_LIBRARY": "None",
        }
        processes = {"PROCESSES": [block(self.process, self.electroweak, "Rambo")]}
        # Comix's colour sum crashes where there is no colour to sum.
        coloured = {"1", "2", "5", "6", "21"}.intersection(self.process.split())
        only_set_up = {"INIT_ONLY": 2, "COLOR_SCHEME": "SUM" if coloured else "SAMPLE"}
        return FIXED_ORDER | beams | processes | only_set_up | self.settings


POINTS = [
    Points("21 21 -> 21 21", 0, "ahead of the built-in formula"),
    Points("21 21 -> 21 21 21", 0, "running alpha_s"),
    Points("2 2 -> 2 2 21", 0, "identical quarks"),
    Points("21 21 -> 6 -6 21", 0, "top mass", particles(t={"Mass": 180, "Width": 0})),
    Points("2 -2 -> 5 -5 21", 0, "massive b", particles(b={"Massive": 1, "Mass": 20})),
    Points("1 -1 -> 11 -11 21 21", 2, "complex masses and the Gmu scheme"),
    Points(
        "1 -1 -> 11 -11 21", 2, "fixed widths", FIXED_WIDTHS | particles(z={"Width": 9})
    ),
    Points(
        "11 -11 -> 6 -6 21",
        2,
        "alpha(MZ)",
        {"EW_SCHEME": "alphamZ"} | particles(t=NARROW),
    ),
    Points("11 -11 -> 13 -13 22", 3, "running alpha", {"COUPLINGS": ["Alpha_QED 1"]}),
    Points("11 -11 -> 12 -12 13 -13", 4, "space-like widths, three-boson vertices"),
    Points("2 -5 -> -11 12 21", 2, "quark mixing", {"CKM": {"Order": 3}}),
    Points("1 2 -> 1 2", 2, "colourless exchange"),
    Points("11 -11 -> 23 25", 2, "a Higgs", particles(z=NARROW, w=NARROW, h=NARROW)),
    Points(
        "21 21 -> 6 -6 25",
        1,
        "running Yukawa",
        FIXED_WIDTHS | particles(t=NARROW, h=NARROW),
    ),
    Points(
        "21 21 -> 6 -6 25",
        1,
        "fixed Yukawa",
        {"YUKAWA_MASSES": "Fixed"} | particles(t=NARROW, h=NARROW),
    ),
    Points(
        "11 -11 -> 5 -5 24 -24",
        4,
        "a top width",
        {"YUKAWA_MASSES": "Fixed"} | particles(w=NARROW),
    ),
    Points(
        "11 -11 -> 6 -6 25",
        3,
        "Yukawa and gauge",
        {"YUKAWA_MASSES": "Fixed"} | particles(t=NARROW, h=NARROW),
        1e-2,
    ),
    Points(
        "11 -11 -> 5 -5 24 -24",
        4,
        "a fixed top width",
        FIXED_WIDTHS | particles(w=NARROW),
        1e-2,
    ),
]

# Each must end the run, with `about` in the message.
REFUSALS = [
    Points("21 21 -> 25 21", 1, "No hard process found", particles(h=NARROW)),
    Points("21 21 -> 21 21 21", 0, "the model HEFT", {"MODEL": "HEFT"}),
    Points(
        "11 -11 -> 13 -13 22", 3, "a weak mixing angle", {"EW_SCHEME": "UserDefined"}
    ),
    Points("11 -11 -> 13 -13 22", 3, "switching off Z", particles(z={"Active": 0})),
    Points(
        "2 -2 -> 5 -5 21", 0, "a width for b", particles(b={"Massive": 1, "Width": 1})
    ),
    Points(
        "21 21 -> 6 -6 25", 1, "YUKAWA_MASSES: Fixed", particles(t=NARROW, h=NARROW)
    ),
    Points("21 21 -> 21 21", 0, "mint", {"BGME_OPTIONS": "threads=1 mint=1"}),
]


@dataclass
class Integral:
    """A cross section. Comix brings its own phase space; the plug-in needs one of Sherpa's."""

    process: str
    electroweak: int
    integrator: str
    settings: dict[str, Any]
    nlo_part: str = ""
    error: float = 0.01

    def card(self, integrator: str) -> dict[str, Any]:
        processes = {"PROCESSES": [block(self.process, self.electroweak, integrator)]}
        processes["PROCESSES"][0][self.process]["Integration_Error"] = self.error
        if self.nlo_part:
            processes["PROCESSES"][0][self.process] |= {
                "NLO_Mode": "Fixed_Order",
                "NLO_Order": {"QCD": 1, "EW": 0},
                "NLO_Part": self.nlo_part,
                "RS_Integrator": integrator,
            }
        # By default Sherpa takes a fixed number of steps, whatever the error.
        until_precise = {"FINISH_OPTIMIZATION": False, "PSI": {"STOPOPT": 100}}
        return FIXED_ORDER | processes | until_precise | self.settings


def jets(count: int, least_pt: float, *more_cuts: list[Any]) -> dict[str, Any]:
    finder = {"NJetFinder": {"N": count, "PTMin": least_pt, "R": 0.4, "EtaMax": 3}}
    return {"SELECTORS": [finder, *more_cuts]}


LEP = {"BEAMS": [11, -11], "BEAM_ENERGIES": 45.6, "PDF_LIBRARY": "None"}
Z_WINDOW = ["Mass", 11, -11, 66, 116]

# With its mapping of subprocesses onto each other, Comix's sum is not that of its parts.
UNMAPPED = {"COMIX": {"ALLOW_MAPPING": 0}, "KFACTOR_ALLOW_MAPPING": False}
SUBTRACTED = UNMAPPED | {"DIPOLES": {"AMIN": 1e-5}}

INTEGRALS = [
    Integral("21 21 -> 21 21 21", 0, "VHAAG", LHC | jets(3, 60)),
    Integral(
        "93 93 -> 6 -6 93", 0, "BoostedRambo", LHC | jets(1, 60) | particles(t=NARROW)
    ),
    Integral(
        "21 21 -> 6 -6 21 21",
        0,
        "BoostedRambo",
        LHC | jets(2, 60) | particles(t=NARROW),
    ),
    Integral("11 -11 -> 93 93 93", 2, "VHAAG", LEP | jets(3, 10)),
    Integral("11 -11 -> 93 93 93 93", 2, "VHAAG", LEP | jets(4, 10)),
    Integral("93 93 -> 11 -11 93", 2, "BoostedRambo", LHC | jets(1, 30, Z_WINDOW)),
    Integral(
        "11 -11 -> 93 93 93", 2, "Rambo", LEP | jets(3, 15) | SUBTRACTED, "RS", 0.1
    ),
]
