"""Shrinks a failing program by making its choices plain, the coarsest first. Each step is a valid program."""

from collections.abc import Callable

from .choices import ChoicePath, Choices

Files = dict[str, str]
Generator = Callable[[Choices], Files]


class Reduction:
    def __init__(self, seed: int, generate: Generator, fails: Callable[[Files], bool]) -> None:
        self.generate, self.fails = generate, fails
        self.choices = Choices(seed)
        self.files = generate(self.choices)

    def simplify(self, paths: list[ChoicePath]) -> None:
        """Tries all at once, and then each half."""
        choices = Choices(self.choices.seed, self.choices.plain | set(paths))
        files = self.generate(choices)
        if files == self.files or self.fails(files):
            self.choices, self.files = choices, files
        elif len(paths) > 1:
            self.simplify(paths[: len(paths) // 2])
            self.simplify(paths[len(paths) // 2 :])

    def children(self, parent: ChoicePath, are_leaves: bool) -> list[ChoicePath]:
        depth = len(parent) + 1
        below = (path for path in self.choices.made if path[: depth - 1] == parent and len(path) >= depth)
        return list(dict.fromkeys(path[:depth] for path in below if (len(path) == depth) == are_leaves))

    def descend(self, parent: ChoicePath, are_leaves: bool) -> None:
        self.simplify(self.children(parent, are_leaves))
        for child in self.children(parent, are_leaves=False):
            self.descend(child, are_leaves)


def reduced(seed: int, generate: Generator, fails: Callable[[Files], bool]) -> Files:
    """Whole parts go first, since there are then fewer single choices to try."""
    reduction = Reduction(seed, generate, fails)
    reduction.descend((), are_leaves=False)
    reduction.descend((), are_leaves=True)
    return reduction.files
