"""A whole program in blocks: one loop over them calls a scheme made of short loops over the columns."""

from dataclasses import replace

from .block_data import Array, Blocking, Scope, is_used
from .block_hazards import HAZARDS
from .block_sweeps import OPTIONS, flux, level_by_level, surface_array, surface_loop, sweep, work_array
from .choices import Choices
from .program import HEADERS, QUIET, joined
from .text import Lines, braced, controlled

FIELDS = {"t": "kl", "q": "kl", "rate": "hl", "species": "mkl", "ground": "l"}
BAND = "3 * nproma + 8"
OVER_BLOCKS = "for (int b = 0; b < nblocks; b++)"
# Each routine gets those of these that it uses.
COMMON = {
    "once": "double *once",
    "band": "double *band",
    "events": "int *events",
    "counts": "const int *counts",
}
HELPERS = """\
static void fill(int count, void *array, int salt) {
    for (int n = 0; n < count; n++)
        ((double *)array)[n] = (n * 7 + salt) % 23 * 0.17 - 1.9;
}

static void digest(const char *name, int count, const void *array) {
    double sum = 0;
    for (int n = 0; n < count; n++)
        sum += ((const double *)array)[n] * (1 << n % 11);
    printf("%s %a\\n", name, sum);
}"""


def statements(scope: Scope, choices: Choices, most: int, hazards: int) -> Lines:
    """`hazards` is the percentage of statements that treat the block as a whole."""
    lines, inherited = [], len(scope.heap)
    kinds = {sweep: 8, work_array: 5, flux: 3, surface_loop: 1, surface_array: 1, level_by_level: 2}
    for own in choices.several("statement", 1 if scope.is_nested else 3, most):
        inner = replace(scope, arrays=list(scope.arrays), scalars=list(scope.scalars), is_nested=True)
        if own.chance("is of the block", hazards):
            lines += own.pick("hazard", HAZARDS)(scope, own / "hazard's")
        elif scope.is_nested or not own.chance("is nested", 22):
            lines += own.weighted("kind", kinds)(scope, own / "kind's")
        elif own.chance("is a call", 50):
            lines += call(inner, own / "routine", hazards)
        else:
            lines += choice(inner, own / "choice", hazards)
    while len(scope.heap) > inherited:
        lines.append(f"free({scope.heap.pop()});")
    return lines


def choice(scope: Scope, choices: Choices, hazards: int) -> Lines:
    other = replace(scope, arrays=list(scope.arrays), scalars=list(scope.scalars))
    test = choices.pick("test", [*OPTIONS, "once[1] > 0", *(f"{name} > 0.3" for name in scope.scalars)])
    lines = braced(f"if ({test})", statements(scope, choices / "then", 2, hazards))
    if choices.chance("has else", 30):
        lines += braced("else", statements(other, choices / "else", 2, hazards))
    return lines


def define(scope: Scope, name: str, choices: Choices, most: int, hazards: int) -> list[str]:
    """Returns the names of its parameters."""
    given = list(scope.arrays)
    scope = replace(scope, top=[], scalars=[], heap=[], declares_at_top=choices.chance("declares at top", 40))
    body = statements(scope, choices, most, hazards)
    body = [f"int {scope.counter};", "double x;", *scope.top, *body] if scope.declares_at_top else body
    parameters = {integer: f"int {integer}" for integer in scope.blocking.arguments()}
    parameters |= {array.name: array.parameter() for array in given if is_used(array.name, body)}
    parameters |= {name: text for name, text in COMMON.items() if is_used(name, body)}
    scope.routines.append(braced(f"static void {name}({', '.join(parameters.values())})", body))
    return list(parameters)


def call(scope: Scope, choices: Choices, hazards: int) -> Lines:
    name = scope.fresh("process")
    parameters = define(
        replace(scope, counter=choices.pick("counter", ["jl", "jc"])), name, choices, 3, hazards
    )
    return [f"{name}({', '.join(parameters)});"]


def sizes(blocking: Blocking, choices: Choices) -> tuple[Lines, Lines]:
    """For file scope and for `main`. No analysis knows the values at run time, but it may relate them."""
    shape = {"nproma": blocking.nproma, "nlev": blocking.nlev}
    fixed = {"nblocks": blocking.nblocks, **(shape if blocking.has_fixed_sizes else {})}
    values = {"npoints": blocking.npoints, "ktop": choices.below("ktop", 4), "unset": 0}
    values |= {"option": choices.pick("option", [1, 0]), **({} if blocking.has_fixed_sizes else shape)}
    form = choices.weighted("form", {'atoi("{}")': 5, "argc - 1 + {}": 1})
    tables = {"starts": blocking.starts, "counts": blocking.counts}
    return [f"enum {{ {', '.join(f'{name} = {value}' for name, value in fixed.items())} }};"], [
        f"const int {', '.join(f'{name} = {form.format(value)}' for name, value in values.items())};",
        *(f"int {name}[] = {{{', '.join(map(str, table))}}};" for name, table in tables.items()),
    ]


class Storage:
    """Keeps each field in one array for all blocks, or each block in a struct of arrays or of pointers."""

    def __init__(self, blocking: Blocking, fields: list[Array], choices: Choices) -> None:
        kinds = {"arrays": 4, "pointers": 1, "members": 2 * blocking.has_fixed_sizes}
        self.fields, self.kind = fields, choices.weighted("kind", kinds)

    def of_block(self, array: Array) -> str:
        if self.kind != "arrays":
            return f"blocks[b].{array.name}"
        return f"{array.name} + b * {array.length()}" if array.is_flat else f"{array.name}[b]"

    def record(self) -> Lines:
        if self.kind == "arrays":
            return []
        members = [
            f"void *{a.name};" if self.kind == "pointers" else f"{a.declaration()};" for a in self.fields
        ]
        return [*braced("static struct", members), "blocks[nblocks];"]

    def creation(self) -> Lines:
        if self.kind == "arrays":
            return [f"{a.pointer('nblocks')};" for a in self.fields]
        lines = [f"{self.of_block(a)} = malloc(sizeof({a.element}) * {a.length()});" for a in self.fields]
        return braced(OVER_BLOCKS, lines) if self.kind == "pointers" else []

    def destruction(self) -> Lines:
        if self.kind == "arrays":
            return [f"free({array.name});" for array in self.fields]
        lines = [f"free({self.of_block(array)});" for array in self.fields]
        return braced(OVER_BLOCKS, lines) if self.kind == "pointers" else []


def region(arguments: list[str], choices: Choices) -> Lines:
    pragma = "#pragma hybrid parallelRegion domName(b, jl)" + " reduction(+: events)" * (
        "&events" in arguments
    )
    lines = [pragma, *controlled(OVER_BLOCKS, [f"scheme({', '.join(arguments)});"])]
    return braced("for (int step = 0; step < 2; step++)", lines) if choices.chance("has steps", 30) else lines


def generate(choices: Choices) -> dict[str, str]:
    """Returns the text of each file."""
    blocking, flat = Blocking(choices / "blocking"), choices.pick("flat", [0, 0, 30, 100])
    top = Array("top", "l", "int")
    reals = [Array(name, axes, is_flat=choices.chance(f"flat {name}", flat)) for name, axes in FIELDS.items()]
    scope, storage = Scope(blocking, [top, *reals], []), Storage(blocking, [top, *reals], choices / "storage")
    parameters = define(scope, "scheme", choices / "scheme", 8, choices.pick("hazards", [0, 10, 20, 40]))

    arguments = blocking.arguments() | {array.name: storage.of_block(array) for array in storage.fields}
    arguments |= {"once": "once[b]", "band": "band[b]", "events": "&events", "counts": "counts"}
    lengths = {array.name: array.length() for array in reals} | {"once": "2", "band": BAND}
    fills = [
        f"fill({length}, {arguments[name]}, b + {salt});"
        for salt, (name, length) in enumerate(lengths.items())
    ]
    fills += controlled(
        "for (int n = 0; n < nproma; n++)", [f"((int *){arguments['top']})[n] = (n + b) * 5 % nlev;"]
    )
    digests = [f'digest("{name}", {length}, {arguments[name]});' for name, length in lengths.items()]

    constants, main = sizes(blocking, choices / "sizes")
    main += [*storage.creation(), f"double once[nblocks][2], band[nblocks][{BAND}];", "int events = 0;"]
    main += braced(OVER_BLOCKS, fills) + region([arguments[name] for name in parameters], choices)
    main += [
        *braced(OVER_BLOCKS, digests),
        'printf("%d events\\n", events);',
        *storage.destruction(),
        "return 0;",
    ]
    head = [
        "#include <assert.h>",
        *HEADERS,
        *(f'#pragma GCC diagnostic ignored "-W{name}"' for name in QUIET),
    ]
    whole = braced("int main(int argc, char **argv)", main)
    return {"main.c": joined(head, constants + storage.record(), [HELPERS], *scope.routines, whole)}
