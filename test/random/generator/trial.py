"""Holds one generated program against its serial build, or sees that its race is reported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.building import build
from harness.cases import FLAGS, Tools
from harness.commands import Failure, Outcome, must, require_success, run
from harness.judging import Expectation, judge
from harness.machine import CUDA_BUILD, has_gpu

from .races import MARK, NEST_MARK

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
SERIAL = "serial"
RACE_ERROR = re.compile(r"(\w+\.c):(\d+):\d+: error: .*(race on|iteration)")
ONE_THREAD = re.compile(r"(\w+\.c):(\d+):\d+: warning: the loop over .* runs on one thread")


@dataclass(frozen=True)
class Trial:
    tools: Tools
    options: Sequence[str]  # for hybridc
    sanitizes: bool
    has_race: bool


@dataclass(frozen=True)
class Fault:
    target: str
    message: str

    @property
    def summary(self) -> str:
        return f"{self.target}: {self.message.splitlines()[0]}"

    @property
    def kind(self) -> str:
        """Stays the same while a case is reduced."""
        return re.sub(r"'[^']*'|‘[^’]*’|\S*/\S*|-?\d+", "", self.summary)


def write_files(files: dict[str, str], folder: Path) -> list[Path]:
    """Returns the sources."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return [folder / name for name in files if name.endswith(".c")]


def serial_output(sources: list[Path], folder: Path, trial: Trial) -> str:
    must(["gcc", "-pipe", *SANITIZERS * trial.sanitizes, *sources, "-o", folder / SERIAL, *FLAGS])
    return must([folder / SERIAL])


def translate(sources: list[Path], target: str, folder: Path, trial: Trial) -> Outcome:
    options = [f"--target={'cuda' if target == CUDA_BUILD else target}", "--check-ir", *trial.options]
    return run([trial.tools.hybridc, "translate", *options, "-o", folder, *sources, "--", *FLAGS])


def compare(sources: list[Path], target: str, folder: Path, trial: Trial, output: str) -> None:
    require_success(translate(sources, target, folder, trial))
    build(folder, trial.tools.cache)
    if target != CUDA_BUILD:
        Expectation(target, [], 0, output, least_kernels=0, least_reordered=0, most_copies=None).save(folder)
        judge(folder, has_gpu())


def line_at(folder: Path, message: re.Match[str]) -> str:
    return (folder / message[1]).read_text().splitlines()[int(message[2]) - 1]


def expect_race(sources: list[Path], folder: Path, trial: Trial) -> None:
    outcome = translate(sources, "emulate", folder, trial)
    home = sources[0].parent
    # A nest that runs on one thread has no race.
    is_in_order = any(NEST_MARK in line_at(home, warning) for warning in ONE_THREAD.finditer(outcome.stderr))
    if outcome.returncode == 0:
        build(folder, trial.tools.cache)
        outcome = run([folder / "program"], folder)
    if outcome.returncode == 0:
        if is_in_order and outcome.stdout == serial_output(sources, folder, trial):
            return
        raise Failure("the race was not reported")
    error = RACE_ERROR.search(outcome.stderr)
    if not error:
        require_success(outcome)
    elif MARK not in line_at(home, error):
        raise Failure(f"a race was reported at another line\n{outcome.stderr}")


def find_fault(files: dict[str, str], targets: Sequence[str], folder: Path, trial: Trial) -> Fault | None:
    """A fault of the target `serial` is the generator's own."""
    sources = write_files(files, folder / "source")
    target = SERIAL
    try:
        output = serial_output(sources, folder, trial) if trial.sanitizes or not trial.has_race else ""
        for target in targets:
            if trial.has_race:
                expect_race(sources, folder / target, trial)
            else:
                compare(sources, target, folder / target, trial, output)
    except Failure as failure:
        return Fault(target, str(failure))
    return None
