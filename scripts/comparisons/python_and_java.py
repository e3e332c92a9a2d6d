"""Python's configparser and Java's Properties."""

import configparser
import io
from functools import partial

from .frame import PARSERS, Answer, Comparison, Settings, program
from .settings_files import SettingsFile

CONFIGPARSER = SettingsFile(
    headers=["[s]", "[S]", "[t]", "[DEFAULT]", "[ a b ]", "[a]b]"],
    keys=["a", "b", "A", "a b", "É", "[x", "c.d_e"],
    signs=["=", " = ", " = ", ": ", "\t=  "],
    quotes=['"', "'"],
    special=["%%", "%%", "%(a)s", "%(B)s", "\n  ", "\n\n\t", "\n  # c\n  ", "\x1c"],
)
PROPERTIES = SettingsFile(
    headers=[],
    keys=["a", "b.c", "a\\ b", "a\\=b", "\\#a", "é", "\\u0061", ""],
    signs=["=", " = ", ":", " ", "\f:= "],
    quotes=['"'],
    special=["\\\n  ", "\\\r\n", "\\\\", "\\n", "\\f", "\\u00e9", "\\ud83d\\ude00", "\\u12"],
)


def read_with_python(source: bytes, raw: bool) -> Answer:
    """Load the file, then ask for every value of every section."""
    parser = configparser.RawConfigParser() if raw else configparser.ConfigParser()
    settings: Settings = []
    try:
        parser.read_file(io.TextIOWrapper(io.BytesIO(source), encoding="utf-8"))
        for section in parser.sections():
            settings += [([section, key], value) for key, value in parser[section].items()]
    except (configparser.Error, UnicodeDecodeError):
        return False
    for key, written in parser.defaults().items():
        try:
            settings.append((["DEFAULT", key], parser["DEFAULT"][key]))
        except configparser.InterpolationError as error:
            # A default may refer to an option that only the sections have.
            if isinstance(error, configparser.InterpolationSyntaxError) or not parser.sections():
                return False
            settings.append((["DEFAULT", key], written))
    return settings


def ask_python(inputs: list[bytes], raw: bool) -> list[Answer]:
    return [read_with_python(source, raw) for source in inputs]


COMPARISONS = [
    Comparison("configparser", "configparser", CONFIGPARSER, partial(ask_python, raw=False)),
    Comparison(
        "configparser-raw",
        "configparser-raw",
        CONFIGPARSER,
        partial(ask_python, raw=True),
        recorded=30,
    ),
    Comparison(
        "properties",
        "properties",
        lambda random: PROPERTIES(random).decode(errors="ignore").encode(),
        program("java", PARSERS / "ReadProperties.java"),
    ),
]
