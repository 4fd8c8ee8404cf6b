"""What an attempt at a proof comes to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from theorems.kit.literals import Printable
from theorems.kit.results import Result


class Stop(Exception):
    """The body did something that symbols cannot follow. Nothing after it is proved."""


class NotAlgebra(Exception):
    """The result of one operation is unknown, for this reason. The body goes on."""


@dataclass(frozen=True, repr=False)
class ProofStep(Printable):
    name: str
    proved: bool
    restates: bool = False  # it is proved, but only says again what was assumed
    reason: str = ""  # why it is not proved
    line: int | None = None  # of the step, or of what stopped the body before it
    leftover: str = ""  # the formula that should have been 0, or whose sign is not plain


@dataclass(frozen=True, repr=False)
class Proof(Printable):
    """Which steps of a theorem follow, at every size, from its assumptions."""

    name: str
    steps: tuple[ProofStep, ...]
    assumptions: tuple[str, ...]

    @property
    def proved(self) -> int:
        """How many of the steps are proved."""
        return sum(step.proved for step in self.steps)

    def in_view_of(self, results: Iterable[Result]) -> "Proof":
        """The proof without each step that failed on numbers. A failure of no one step counts against all."""
        failed = {r.failure.step: r.arithmetic for r in results if r.failure and r.name == self.name}

        def upheld(step: ProofStep) -> ProofStep:
            arithmetic = failed.get(step.name) or failed.get("")
            if not (step.proved and arithmetic):
                return step
            reason = f"the algebra closes, but the check failed in {arithmetic}"
            return ProofStep(step.name, False, reason=reason, line=step.line)

        return replace(self, steps=tuple(map(upheld, self.steps)))
