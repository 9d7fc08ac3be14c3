"""Print the bias of the default tables, and draw it as the manual's figure.

Usage: sampling_bias.py LIBBGME SELTZER_BERGER_TABLE OUTPUT_SVG
"""

import ctypes
import sys
from typing import Any

from style import COLOURS, panels, save

MODELS = ("compton", "moller", "bhabha", "seltzer-berger")
# The inverse-CDF methods draw from the same distributions as these.
METHODS = {"alias-linear": "cdf-linear", "alias": "cdf"}
STEPS_PER_DECADE, ENERGIES_PER_STEP, N_VALUES = 4, 17, 2001

Curve = list[tuple[float, float]]


class Sampler:
    def __init__(self, library: ctypes.CDLL, model: str, options: str) -> None:
        self.library, self.handle = library, ctypes.c_void_p()
        out = ctypes.byref(self.handle)
        if library.bgme_sampler_create(model.encode(), options.encode(), out):
            library.bgme_last_error.restype = ctypes.c_char_p
            sys.exit(library.bgme_last_error().decode())

    def cdf(self, energy: float) -> list[float]:
        """Over the range of values, closely spaced at its lower end; [] off the table."""
        at, low, high = ctypes.c_double(energy), ctypes.c_double(), ctypes.c_double()
        ends = ctypes.byref(low), ctypes.byref(high)
        if self.library.bgme_sampler_range(self.handle, at, *ends):
            return []
        shares = [i / N_VALUES for i in range(N_VALUES)]
        if low.value:
            values = [low.value * (high.value / low.value) ** s for s in shares]
        else:  # Compton: even in the logarithm of the scattered photon's energy.
            values = [energy * (1 - (1 - high.value / energy) ** s) for s in shares]
        array = ctypes.c_double * N_VALUES
        below, count = array(), ctypes.c_size_t(N_VALUES)
        self.library.bgme_sampler_cdf(self.handle, at, count, array(*values), below)
        return list(below)


def measure(table: Sampler, exact: Sampler) -> Curve:
    """Energies in GeV, each with the worst bias around it."""
    curve = []
    for step in range(-7 * STEPS_PER_DECADE, 2 * STEPS_PER_DECADE):
        worst = 0.0
        for i in range(ENERGIES_PER_STEP):
            energy = 10 ** ((step + (i + 0.5) / ENERGIES_PER_STEP) / STEPS_PER_DECADE)
            pairs = zip(table.cdf(energy), exact.cdf(energy))
            worst = max([worst, *(abs(a - b) for a, b in pairs)])
        if worst:
            curve.append((10 ** ((step + 0.5) / STEPS_PER_DECADE), worst))
    return curve


def draw(library: ctypes.CDLL, data: str) -> Any:
    figure, all_axes = panels(1, len(MODELS), (8, 3), sharex=True, sharey=True)
    for axes, model in zip(all_axes, MODELS):
        options = f'data="{data}"' * (model == "seltzer-berger")
        exact = Sampler(library, model, f"{options} method=rejection")
        for colour, (method, twin) in zip(COLOURS, METHODS.items()):
            table = Sampler(library, model, f"{options} method={method}")
            energies, biases = zip(*measure(table, exact))
            print(f"{model:15} {method:13} {max(biases):.1e}")
            axes.loglog(energies, biases, color=colour, label=f"{method}, {twin}")
        axes.set_title(model)
        axes.set_xticks([1e-6, 1e-3, 1], ["1 keV", "1 MeV", "1 GeV"])
        axes.minorticks_off()
    all_axes[0].set(ylabel="bias", xlim=(1e-7, 1e2), ylim=(1e-7, 1e-3))
    figure.supxlabel("kinetic energy of the primary", fontsize="medium")
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    save(draw(ctypes.CDLL(sys.argv[1]), sys.argv[2]), sys.argv[3], legend_columns=2)
