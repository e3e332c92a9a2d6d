#!/usr/bin/env python3
"""Ask the real tools again, and rewrite the answers in tests/data.

Helm 4.2.0 and 3.19.0 are found through the environment variables HELM4 and HELM3.
"""

import argparse
import importlib
import sys
from pathlib import Path

sys.dont_write_bytecode = True


def main() -> None:
    known = sorted(path.stem for path in Path(__file__).parent.glob("recorders/[!_]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"default: {', '.join(known)}")
    topics = parser.parse_args().topics or known
    if unknown := set(topics) - set(known):
        parser.error(f"no recorder for {', '.join(sorted(unknown))}")
    for topic in topics:
        print(f"recording {topic}", flush=True)
        importlib.import_module(f"recorders.{topic}").record()


if __name__ == "__main__":
    main()
