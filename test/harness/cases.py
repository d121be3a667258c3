"""A whole program with the demands in its comments, which cases/README.md describes."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .building import build
from .commands import Failure, Outcome, must, require_success, run
from .judging import Expectation, judge
from .machine import CUDA_BUILD, has_gpu

FLAGS = ("-std=gnu11", "-ffp-contract=off", "-lm")
KEEP_REGIONS = "--keep-regions"


@dataclass(frozen=True)
class Case:
    files: Sequence[Path]  # sources and headers
    options: Sequence[str] = ()  # for hybridc
    flags: Sequence[str] = ()  # for the compiler
    arguments: Sequence[str] = ()  # for the program

    @property
    def sources(self) -> list[Path]:
        return [file for file in self.files if file.suffix != ".h"]

    @property
    def text(self) -> str:
        return "".join(file.read_text(errors="replace") for file in self.files)

    @property
    def marks(self) -> dict[str, int]:
        found = re.findall(r"// (MAX-COPIES|MIN-KERNELS|REORDERED): (\d+)", self.text)
        return {name: int(number) for name, number in found}

    @property
    def errors(self) -> list[tuple[str, int, str]]:
        """The file, the line and a word of each error that the translation must report."""
        return [
            (file.name, number, match[1])
            for file in self.files
            for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1)
            if (match := re.search(r"// ERROR: (\w+)", line))
        ]


@dataclass(frozen=True)
class Tools:
    hybridc: Path
    cache: Path  # of compiled runtimes


def is_case_folder(path: Path) -> bool:
    mains = sum(bool(re.search(r"\bint\s+main\s*\(", file.read_text())) for file in path.glob("*.c"))
    return mains == 1 and not any(entry.is_dir() for entry in path.iterdir())


def find_cases(path: Path) -> list[Path]:
    if path.is_file() or is_case_folder(path):
        return [path]
    entries = [entry for entry in sorted(path.iterdir()) if entry.is_dir() or entry.suffix == ".c"]
    return [case for entry in entries for case in find_cases(entry)]


def files_of(path: Path) -> list[Path]:
    return [path] if path.is_file() else sorted(path.glob("*.[ch]"))


def case_at(path: Path, options: Sequence[str] = ()) -> Case:
    return Case(files_of(path), [*options, *["--from-openmp"] * (path.parent.name == "openmp")])


def judge_refusal(outcome: Outcome, case: Case, folder: Path) -> None:
    if outcome.returncode != 1:
        raise Failure(f"exit {outcome.returncode}, expected a refusal\n{outcome.stderr}")
    for name, line, word in case.errors:
        if not re.search(rf"{re.escape(name)}:{line}:\d+: error: .*{re.escape(word)}", outcome.stderr):
            raise Failure(f"no error naming '{word}' at {name}:{line}\n{outcome.stderr}")
    if folder.exists():
        raise Failure("refused, but wrote output")


def run_serially(case: Case) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "program"
        must(["gcc", "-O1", *case.sources, "-o", program, *FLAGS, *case.flags, "-lm"])
        return run([program, *case.arguments], Path(scratch))


def expectation(case: Case, target: str, keeps_regions: bool) -> Expectation:
    serial = run_serially(case)
    marks = {} if target == "openmp" else case.marks
    kernels = case.marks.get("MIN-KERNELS", 1)
    return Expectation(
        target=target,
        arguments=list(case.arguments),
        status=serial.returncode,
        stdout=serial.stdout,
        least_kernels=kernels if keeps_regions else min(kernels, 1),
        least_reordered=marks.get("REORDERED", 0),
        most_copies=marks.get("MAX-COPIES"),
    )


def translate(case: Case, target: str, folder: Path, tools: Tools, keeps_regions: bool) -> bool:
    """Returns whether there is a program to run, and not a rightful refusal."""
    shutil.rmtree(folder, ignore_errors=True)
    options = [f"--target={target}", "--check-ir", *case.options, *([KEEP_REGIONS] if keeps_regions else [])]
    outcome = run(
        [tools.hybridc, "translate", *options, "-o", folder, *case.sources, "--", *FLAGS, *case.flags]
    )
    may_be_accepted = target == "openmp" and "// TARGETS: device" in case.text
    if case.errors and not (may_be_accepted and outcome.returncode == 0):
        judge_refusal(outcome, case, folder)
        return False
    require_success(outcome)
    expectation(case, target, keeps_regions).save(folder)
    return True


def prepare(case: Case, target: str, folder: Path, tools: Tools) -> list[Path]:
    """Returns the translations to run. Regions may be fused, so a second one counts the kernels."""
    forms = {folder: False}
    if target != "openmp" and case.marks.get("MIN-KERNELS", 0) > 1:
        forms[folder.with_name(f"{folder.name}.kept")] = True
    return [form for form, keeps in forms.items() if translate(case, target, form, tools, keeps)]


def check(case: Case, target: str, folder: Path, tools: Tools) -> None:
    if target == CUDA_BUILD:
        if translate(case, "cuda", folder, tools, keeps_regions=False):
            build(folder, tools.cache)
        return
    for form in prepare(case, target, folder, tools):
        build(form, tools.cache)
        judge(form, has_gpu())
