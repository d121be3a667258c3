"""The vertical loops of a scheme, in the shapes that `march` joins."""

from dataclasses import dataclass, replace

from .block_data import SPECIES, Array, Scope
from .choices import Choices
from .text import Lines, braced, controlled, plus

LOCAL_AXES = {"kl": 6, "mkl": 2, "lk": 1, "mlk": 1, "kml": 1, "lmk": 1}
OPTIONS = ["option", "!option", "unset", "option && nlev > 5"]


@dataclass(frozen=True)
class Point:
    """Where a statement stands: `jk` is at least `below`, and at most `nlev - 1 - above`."""

    scope: Scope
    level: str | None = None
    below: int = 0
    above: int = 0
    species: str | None = None
    values: tuple[str, ...] = ()

    def element(self, array: Array, choices: Choices) -> str:
        species = self.species if self.species and not choices.chance("one species", 15) else None
        if not self.level:
            level = choices.pick("end", ["0", "nlev - 1", "nlev" if "h" in array.axes else "1", "ktop"])
        elif choices.chance("fixed level", 2):
            level = choices.pick("level", ["0", f"top[{self.scope.column()}]", "nlev - 1 - jk"])
        else:
            distances = [0, 0, *range(-self.below, self.above + 1 + ("h" in array.axes))]
            level = plus(self.level, choices.pick("distance", distances))
        return array.at(self.scope.column(), level, species or str(choices.below("species", SPECIES)))


def recent(arrays: list[Array], choices: Choices) -> Array:
    return choices.pick("array", [*arrays, *arrays[-2:] * 2])


def operand(point: Point, choices: Choices) -> str:
    scalars = [*point.values, *point.scope.scalars]
    if scalars and choices.chance("is scalar", 20):
        return choices.pick("scalar", scalars)
    return point.element(recent(point.scope.reals(), choices), choices)


def formula(point: Point, choices: Choices) -> str:
    """Its factors are powers of two, so a fused multiply-add rounds alike, and their sum is below one."""
    a, b = operand(point, choices / "a"), operand(point, choices / "b")
    forms = [f"0.5 * {a} + 0.3", f"0.5 * {a} - 0.25 * {b}", f"0.25 * {a} + 0.5 * {b} - 0.7"]
    return choices.pick("form", [*forms, f"0.5 * fmax({a}, {b}) - 0.1", f"({a} > 0.2 ? 0.5 * {b} : 1.1)"])


def updates(point: Point, choices: Choices) -> Lines:
    lines = []
    if choices.chance("skips", 8):
        lines += controlled(f"if ({operand(point, choices / 'skip')} > 1)", ["continue;"])
    if choices.chance("asserts", 4):
        lines.append(f"assert({operand(point, choices / 'assertion')} < 1000);")
    if choices.chance("has temporary", 30):
        is_shared = point.scope.declares_at_top
        lines.append(f"{'' if is_shared else 'const double '}x = {formula(point, choices / 'temporary')};")
        point = replace(point, values=("x",))
    for own in choices.several("update", 1, 2):
        fitting = [array for array in point.scope.reals() if array.has_levels == bool(point.level)]
        target = recent(point.scope.reals() if own.chance("any target", 20) else fitting, own / "target")
        store = [f"{point.element(target, own / 'place')} = {formula(point, own / 'value')};"]
        guard = f"if ({operand(point, own / 'guard')} < 0.4)"
        lines += controlled(guard, store) if own.chance("is guarded", 15) else store
    return lines


def level_header(low: str, high: str, is_downward: bool) -> str:
    """`high` is exclusive."""
    if is_downward:
        return f"for (int jk = {plus(high, -1)}; jk >= {low}; jk--)"
    return f"for (int jk = {low}; jk < {high}; jk++)"


def nest(point: Point, levels: str, body: Lines, choices: Choices, form: str = "all") -> Lines:
    headers = [levels, point.scope.header(form)]
    if choices.chance("columns outside", 15):
        headers.reverse()
    if point.species:
        headers.insert(choices.below("place of species", 3), f"for (int jm = 0; jm < {SPECIES}; jm++)")
    for header in reversed(headers):
        body = controlled(header, body)
    return body


def range_form(choices: Choices) -> str:
    return choices.weighted("columns", {"all": 20, "not the first": 1, "downward": 1, "odd": 1})


def sweep(scope: Scope, choices: Choices) -> Lines:
    below, above = choices.pick("below", [0, 0, 1, 1, 2]), choices.pick("above", [0, 0, 0, 1, 2])
    point = Point(scope, "jk", below, above, "jm" if choices.chance("has species", 20) else None)
    low = plus("ktop", below) if choices.chance("starts at top", 12) else str(below)
    levels = level_header(low, plus("nlev", -above), choices.chance("is downward", 10))
    return nest(point, levels, updates(point, choices / "body"), choices, range_form(choices))


def surface_loop(scope: Scope, choices: Choices) -> Lines:
    return controlled(scope.header(range_form(choices)), updates(Point(scope), choices / "body"))


def new_array(scope: Scope, axes: str, choices: Choices) -> Array:
    return Array(scope.fresh("z"), axes, is_flat=choices.chance("is flat", 20))


def work_array(scope: Scope, choices: Choices) -> Lines:
    array = new_array(scope, choices.weighted("axes", LOCAL_AXES), choices)
    point = Point(scope, "jk", species="jm" if "m" in array.axes else None)
    store = f"{array.at(scope.column(), 'jk', 'jm')} = {formula(point, choices / 'value')};"
    levels = level_header("0", "nlev", choices.chance("is downward", 10))
    return scope.add(array, choices) + nest(point, levels, [store], choices)


def surface_array(scope: Scope, choices: Choices) -> Lines:
    array = new_array(scope, "l", choices)
    store = f"{array.at(scope.column())} = {formula(Point(scope), choices / 'value')};"
    return scope.add(array, choices) + controlled(scope.header(), [store])


def flux(scope: Scope, choices: Choices) -> Lines:
    """A recurrence on half levels, which is seeded at one end and may be read at the other."""
    array = new_array(scope, choices.weighted("axes", {"hl": 5, "mhl": 2, "lh": 1}), choices)
    is_downward = choices.chance("is downward", 15)
    (start, end), (old, new) = (
        pair[:: -1 if is_downward else 1] for pair in (("0", "nlev"), ("jk", "jk + 1"))
    )
    point, column = Point(scope, "jk", species="jm" if "m" in array.axes else None), scope.column()
    seed = controlled(
        scope.header(), [f"{array.at(column, start, 'jm')} = {formula(Point(scope), choices / 'seed')};"]
    )
    if point.species:
        seed = controlled(f"for (int jm = 0; jm < {SPECIES}; jm++)", seed)
    source = formula(point, choices / "step")
    step = f"{array.at(column, new, 'jm')} = 0.25 * {array.at(column, old, 'jm')} + 0.5 * ({source});"
    lines = scope.declare(array.declaration()) + seed
    lines += nest(point, level_header("0", "nlev", is_downward), [step], choices)
    scope.arrays.append(array)
    lines += [line for own in choices.several("user", 0, 1) for line in sweep(scope, own)]
    if choices.chance("reaches the ground", 50):
        lines += controlled(
            scope.header(),
            [f"ground[{column}] = 0.5 * ground[{column}] + 0.25 * {array.at(column, end, '1')};"],
        )
    return lines


def level_by_level(scope: Scope, choices: Choices) -> Lines:
    """One vertical loop around several over the columns, as in the heart of a cloud scheme."""
    inner = replace(scope, arrays=list(scope.arrays), scalars=list(scope.scalars))
    point, row = Point(inner, "jk", below=1), new_array(scope, "l", choices)
    body = scope.declare(row.declaration())
    if choices.chance("has a scalar", 40):
        inner.scalars.append(scope.fresh("w"))
        body += [*scope.declare(f"double {inner.scalars[-1]}"), f"{inner.scalars[-1]} = 0.125 * (jk % 4);"]
    body += controlled(scope.header(), [f"{row.at(scope.column())} = {formula(point, choices / 'row')};"])
    inner.arrays.append(row)
    for own in choices.several("loop", 1, 3):
        loop = controlled(scope.header(range_form(own)), updates(point, own))
        body += (
            controlled(f"if ({own.pick('test', [*OPTIONS, 'jk > 3'])})", loop)
            if own.chance("if", 25)
            else loop
        )
    if choices.chance("counts levels", 10):
        body.append("once[1] += jk;")
    if choices.chance("ends early", 5):
        body += controlled("if (jk == ktop + 4)", ["break;"])
    return braced(level_header("1", "nlev", False), body)
