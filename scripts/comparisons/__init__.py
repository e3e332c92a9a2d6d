"""Seeded generators of awkward configs, each paired with the real parser of a dialect."""

from . import emitters, go_libraries, python_and_java, servers, shell, trees
from .frame import Comparison

ALL: list[Comparison] = [
    *emitters.COMPARISONS,
    *go_libraries.COMPARISONS,
    *python_and_java.COMPARISONS,
    *servers.COMPARISONS,
    *shell.COMPARISONS,
    *trees.COMPARISONS,
]
