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
# Each routine gets those of these that it uses.
COMMON = {"once": "double *once", "band": "double *band", "events": "int *events"}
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
    lines = []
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
    scope = replace(scope, top=[], scalars=[], declares_at_top=choices.chance("declares at top", 40))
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


def allocation(array: Array) -> tuple[str, str]:
    """The declaration of a field with all its blocks, and the expression for block `b`."""
    memory = f"malloc(sizeof({array.element}) * nblocks * {array.length()})"
    if array.is_flat:
        return f"{array.element} *{array.name} = {memory};", f"{array.name} + b * {array.length()}"
    return f"{replace(array, name=f'(*{array.name})').declaration()} = {memory};", f"{array.name}[b]"


def generate(choices: Choices) -> dict[str, str]:
    """Returns the text of each file."""
    blocking = Blocking(choices / "blocking")
    flat = choices.pick("flat", [0, 0, 30, 100])
    fields = [
        Array(name, axes, is_flat=choices.chance(f"{name} is flat", flat)) for name, axes in FIELDS.items()
    ]
    top = Array("top", "l", "int")
    scope = Scope(blocking, [top, *fields], [])
    parameters = define(scope, "scheme", choices / "scheme", 8, choices.pick("hazards", [0, 10, 20, 40]))

    head, main = sizes(blocking, choices / "sizes")
    main += [allocation(array)[0] for array in (top, *fields)]
    main += [f"double once[nblocks][2], band[nblocks][{BAND}];", "int events = 0;"]
    lengths = {array.name: array.length() for array in fields} | {"once": "2", "band": f"({BAND})"}
    main += [
        f"fill(nblocks * {length}, {name}, {salt});" for salt, (name, length) in enumerate(lengths.items())
    ]
    main += controlled("for (int n = 0; n < nblocks * nproma; n++)", ["((int *)top)[n] = n * 5 % nlev;"])

    arguments = blocking.arguments() | {array.name: allocation(array)[1] for array in (top, *fields)}
    arguments |= {"once": "once[b]", "band": "band[b]", "events": "&events"}
    clause = " reduction(+: events)" * ("events" in parameters)
    region = controlled(
        "for (int b = 0; b < nblocks; b++)", [f"scheme({', '.join(map(arguments.__getitem__, parameters))});"]
    )
    region.insert(0, f"#pragma hybrid parallelRegion domName(b, jl){clause}")
    main += (
        braced("for (int step = 0; step < 2; step++)", region) if choices.chance("has steps", 30) else region
    )

    main += [f'digest("{name}", nblocks * {length}, {name});' for name, length in lengths.items()]
    main += [
        'printf("%d events\\n", events);',
        *(f"free({array.name});" for array in (top, *fields)),
        "return 0;",
    ]
    head = [*HEADERS, *(f'#pragma GCC diagnostic ignored "-W{name}"' for name in QUIET), "", *head]
    return {
        "main.c": joined(head, [HELPERS], *scope.routines, braced("int main(int argc, char **argv)", main))
    }
