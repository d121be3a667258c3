"""The kinds of test that lit finds. A file that runs on several targets is one test for each, so that a
target which the machine lacks counts as unsupported."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner

from .cases import Case, Tools, case_at, check, files_of, is_case_folder
from .commands import Failure
from .machine import CUDA_BUILD, TARGETS

DEFAULT_TARGETS = "emulate,openmp"
QUOTED_PATHS = (r"%[sSt]", r"'\g<0>'")

SuitePath = tuple[str, ...]


class TargetTest(lit.Test.Test):
    """Named `file@target`, which also gives it temporary files of its own."""

    def __init__(self, suite: Any, path: SuitePath, config: Any, target: str) -> None:
        super().__init__(suite, (*path[:-1], f"{path[-1]}@{target}"), config)
        self.source = Path(suite.getSourcePath(path))
        self.target = target

    def getSourcePath(self) -> str:
        return str(self.source)

    def refusal(self) -> Any:
        if self.target in self.config.available_features:
            return None
        return lit.Test.Result(lit.Test.UNSUPPORTED, f"this machine cannot run {self.target}")


def with_cuda_build(targets: Sequence[str]) -> list[str]:
    return [*targets, CUDA_BUILD] if "cuda" in targets else list(targets)


class ScriptFormat(lit.formats.FileBasedTest):
    """RUN lines, which bash runs."""

    def getTestsForPath(self, suite: Any, path: SuitePath, lit_config: Any, config: Any) -> Iterator[Any]:
        for test in super().getTestsForPath(suite, path, lit_config, config):
            line = re.search(r"EACH-TARGET:(.*)", Path(test.getSourcePath()).read_text(errors="replace"))
            if not line:
                yield test
                continue
            targets = line[1].replace(",", " ").split()
            if not targets or not set(targets) <= {*TARGETS, CUDA_BUILD}:
                lit_config.fatal(f"{test.getSourcePath()}: EACH-TARGET takes some of {' '.join(TARGETS)}")
            yield from (TargetTest(suite, path, config, target) for target in with_cuda_build(targets))

    def execute(self, test: Any, lit_config: Any) -> Any:
        if not isinstance(test, TargetTest):
            substitutions = [("%compare", f"%compare --targets={DEFAULT_TARGETS}")]
        elif test.refusal():
            return test.refusal()
        else:
            substitutions = [
                ("%compare", f"%compare --targets={test.target}"),
                ("%target", "cuda" if test.target == CUDA_BUILD else test.target),
            ]
        # lit leaves its paths bare, and the suite's own substitutions hold them too.
        substitutions += [*test.config.substitutions, QUOTED_PATHS]
        return lit.TestRunner.executeShTest(test, lit_config, True, substitutions)


class CaseFormat(lit.formats.FileBasedTest):
    """Whole programs without RUN lines, on every target."""

    def __init__(self, tools: Tools) -> None:
        self.tools = tools

    def getTestsForPath(self, suite: Any, path: SuitePath, lit_config: Any, config: Any) -> Iterator[Any]:
        source = Path(suite.getSourcePath(path))
        if source.is_dir() or source.suffix == ".c":
            targets = TARGETS if Case(files_of(source)).errors else with_cuda_build(TARGETS)
            yield from (TargetTest(suite, path, config, target) for target in targets)

    def getTestsInDirectory(self, suite: Any, path: SuitePath, lit_config: Any, config: Any) -> Any:
        if is_case_folder(Path(suite.getSourcePath(path))):
            return self.getTestsForPath(suite, path, lit_config, config)
        return super().getTestsInDirectory(suite, path, lit_config, config)

    def execute(self, test: TargetTest, lit_config: Any) -> Any:
        case = case_at(test.source)
        # A refusal needs no compiler and no device.
        if test.refusal() and not case.errors:
            return test.refusal()
        try:
            check(case, test.target, Path(test.getExecPath()), self.tools)
        except Failure as failure:
            return lit.Test.Result(lit.Test.FAIL, str(failure))
        return lit.Test.Result(lit.Test.PASS)
