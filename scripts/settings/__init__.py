"""One generator a program. Each gives the program's types in every version, the oldest first."""

from collections.abc import Callable

from . import go_programs
from .table import Sources, Versions

GENERATORS: dict[str, Callable[[Sources], Versions]] = {
    "alertmanager": go_programs.alertmanager,
    "prometheus": go_programs.prometheus,
}
