#!/usr/bin/env python3
"""Make mistakes in configs, and record which of them each program's own validator refuses.

Validators open sockets and look up the hosts that a config names, so this runs only where there
is no network: `unshare --net sh -c 'ip link set lo up; scripts/compare_programs.py ...'`.
`PROGRAM_SAMPLES=DIR cargo test -p helmloupe-programs recorded -- --nocapture` prints the figures.
"""

import argparse
import json
import random
import socket
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from settings.table import Sources
from validators.mistakes import mistakes
from validators.programs import VALIDATORS
from validators.seeds import own_seeds, rendered_seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", help=f"default: {', '.join(VALIDATORS)}")
    parser.add_argument("--installed", type=Path, nargs="+", required=True, help="prefixes")
    parser.add_argument("--into", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, help="take the configs that its charts render")
    parser.add_argument("--helmloupe", default="helmloupe", help="renders them")
    parser.add_argument("--count", type=int, default=100, help="mistakes for each program")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        parser.error("this machine has a network")
    given.into.mkdir(parents=True, exist_ok=True)
    for config in given.configs or VALIDATORS:
        validator = VALIDATORS[config]
        program = Sources(Path(), given.installed).programs(validator.program)[0]
        found = rendered_seeds(config, given.corpus, given.helmloupe) if given.corpus else []
        seeds = []
        for text in map(validator.prepared, found or own_seeds(config)):
            if complaint := validator.complaint(program, text):
                print(f"{config}: a config is left out, since it is refused as it is: {complaint}")
            else:
                seeds.append(text.splitlines())
        for number, lines in enumerate(seeds):
            edits = []
            chance = random.Random(f"{given.seed} {config} {number}")
            for at, line in mistakes(lines, given.count // len(seeds), chance):
                text = "\n".join([*lines[:at], line, *lines[at + 1 :], ""])
                complaint = validator.complaint(program, text)
                if not complaint or not validator.is_about_the_machine(complaint):
                    edits.append(json.dumps([at, line, complaint]))
            head = {"config": config, "version": validator.version(program), "lines": lines}
            samples = json.dumps(head, indent=0)[:-2] + ',\n"edits": [\n' + ",\n".join(edits)
            (given.into / f"{config}-{number}.json").write_text(samples + "\n]}\n")
        print(f"{config}: {len(seeds)} configs", flush=True)


if __name__ == "__main__":
    main()
