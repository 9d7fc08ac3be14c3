"""Convert a UFO model to the file that bgme's `model=FILE` reads, without running the model's code.

UFO: Degrande et al., arXiv:1108.2040. The output is described in docs/model-file.md.
"""

from .command import main
from .errors import ModelError
from .model import convert

__all__ = ["ModelError", "convert", "main"]
