"""Seeded templates: mostly well typed, so that most of them run to their end."""

from pathlib import Path
from random import Random

from . import literals, sheet
from .signatures import SIGNATURES, Signature

WRONG_SORT = 0.04
EVERYDAY_SORTS = ["text", "text", "number", "int", "bool", "list", "map", "map"]
VIEWS = ["", "", " | toJson", " | toYaml", ' | printf "%T %[1]v"']


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.variables: list[str] = []

    def constant(self, sort: str) -> str:
        random = self.random
        match sort:
            case "small":
                return str(random.choice([-2, -1, 0, 0, 1, 1, 2, 2, 3, 5]))
            case "int":
                return str(random.randint(-3, 14))
            case "number":
                spelt = random.choice(literals.NUMBERS)
                return random.choice([spelt, spelt, f'"{spelt}"'])
            case "bool":
                return random.choice(["true", "false"])
            case "time":
                moment = random.choice(["2024-02-29T23:59:58.25Z", "1969-07-01T04:05:06+05:30"])
                return f'(toDate "2006-01-02T15:04:05Z07:00" "{moment}")'
            case "list" | "map":
                return self.reference(sort)
            case "parts":
                return f"(urlParse {self.constant('url')})"
            case _:
                return literals.quoted(literals.STRINGS[sort](random))

    def reference(self, sort: str) -> str:
        return f"$.Values.{sort}{self.random.randrange(literals.VALUES_OF_A_SORT)}"

    def anything(self, depth: int) -> str:
        random = self.random
        if random.random() < 0.6:
            return self.operand(random.choice(EVERYDAY_SORTS), depth)
        if depth > 0 and random.random() < 0.4:
            return self.call_giving("any", depth)
        field = f"{self.reference('map')}.{random.choice('abc')}"
        own = [f"{it.rstrip('.')}.a" if random.random() < 0.1 else it for it in self.variables]
        return random.choice([self.reference("any"), field, "$.Values.absent", "nil", *own * 2])

    def operand(self, sort: str, depth: int) -> str:
        random = self.random
        is_strict, sort = sort.endswith("!"), sort.removesuffix("!")
        if sort == "any" or (not is_strict and random.random() < WRONG_SORT):
            return self.anything(depth)
        # What is stored in a map is a copy, because Helm crashes on a map that contains itself.
        if sort == "copy":
            return f"(first (deepCopy (list {self.anything(depth)})))"
        if sort == "copiedmap":
            return f"(deepCopy {self.operand('map', depth)})"
        if depth > 0 and random.random() < 0.5 and any(it.result == sort for it in SIGNATURES):
            return self.call_giving(sort, depth)
        if sort in literals.VALUE_SORTS and random.random() < 0.4:
            return self.reference(sort)
        return self.constant(sort)

    def call_giving(self, sort: str, depth: int) -> str:
        signature = self.random.choice([it for it in SIGNATURES if it.result == sort])
        return f"({self.call(signature, depth - 1)})"

    def call(self, signature: Signature, depth: int) -> str:
        arguments = [
            self.operand(sort.removesuffix("*"), depth)
            for sort in signature.parameters
            for _ in range(self.random.choice([0, 1, 1, 2, 3]) if sort.endswith("*") else 1)
        ]
        if arguments and arguments[-1] != "nil" and self.random.random() < 0.3:
            return " ".join([arguments.pop(), "|", signature.name, *arguments])
        return " ".join([signature.name, *arguments])

    def action(self, inside: str) -> str:
        opening, closing = self.random.choices([("{{ ", " }}"), ("{{- ", " -}}")], [5, 1], k=2)
        return opening[0] + inside + closing[1]

    def shown(self, depth: int) -> str:
        signature = self.random.choice(SIGNATURES)
        # `%#v` shows the private fields of Go's structs, which docs/helm.md lists as a difference.
        is_struct = signature.result == "time" or signature.name == "semver"
        view = self.random.choice(VIEWS if is_struct else [*VIEWS, ' | printf "%#v"'])
        return self.action(self.call(signature, depth) + view)

    def block(self, depth: int, *declared: str) -> str:
        outer, self.variables = self.variables, [*self.variables, *declared]
        count = self.random.randint(1, 2)
        body = "".join(self.statement(depth - 1) for _ in range(count))
        self.variables = outer
        return body

    def statement(self, depth: int) -> str:
        random, action = self.random, self.action
        match random.randrange(7 if depth > 0 else 4):
            case 0:
                return self.shown(0)
            case 1:
                return action(random.choice(self.variables or ["$.Values.any0"])) + " \n "
            case 2:
                declaration = action(f"$v := {self.anything(1)}")
                self.variables.append("$v")
                return declaration
            case 3:
                return action(f"$v = {self.anything(1)}") if "$v" in self.variables else "t "
            case 4:
                head, body = f"if {self.anything(1)}", self.block(depth)
            case 5:
                head, body = f"with {self.anything(1)}", self.block(depth, ".")
            case _:
                head = f"range $k, $e := {self.operand(random.choice(['list!', 'map!']), 1)}"
                body = self.block(depth, ".", "$k", "$e")
                jump = random.choice(["break", "continue"])
                body += random.choice(["", f"{{{{ if $e }}}}{action(jump)}{{{{ end }}}},"])
        otherwise = action("else") + self.block(0) if random.random() < 0.4 else ""
        return action(head) + body + otherwise + action("end")

    def snippet(self) -> str:
        if self.random.random() < 0.15:
            return "{{/**/}}" + self.block(3)
        return self.shown(self.random.choice([0, 0, 1, 2]))


def write(path: Path, seed: str, count: int) -> None:
    """A sheet of `count` snippets with their answers, and its values."""
    random = Random(seed)
    path.with_suffix(".yaml").write_text(literals.values_file(random))
    heading = f"# Generated by scripts/snippets/generate.py from the seed {seed!r}."
    snippets = [Writer(random).snippet() for _ in range(count)]
    sheet.write(path, [heading, *snippets])
