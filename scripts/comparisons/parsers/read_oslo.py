"""Reads one input a line, in hexadecimal, and prints what oslo.config makes of its option `k`."""

import importlib
import json
import sys
from tempfile import NamedTemporaryFile

cfg = importlib.import_module("oslo_config.cfg")


def read(path: str) -> object:
    options = cfg.ConfigOpts()
    options.register_opt(cfg.MultiStrOpt("k"), group="s")
    sections: dict[str, dict[str, list[str]]] = {}
    try:
        cfg.ConfigParser(path, sections).parse()
        options(args=[], default_config_files=[path], default_config_dirs=[])
        values = options.s.k
    except (cfg.ParseError, cfg.ConfigFileParseError):
        return False
    except cfg.NoSuchOptError:
        return True
    is_alone = list(sections) == ["s"] and list(sections["s"]) == ["k"]
    return [[["s", "k"], value] for value in values] if is_alone else True


for line in sys.stdin:
    with NamedTemporaryFile() as file:
        file.write(bytes.fromhex(line))
        file.flush()
        print(json.dumps(read(file.name)))
