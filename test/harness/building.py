"""Builds a translated folder with warnings as errors. Folders share the objects of equal runtimes."""

import fcntl
import hashlib
import shutil
from pathlib import Path

from .commands import must

STRICT = "-Wall -Wextra -Werror"
MAKE = ["make", "--no-print-directory", f"WARNINGS={STRICT}", f"CFLAGS={STRICT} -Wno-unknown-pragmas"]


def runtime_digest(folder: Path) -> str:
    commands = must([*MAKE, "--dry-run", "--always-make", "runtime-objects"], folder)
    digest = hashlib.sha256(commands.encode())
    for file in sorted((folder / "runtime").rglob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def runtime_objects(folder: Path, cache: Path) -> list[Path]:
    entry = cache / runtime_digest(folder)
    cache.mkdir(parents=True, exist_ok=True)
    with entry.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            must([*MAKE, "runtime-objects"], folder)
            staging = entry.with_suffix(".new")
            shutil.copytree(folder / "objects/runtime", staging, dirs_exist_ok=True)
            staging.rename(entry)
    return sorted(entry.glob("*.o"))


def build(folder: Path, cache: Path) -> None:
    """The objects are copied, since make cannot name a cache whose path holds a space."""
    objects = runtime_objects(folder, cache)
    (folder / "objects/runtime").mkdir(parents=True, exist_ok=True)
    for file in objects:
        shutil.copy(file, folder / "objects/runtime")
    must([*MAKE, *(f"--assume-old=objects/runtime/{file.name}" for file in objects)], folder)
