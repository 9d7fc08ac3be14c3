"""A plain and slow evaluation of |M|^2 from a UFO folder, to test the product with.

It shares no code with the converter or the library. model.py reads the folder, tensors.py
gives the UFO's symbols as explicit arrays, process.py reads a process and draws momenta,
and amplitude.py has the recursion.
"""

from .amplitude import Amplitude
from .model import Model
from .process import Process

__all__ = ["Amplitude", "Model", "Process"]
