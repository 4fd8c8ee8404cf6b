"""The package's own claims: what was proved still is, and nothing that is known to be false is."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from reference.arithmetic import EXACT, FLOAT64, rounded
from tests.theorems.false_claims import FALSE_CLAIMS
from tests.theorems.prover.only_sampled import ONLY_SAMPLED
from tests.theorems.test_claims import PITFALLS, THEOREMS, each
from theorems import given, kit
from theorems.kit.literals import numbers
from theorems.kit.sampling import draw
from theorems.prover.assumptions import Assumptions
from theorems.prover.outcomes import Stop
from theorems.prover.runs import Run

proof_of = cache(kit.prove)


@each(THEOREMS)
def test_each_step_is_proved_unless_it_is_listed(claim):
    steps = proof_of(claim).steps
    assert [step.name for step in steps if not step.proved] == ONLY_SAMPLED.get(claim.name, [])
    assert {step.name for step in steps} == {
        verdict.step.name for verdict in kit.worked_example(claim).verdicts
    }


def test_all_of_the_derivation_is_proved_and_most_of_its_consequences():
    chapters = {claim.name: claim.chapter for claim in THEOREMS}
    assert {chapters[name] for name in ONLY_SAMPLED} == {"consequences"}
    assert not ONLY_SAMPLED.keys() & {"ky_fan", "invariances", "eckart_young"}
    steps = [step for claim in THEOREMS if claim.chapter == "consequences" for step in proof_of(claim).steps]
    assert sum(step.proved for step in steps) >= 0.6 * len(steps)


@each([claim for claim in THEOREMS if any(witness.instead for witness in claim.witnesses)])
def test_no_wrong_variant_of_a_step_is_proved(claim):
    """Not with the true step's slack, nor without, nor once the true step is known."""
    run, variants = Run(claim, Assumptions(claim.arguments, backwards=False)), []
    try:
        for step, _ in run.steps():
            run.decide(step)
            for witness in (w for w in claim.witnesses if w.instead and w.at == step.name):
                try:
                    wrong = replace(step, right=run.call(witness.instead))
                except Stop:
                    continue
                variants += [run.decide(wrong), run.decide(replace(wrong, slack=None))]
    except Stop:
        assert claim.name in ONLY_SAMPLED
    assert [variant.name for variant in variants if variant.proved] == []


def generalised(pitfall):
    """A theorem about any arrays of which the pitfall's inputs are an instance."""
    sources, sizes = {}, {}
    for name, literal in pitfall.inputs.items():
        value = literal.X.T if hasattr(literal, "X") else literal
        shape = [sizes.setdefault(length, "dn"[len(sizes) % 2]) for length in np.shape(value)]
        fits = len(sizes) <= 2 and not np.iscomplexobj(value)
        if fits and len(shape) == 2:
            sources[name] = given.matrix(*shape)
        elif fits and len(shape) < 2 and np.any(numbers(value, EXACT)):
            sources[name] = given.vector(*shape) if shape else given.number()
        else:
            sources[name] = given.roundoff()  # of which nothing is known
    return kit.theorem(**sources)(pitfall.body)


def test_no_refuted_step_of_a_pitfall_is_proved():
    reached = 0
    for pitfall in PITFALLS:
        false = {v.step.name for v in kit.worked_example(pitfall).verdicts if v.step.refuted_by is not None}
        claim = generalised(pitfall)
        run = Run(claim, Assumptions(claim.arguments, backwards=False))
        try:
            for step, _ in run.steps():
                outcome = run.decide(replace(step, refuted_by=None))  # the mark alone would refuse it
                assert not (outcome.proved and step.name in false), step.name
                reached += step.name in false and bool(outcome.leftover)
        except Stop:
            pass
        assert kit.prove(pitfall).steps == ()
    assert reached >= 10


@pytest.mark.parametrize("claim", FALSE_CLAIMS, ids=lambda claim: claim.body.__name__)
def test_no_claim_of_the_false_corpus_is_proved(claim):
    proof = kit.prove(claim)
    assert (len(proof.steps), proof.proved) == (1, 0)


def test_a_matrix_has_no_more_singular_values_than_columns():
    """The derivation leaves this to paper, since it is a matter of rank."""

    @kit.theorem(X=given.data(), sigma=given.singular_values())
    def padded(X, sigma):
        yield kit.equal("σᵢ = 0 for i > n", sum(sigma[len(X.T) :]), 0, abs(X).sum())

    inputs = draw(padded.arguments, d=4, n=2)
    assert [kit.attempt(padded, inputs, arithmetic).problem for arithmetic in (FLOAT64, rounded(30))] == [
        "",
        "",
    ]
