"""Plants one race, in statements that every iteration reaches. Its lines and its nest carry marks."""

from dataclasses import replace

from .choices import Choices
from .columns import column_body
from .fields import Family, Field
from .place import Place, Surroundings, element, own_element
from .regions import Host, Nest, nested, region, region_place, some_outputs
from .sharing import shared_array, shared_scalar
from .statements import in_routine
from .text import Lines

MARK = "// RACE"
NEST_MARK = "// PLANTED"


def racing_statements(place: Place, around: Surroundings, victim: Field, choices: Choices) -> Lines:
    kind = choices.pick("race", ["neighbour", "overlap", "indirect", "sum", "scatter", "carried", "static"])
    own = own_element(place, victim, "1")
    j, i = choices.pick("direction", [(0, -1), (0, 1), (-1, 0), (1, 0)])
    if kind == "neighbour":
        return [f"{own} = 1 - 0.5 * {element(place, victim, '1', j, i)};"]
    if kind == "overlap":
        return [f"{own} = 1;", f"{element(place, victim, '1', j, i)} = 2;"]
    if kind == "indirect":
        at = {"j": place.use(place.j), "i": f"{place.use(place.i)} + (int)cos(0.0 * nz)", "k": "1"}
        other = victim.family.storage.access(place.routine, victim.base(place.routine), at) + victim.suffix
        return [f"{own} = 1 - 0.5 * {other};"]
    if kind == "static":
        return ["static int calls;", "calls = (calls + 1) % 3;", f"{own} = calls;"]
    if kind == "scatter":
        bins, _ = shared_array(around, "bins", "double", "0", choices)
        around.after.insert(0, f'printf("%g\\n", {bins.name}[1]);')
        return [f"{place.use(bins)}[{own} > 0] += 1;"]
    shared = shared_scalar(around, "shared", "double", "0", choices)
    around.after.append(f'printf("%g\\n", {shared.name});')
    name = place.use(shared)
    return (
        [f"{name} += {own};"]
        if kind == "sum"
        else [f"{own} = {name};", f"{name} = {place.use(place.i)} % 3;"]
    )


def racing_region(host: Host, family: Family, choices: Choices) -> Lines:
    def shape(place: Place, choices: Choices) -> Nest:
        def planted(inside: Place) -> Lines:
            assert place.surroundings
            return [
                f"{line} {MARK}"
                for line in racing_statements(inside, place.surroundings, Field(family, 0), choices)
            ]

        is_coarse = choices.chance("is coarse", 30)
        inside = replace(place, is_coarse=is_coarse)
        race = in_routine(inside, choices, planted) if choices.chance("in a routine", 50) else planted(inside)
        head, *rest = nested(place, "ji", race + column_body(inside, choices), choices, is_dense=True)
        return Nest([f"{head} {NEST_MARK}", *rest], "ij", is_coarse)

    return region(region_place(host, some_outputs(host, choices), 1), shape, choices)
