"""Seeded generators of awkward configs, each paired with the real parser of a dialect."""

from . import (
    databases,
    emitters,
    go_libraries,
    own_formats,
    python_and_java,
    servers,
    shell,
    source_code,
    trees,
)
from .frame import Comparison

ALL: list[Comparison] = [
    *databases.COMPARISONS,
    *emitters.COMPARISONS,
    *go_libraries.COMPARISONS,
    *own_formats.COMPARISONS,
    *python_and_java.COMPARISONS,
    *servers.COMPARISONS,
    *shell.COMPARISONS,
    *source_code.COMPARISONS,
    *trees.COMPARISONS,
]
