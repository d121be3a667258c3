"""Configures the test suite. README.md lists what a test can use."""

import os
import resource
import shlex
import sys
from pathlib import Path
from typing import Any

config: Any
lit_config: Any

tests = Path(__file__).resolve().parent
sys.path.insert(0, str(tests))

from harness import building, machine
from harness.cases import Tools
from harness.commands import PATIENCE_SECONDS
from harness.lit_formats import ScriptFormat

is_sanitized = "sanitized" in lit_config.params
build = Path(lit_config.params.get("sanitized", tests.parent / "build"))

config.name = "hybridc"
config.test_format = ScriptFormat()
config.suffixes = [".c", ".cu", ".test"]
config.excludes = ["Inputs", "harness"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.available_features = machine.features() | ({"sanitizers"} if is_sanitized else set())
config.tools = Tools(build / "bin/hybridc", build / "test/runtime-cache")

# Ends a test that loops for ever, and keeps those that abort from dumping core.
resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE_SECONDS, resource.getrlimit(resource.RLIMIT_CPU)[1]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

# The cases run in lit's own environment, so the caller's settings must not reach them either.
for name in list(os.environ):
    if name.startswith("HYBRIDC_") or name in ("CC", "MAKEFLAGS"):
        del os.environ[name]

# Most of the suite's time would go to compiling the same runtime again.
caching = {"CCACHE_DIR": str(build / "test/ccache"), "CCACHE_NOHASHDIR": "1", "CCACHE_MAXSIZE": "1G"}
os.environ.update(caching, PATH=os.pathsep.join(["/usr/lib/ccache", os.environ["PATH"]]))
config.environment.update(caching)

config.environment["PATH"] = os.pathsep.join([str(build / "bin"), os.environ["PATH"], "/usr/lib/llvm-19/bin"])
config.environment["HYBRIDC_CHECK_IR"] = "1"
config.environment["OMP_WAIT_POLICY"] = "passive"
if is_sanitized:
    # GLib's own allocator would hide what is freed.
    os.environ["G_SLICE"] = config.environment["G_SLICE"] = "always-malloc"

compare = [
    sys.executable,
    tests / "compare",
    "--hybridc",
    config.tools.hybridc,
    "--cache",
    config.tools.cache,
]
config.substitutions += [
    ("%compare", shlex.join(map(str, compare)) + " --folder %t.compare"),
    ("%hybridc", shlex.quote(str(config.tools.hybridc))),
    ("%python", shlex.quote(sys.executable)),
    ("%runtime", shlex.quote(str(tests.parent / "runtime"))),
    ("%examples", shlex.quote(str(tests.parent / "examples"))),
    ("%cc", f"gcc -std=gnu11 {building.STRICT}"),
]
