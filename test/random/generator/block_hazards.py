"""What a scheme does with its block as a whole, which no thread of one column can do alone."""

from collections.abc import Callable

from .block_data import Array, Scope
from .block_sweeps import Point, formula, level_header, operand, recent, surface_loop, sweep, updates
from .choices import Choices
from .text import Lines, braced, controlled


def add_to_ground(scope: Scope, value: str) -> str:
    return f"ground[{scope.column()}] = 0.5 * ground[{scope.column()}] + 0.25 * {value};"


def once_a_block(scope: Scope, choices: Choices) -> Lines:
    value = choices.pick("value", ["1", *scope.scalars, "once[1]"])
    return [f"once[0] = 0.5 * once[0] + {value};"]


def block_scalar(scope: Scope, choices: Choices) -> Lines:
    name = scope.fresh("w")
    value = choices.pick(
        "value", ["0.25 * ktop", "0.125 * once[0]", f"0.125 * (({scope.blocking.last()}) & 7)"]
    )
    change = controlled("if (option)", [f"{name} -= 0.5;"]) if choices.chance("changes", 40) else []
    scope.scalars.append(name)
    return [*scope.declare(f"double {name}"), f"{name} = {value};", *change]


def across_the_block(scope: Scope, choices: Choices) -> Lines:
    name, value = scope.fresh("w"), operand(Point(scope), choices / "value")
    ways = [
        f"{name} = fmax({name}, {value});",
        f"{name} = 0.5 * {name} + 0.25 * {value};",
        f"{name} = {value};",
    ]
    body = [choices.pick("way", [*ways, f"if ({value} > 0.5) {name} = 1;"])]
    body += [add_to_ground(scope, name)] * choices.chance("is read meanwhile", 25)
    scope.scalars.append(name)
    return [*scope.declare(f"double {name}"), f"{name} = 0;", *braced(scope.header(), body)]


def any_column(scope: Scope, choices: Choices) -> Lines:
    flag, value = scope.fresh("any"), operand(Point(scope), choices / "value")
    found = [f"{flag} = 1;", *["break;"] * choices.chance("stops looking", 40)]
    lines = [f"int {flag} = 0;", *controlled(scope.header(), braced(f"if ({value} > 1)", found))]
    return lines + braced(f"if ({flag})", sweep(scope, choices / "work"))


def index_list(scope: Scope, choices: Choices) -> Lines:
    places, count = scope.fresh("list"), scope.fresh("listed")
    test = f"if ({operand(Point(scope), choices / 'test')} > 0)"
    lines = [f"int {places}[nproma], {count} = 0;"]
    lines += controlled(scope.header(), braced(test, [f"{places}[{count}++] = {scope.column()};"]))
    counter, target = choices.pick("counter", ["jl", "ic"]), recent(scope.reals(), choices)
    element = target.at(f"{places}[{counter}]", "jk")
    header = f"for (int {counter} = 0; {counter} < {count}; {counter}++)"
    return lines + controlled(
        level_header("0", "nlev", False), controlled(header, [f"{element} = 0.5 * {element} + 1;"])
    )


def neighbour(scope: Scope, choices: Choices) -> Lines:
    source, target = recent(scope.reals(), choices / "source"), recent(scope.reals(), choices / "target")
    other = choices.pick("other", [scope.column(-1), scope.blocking.column(scope.blocking.first())])
    store = f"{target.at(scope.column(), 'jk')} = 0.5 * {source.at(other, 'jk')} + 0.2;"
    return controlled(level_header("0", "nlev", False), controlled(scope.header("not the first"), [store]))


def sliding_rows(scope: Scope, choices: Choices) -> Lines:
    """Rows that overlap, or may."""
    start = choices.pick("start", ["jk", "jk * jk", "jk * ktop", "jk * nproma", "jk * (nproma - 1)"])
    element = f"band[{start} + {scope.column()}]"
    store = f"{element} = 0.5 * {element} + 0.25 * {operand(Point(scope), choices / 'value')};"
    return controlled(level_header("0", "3", False), controlled(scope.header(), [store]))


def moving_end(scope: Scope, choices: Choices) -> Lines:
    end, counter = scope.fresh("end"), scope.counter
    stop = controlled(f"if ({operand(Point(scope), choices / 'test')} > 0.5)", [f"{end} = {counter};"])
    header = f"for (int {counter} = {scope.blocking.first()}; {counter} <= {end}; {counter}++)"
    body = [*stop, add_to_ground(scope, operand(Point(scope), choices / "value"))]
    return [f"int {end} = {scope.blocking.last()};", *braced(header, body)]


def unused_array(scope: Scope, choices: Choices) -> Lines:
    """The array of an option that is off is shorter than the block."""
    name = scope.fresh("spare")
    length = choices.pick("length", ["unset ? nproma : 1", "2"])
    guard = choices.pick("guard", ["if (unset)", "for (int n = 0; n < unset; n++)"])
    element = f"{name}{'[1]' * choices.chance('has rows', 50)}[{scope.column()}]"
    declaration = f"double {name}{'[2]' * (element.count('[') > 1)}[{length}];"
    loops = controlled(scope.header(), [f"{element} = 1;"]) + controlled(
        scope.header(), [add_to_ground(scope, element)]
    )
    return [declaration, *braced(guard, loops)]


def guarded_range(scope: Scope, choices: Choices) -> Lines:
    """Its bound can only be computed where the option is on."""
    counter, last = scope.counter, scope.blocking.last()
    header = f"for (int {counter} = {scope.blocking.first()}; {counter} <= ({last}) / unset; {counter}++)"
    return braced("if (unset)", braced(header, updates(Point(scope), choices)))


def early_return(scope: Scope, choices: Choices) -> Lines:
    blocking = scope.blocking
    test = choices.pick("test", [f"{blocking.last()} < {blocking.first()} + 2", "unset", "once[0] > 1.5"])
    frees = [f"free({name});" for name in scope.heap]
    leave, levels = braced(f"if ({test})", [*frees, "return;"]), level_header("0", "2", False)
    complain = braced(
        f"if ({operand(Point(scope, 'jk'), choices)} > 1.7)", ["once[1] = 7;", *frees, "return;"]
    )
    ways = [leave, controlled(levels, controlled(scope.header(), complain))]
    return choices.pick("way", [*ways, braced(levels, surface_loop(scope, choices) + leave)])


def until_converged(scope: Scope, choices: Choices) -> Lines:
    again, element = scope.fresh("again"), Point(scope).element(recent(scope.reals(), choices), choices)
    relax = braced(f"if (fabs({element}) > 0.5)", [f"{element} *= 0.5;", f"{again} = 1;"])
    return [
        f"int {again} = 1;",
        *braced(f"while ({again})", [f"{again} = 0;", *controlled(scope.header(), relax)]),
    ]


def reduction(scope: Scope, choices: Choices) -> Lines:
    if choices.chance("counts blocks", 25):
        return ["*events += 1;"]
    count = controlled(f"if ({operand(Point(scope, 'jk'), choices)} > 0.3)", ["*events += 1;"])
    return controlled(level_header("0", "nlev", False), controlled(scope.header(), count))


def vector_routine(scope: Scope, choices: Choices) -> Lines:
    """A library routine on one row, which knows nothing of blocks."""
    rows = [array for array in scope.reals() if array.axes[-1] == "l"]
    name, blocking = scope.fresh("blend"), scope.blocking
    loop = controlled("for (int n = 0; n < length; n++)", ["y[n] = 0.25 * y[n] + 0.5 * x[n];"])
    scope.routines.append(braced(f"static void {name}(int length, const double *x, double *y)", loop))
    x, y = (f"&{recent(rows, choices / role).at(blocking.column(blocking.first()), 'jk')}" for role in "xy")
    call = f"{name}({blocking.last()} - {blocking.first()} + 1, {x}, {y});"
    return controlled(level_header("0", "nlev", False), [call])


def small_table(scope: Scope, choices: Choices) -> Lines:
    """Scratch without a column dimension, which the block or each column fills."""
    name = scope.fresh("table")
    lines = scope.declare(f"double {name}[2]")
    use = add_to_ground(scope, f"{name}[top[{scope.column()}] % 2]")
    if choices.chance("is of the block", 50):
        return [*lines, f"{name}[0] = 0.5, {name}[1] = 0.25 * ktop;", *controlled(scope.header(), [use])]
    fill = [f"{name}[{n}] = {formula(Point(scope), choices / str(n))};" for n in range(2)]
    return lines + braced(scope.header(), [*fill, use])


def whole_array(scope: Scope, choices: Choices) -> Lines:
    """Set in all its columns, and not only in the block's."""
    array = Array(
        scope.fresh("z"), choices.pick("axes", ["kl", "l", "lk"]), is_flat=choices.chance("is flat", 30)
    )
    rows = controlled("for (int jl = 0; jl < nproma; jl++)", [f"{array.at('jl', 'jk')} = 0;"])
    size = f"sizeof(double) * {array.length()}"
    ways = [[f"memset({array.name}, 0, {size});"], [f"memcpy({array.name}, t, {size});"]]
    return scope.add(array, choices) + choices.pick(
        "way", [*ways, controlled(level_header("0", "nlev", False), rows)]
    )


HAZARDS: list[Callable[[Scope, Choices], Lines]] = [
    once_a_block,
    block_scalar,
    across_the_block,
    any_column,
    index_list,
    neighbour,
    sliding_rows,
    moving_end,
    unused_array,
    guarded_range,
    early_return,
    early_return,
    until_converged,
    reduction,
    vector_routine,
    small_table,
    whole_array,
    whole_array,
]
