"""Each iteration of an `omp parallel for` keeps to its row. Within a row anything goes: recurrences,
windows that overlap, and arguments that are one array."""

from .choices import Choices
from .program import HEADERS, QUIET, joined
from .reducing import Files
from .text import Lines, braced, controlled, plus

ROWS, WIDTH = 5, 96
PARAMETERS = {"flat": "double *{}", "typed": "double {}[][width]", "table": "double **{}"}
ELEMENTS = {"flat": "{}[j * width + {}]", "typed": "{}[j][{}]", "table": "{}[j][{}]"}
ARGUMENTS = {"flat": "data[{0}] + {1}", "typed": "(void *)(data[{0}] + {1})", "table": "rows[{0}][{1}]"}
# With 0 <= i < nx <= 9, 0 <= k < nz <= 5 and hop <= 5, these stay within a row.
SUBSCRIPTS = {
    "": ["0", "3", "nx"],
    "i": ["i"] * 8 + ["nx - i", "2 * i", "i * hop", "i / 2", "i % 3", "0", "(i > 0 ? i - 1 : i)"],
    "ik": ["i * nz + k"] * 5 + ["k * nx + i"] * 5 + ["i * hop + k", "i + k", "4 * i + k", "i", "k"],
}


def element(storage: str, counters: str, usual: str, choices: Choices) -> str:
    subscript = choices.pick("subscript", SUBSCRIPTS[counters]) if choices.chance("is odd", 15) else usual
    shift = choices.pick("shift", [0] * 8 + [1, 4])
    return ELEMENTS[storage].format(choices.pick("array", "abc"), plus(subscript, shift))


def statement(storage: str, counters: str, usual: str, choices: Choices) -> str:
    target, first, second = (
        element(storage, counters, usual, choices / role) for role in ("to", "first", "second")
    )
    value = f"0.5 * {first} - 0.25 * {second} + {counters[-1:] or 'j'}"
    forms = [f"{target} = {value};"] * 6 + [
        f"if ({first} > 1) {target} = {value};",
        f"{{ carry = {value}; {target} = carry; }}",
    ]
    forms += [f"carry = {value};", f"{target} = carry;", f"total += (long)({value});"]
    return choices.pick("form", forms)


def inner_nest(storage: str, choices: Choices) -> Lines:
    order = choices.pick("loops", ["i", "i", "i", "ik", "ki", "ik", ""])
    counters = "".join(sorted(order))
    usual = choices.pick("usual subscript", SUBSCRIPTS[counters])
    lines = [statement(storage, counters, usual, own) for own in choices.several("statement", 1, 2)]
    for name in reversed(order):
        size = {"i": "nx", "k": "nz"}[name]
        heads = [f"= 0; {name} < {size}; {name}++"] * 3 + [f"= {size} - 1; {name} >= 0; {name}--"]
        lines = controlled(f"for (int {name} {choices.pick(f'head of {name}', heads)})", lines)
    return lines


def routine(name: str, storage: str, choices: Choices) -> Lines:
    nests = choices.several("nest", 1, 3 if choices.chance("is long", 40) else 1)
    body = [line for own in nests for line in inner_nest(storage, own)]
    body[:0] = ["double carry = j;"] * any("carry" in line for line in body)
    loop = ["#pragma omp parallel for reduction(+: total)", *braced("for (int j = 0; j < ny; j++)", body)]
    arrays = ", ".join(PARAMETERS[storage].format(array) for array in "abc")
    head = f"static void {name}(int nx, int ny, int nz, int hop, int width, {arrays})"
    return braced(head, ["long total = 0;", *loop, 'printf("%ld\\n", total);'])


def call(name: str, storage: str, choices: Choices) -> str:
    arrays = [
        ARGUMENTS[storage].format(
            choices.below(f"array {n}", 3) if choices.chance("has aliases", 40) else n,
            choices.below(f"shift {n}", 2),
        )
        for n in range(3)
    ]
    sizes = [choices.number("nx", 4, 9), ROWS, choices.number("nz", 1, 5), choices.number("hop", 0, 5), WIDTH]
    return f"{name}({', '.join([*(plus('argc', size - 1) for size in sizes), *arrays])});"


def generate(choices: Choices) -> Files:
    size = ROWS * WIDTH
    blocks = ", ".join([f"malloc(sizeof **data * {size})"] * 3)
    main = [f"double *data[3] = {{{blocks}}}, *rows[3][2][{ROWS}], sum = 0;"]
    main += braced(
        f"for (int n = 0; n < {3 * size}; n++)",
        [
            "data[n % 3][n / 3] = n * 7 % 23 * 0.31 - 3.4;",
            f"rows[n % 3][n % 2][n % {ROWS}] = data[n % 3] + n % {ROWS} * {WIDTH} + n % 2;",
        ],
    )
    routines = []
    for number, own in enumerate(choices.several("routine", 2, 4)):
        storage, name = own.pick("storage", ["flat", "flat", "typed", "table"]), f"sweep{number}"
        calls = [call(name, storage, each) for each in own.several("call", 1, 3)]
        routines += [routine(name, storage, own)] * bool(calls)
        main += calls
    main += controlled(f"for (int n = 0; n < {3 * size}; n++)", ["sum += (n + 1) * data[n % 3][n / 3];"])
    main += ['printf("%ld\\n", (long)(sum * 0x1p20));', *(f"free(data[{n}]);" for n in range(3)), "return 0;"]
    head = [*HEADERS, *(f'#pragma GCC diagnostic ignored "-W{name}"' for name in QUIET)]
    return {"main.c": joined(head, *routines, braced("int main(int argc, char **argv)", main))}
