"""What an attempt at a proof comes to."""

from dataclasses import dataclass


class Stop(Exception):
    """The body did something that symbols cannot follow. Nothing after it is proved."""


class NotAlgebra(Exception):
    """The result of one operation is unknown, for this reason. The body goes on."""


@dataclass(frozen=True)
class ProofStep:
    name: str
    proved: bool
    restates: bool = False  # it is proved, but only says again what was assumed
    reason: str = ""  # why it is not proved
    line: int | None = None  # of the step, or of what stopped the body before it
    leftover: str = ""  # the formula that should have been 0, or whose sign is not plain


@dataclass(frozen=True)
class Proof:
    """Which steps of a theorem follow, at every size, from its assumptions."""

    name: str
    steps: tuple[ProofStep, ...]
    assumptions: tuple[str, ...]

    @property
    def proved(self) -> int:
        """How many of the steps are proved."""
        return sum(step.proved for step in self.steps)
