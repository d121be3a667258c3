"""Programs for --from-openmp: a mixed program with OpenMP's pragmas in place of its own, or rows.

Only the outer loops get a pragma, so the translator has to prove what the inner ones allow.
"""

import re
from dataclasses import dataclass

from . import openmp_rows, whole
from .choices import Choices
from .reducing import Files
from .text import Lines

REGION = re.compile(r"hybrid parallelRegion .*domName\((.*?)\)")
CLAUSE = re.compile(r"(reduction\(\S+: |private\()([^()]*)\)")
LOOP = re.compile(r"\s*for \((?:\w+ )?(\w+) = ")
IDLE_CLAUSES = ["", "schedule(static)", "schedule(dynamic, 2)", "default(shared)", "schedule(guided)"]


@dataclass
class Pragmas:
    loop: list[str]  # clauses
    team: list[str]
    guarded: list[str]  # the totals that have no clause


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def end_of_loop(lines: Lines, start: int) -> int:
    code = (n for n in range(start + 1, len(lines)) if not lines[n].startswith("#"))
    end = next(n for n in code if indentation(lines[n]) <= indentation(lines[start]))
    if lines[start].endswith("{"):
        return end + 1
    return next(n for n in range(end, start, -1) if not lines[n - 1].startswith("#"))


def is_named(line: str, names: list[str]) -> bool:
    loop = LOOP.match(line)
    return loop is not None and loop[1] in names


def deepest_collapse(lines: Lines, start: int, names: list[str]) -> int:
    depth = 1
    while is_named(lines[start + depth], names) and not lines[start + depth - 1].endswith("{"):
        depth += 1
    return depth


def place_clauses(text: str, has_team: bool, choices: Choices) -> Pragmas:
    pragmas = Pragmas([], [], [])
    for clause in CLAUSE.finditer(text):
        name = re.split(r"\W", clause[2])[0]
        home = choices.pick(name, ["loop", "team", "none", "none"])
        is_reduction = clause[1] != "private("
        if home == "none" or "." in clause[2]:  # OpenMP's clauses cannot name a member
            pragmas.guarded += [name] * is_reduction
        elif is_reduction or "[" not in clause[2]:
            (pragmas.team if has_team and home == "team" else pragmas.loop).append(clause[0])
    return pragmas


def pragma(words: list[str], choices: Choices) -> str:
    text = " ".join(["omp", *filter(None, words)])
    return f'_Pragma("{text}")' if choices.chance("is an operator", 10) else f"#pragma {text}"


def convert_region(lines: Lines, at: int, choices: Choices) -> list[str]:
    """Returns the totals whose updates need a guard."""
    text = lines.pop(at)
    region = REGION.search(text)
    assert region
    names = region[1].split(", ")
    start = next(n for n in range(at, len(lines)) if is_named(lines[n], names))
    has_team = choices.chance("has a team", 50)
    pragmas = place_clauses(text, has_team, choices)
    depth = choices.number("collapse", 1, deepest_collapse(lines, start, names))
    clauses = [f"collapse({depth})" * (depth > 1), choices.pick("idle", IDLE_CLAUSES), *pragmas.loop]
    if has_team:
        margin = " " * indentation(lines[start])
        clauses = [clause for clause in clauses if clause != "default(shared)"]
        loop = pragma(["for", "nowait" * choices.chance("nowait", 30), *clauses], choices)
        lines.insert(end_of_loop(lines, start), margin + "}")
        lines[start:start] = [pragma(["parallel", *pragmas.team], choices / "team"), margin + "{", loop]
    else:
        lines.insert(
            start,
            pragma([choices.pick("kind", ["parallel for"] * 4 + ["parallel for simd"]), *clauses], choices),
        )
    return pragmas.guarded


def guard_updates(lines: Lines, totals: list[str], choices: Choices) -> Lines:
    """An update follows the declaration of its term."""
    guarded = []
    for before, line in zip(["", *lines], lines, strict=False):
        if re.search(r" term\d+ = ", before):
            for total in set(re.findall(r"\w+", line)) & set(totals):
                is_atomic = re.search(r" [-+*|&^]= ", line) and choices.chance(total, 60)
                guarded.append(f"#pragma omp {'atomic' if is_atomic else 'critical'}")
        guarded.append(line)
    return guarded


def generate(choices: Choices) -> Files:
    if choices.chance("is rows", 30):
        return openmp_rows.generate(choices / "rows")
    files = {
        name: [line for line in text.splitlines() if "appliesTo(GPU)" not in line]
        for name, text in whole.generate(choices, has_race=False).items()
    }
    totals = []
    for name, lines in files.items():
        regions = [n for n, line in enumerate(lines) if REGION.search(line)]
        for number, at in reversed(list(enumerate(regions))):
            totals += convert_region(lines, at, choices / f"pragma {number} of {name}")
    return {
        name: "\n".join(guard_updates(lines, totals, choices / "guards")) + "\n"
        for name, lines in files.items()
    }
