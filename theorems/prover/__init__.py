"""Prove the steps of a theorem for every size, by running its body on symbols. See docs/prover.md."""

from theorems.prover.outcomes import Proof, ProofStep
from theorems.prover.proofs import prove

__all__ = ["Proof", "ProofStep", "prove"]
