"""The data of a program in blocks: how its arrays are kept, and how its loops learn a block's columns."""

import re
from dataclasses import dataclass, field

from .choices import Choices
from .text import Lines, grouped, plus

SPECIES = 3
# A block's columns are the first `count` of a row, or those from `kidia` to `kfdia`.
RANGES = {"whole": 1, "least": 3, "table": 2, "loaded": 1, "bounds": 2, "from one": 2, "global": 1}


@dataclass(frozen=True)
class Array:
    name: str
    axes: str  # slowest first: `m` species, `k` levels, `h` half levels, `l` columns
    element: str = "double"
    is_flat: bool = False

    def extents(self) -> list[str]:
        return [{"m": str(SPECIES), "k": "nlev", "h": "nlev + 1", "l": "nproma"}[axis] for axis in self.axes]

    def length(self) -> str:
        return " * ".join(map(grouped, self.extents()))

    def declaration(self) -> str:
        extents = [self.length()] if self.is_flat else self.extents()
        return f"{self.element} {self.name}{''.join(f'[{extent}]' for extent in extents)}"

    def parameter(self) -> str:
        return f"{self.element} *{self.name}" if self.is_flat else self.declaration()

    def pointer(self, copies: str = "") -> str:
        """Declares it as a pointer into the heap, to the array or to several copies of it."""
        extents = self.extents()[not copies :]
        declarator = f"(*{self.name})" + "".join(f"[{extent}]" for extent in extents)
        size = " * ".join(filter(None, [f"sizeof({self.element})", copies, self.length()]))
        return f"{self.element} {f'*{self.name}' if self.is_flat else declarator} = malloc({size})"

    def at(self, column: str, level: str = "0", species: str = "0") -> str:
        places = [{"m": species, "l": column}.get(axis, level) for axis in self.axes]
        if not self.is_flat:
            return self.name + "".join(f"[{place}]" for place in places)
        flat = places[0]
        for place, extent in zip(places[1:], self.extents()[1:], strict=True):
            flat = f"{grouped(flat)} * {grouped(extent)} + {place}"
        return f"{self.name}[{flat}]"

    @property
    def has_levels(self) -> bool:
        return "k" in self.axes or "h" in self.axes


class Blocking:
    def __init__(self, choices: Choices) -> None:
        self.nproma = choices.number(
            "nproma", *choices.weighted("width", {(3, 12): 6, (1, 2): 1, (33, 70): 1})
        )
        self.nlev = choices.number("nlev", *choices.weighted("height", {(10, 14): 7, (4, 8): 1}))
        self.nblocks = choices.number("nblocks", 2, 4)
        self.has_fixed_sizes = choices.chance("fixed sizes", 40)
        self.range = choices.weighted("range", RANGES)
        self.npoints = self.nblocks * self.nproma - choices.below("missing", self.nproma)
        self.starts = [choices.below(f"start {b}", min(3, self.nproma)) for b in range(self.nblocks)]
        self.counts = [self.nproma - choices.below(f"end {b}", self.nproma + 1) for b in range(self.nblocks)]

    def first(self) -> str:
        return "kidia" if self.range in ("bounds", "from one", "global") else "0"

    def last(self) -> str:
        counts = {"whole": "nproma", "least": "count", "table": "count", "loaded": "counts[b]"}
        return f"{counts[self.range]} - 1" if self.range in counts else "kfdia"

    def column(self, counter: str) -> str:
        """The subscript for a counter."""
        return {"from one": plus(counter, -1), "global": f"{counter} - kidia"}.get(self.range, counter)

    def header(self, counter: str, declared: str = "int ", form: str = "all") -> str:
        first, last = self.first(), self.last()
        if form == "downward":
            return f"for ({declared}{counter} = {last}; {counter} >= {first}; {counter}--)"
        first = plus(first, form == "not the first")
        test = f"< {last.removesuffix(' - 1')}" if last.endswith(" - 1") else f"<= {last}"
        step = " += 2" if form == "odd" else "++"
        return f"for ({declared}{counter} = {first}; {counter} {test}; {counter}{step})"

    def arguments(self) -> dict[str, str]:
        """What the loop over the blocks gives the scheme for each of its integers."""
        least = "npoints - b * nproma < nproma ? npoints - b * nproma : nproma"
        bounds = {
            "least": {"count": least},
            "table": {"count": "counts[b]"},
            "loaded": {"b": "b"},
            "bounds": {"kidia": "starts[b]", "kfdia": "counts[b] - 1"},
            "from one": {"kidia": "1", "kfdia": least},
            "global": {"kidia": "b * nproma", "kfdia": f"b * nproma + ({least}) - 1"},
        }
        sizes = {} if self.has_fixed_sizes else {"nproma": "nproma", "nlev": "nlev"}
        return {**sizes, **bounds.get(self.range, {}), "ktop": "ktop", "option": "option", "unset": "unset"}


@dataclass
class Scope:
    """A routine of the scheme. All of `arrays` is set in the block's columns."""

    blocking: Blocking
    arrays: list[Array]
    routines: list[Lines]
    counter: str = "jl"
    declares_at_top: bool = False
    top: Lines = field(default_factory=list)
    scalars: list[str] = field(default_factory=list)  # of the block
    names: list[str] = field(default_factory=list)
    heap: list[str] = field(default_factory=list)  # what the routine has yet to free
    is_nested: bool = False

    def fresh(self, stem: str) -> str:
        self.names.append(f"{stem}{len(self.names)}")
        return self.names[-1]

    def declare(self, declaration: str) -> Lines:
        if self.declares_at_top:
            self.top.append(f"{declaration};")
        return [] if self.declares_at_top else [f"{declaration};"]

    def add(self, array: Array, choices: Choices) -> Lines:
        self.arrays.append(array)
        if not choices.chance("is on the heap", 8):
            return self.declare(array.declaration())
        self.heap.append(array.name)
        return [f"{array.pointer()};"]

    def header(self, form: str = "all") -> str:
        return self.blocking.header(self.counter, "" if self.declares_at_top else "int ", form)

    def column(self, distance: int = 0) -> str:
        return self.blocking.column(plus(self.counter, distance))

    def reals(self) -> list[Array]:
        return [array for array in self.arrays if array.element == "double"]


def is_used(name: str, body: Lines) -> bool:
    return any(re.search(rf"\b{name}\b", line) for line in body)
