"""Which of the faults that an audit named are one bug.

`check` sees one input, on which a bug can mimic another: with 2 rows and 3 columns, dividing by d is dividing
by n + 1. An audit has many inputs, so it lets them vote.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from reference.oracle.audit.report import Failure
from reference.oracle.audit.trial import OBSERVED, Trial

_OF_ONE_OUTPUT = ("wrong_scores", "wrong_ratio")  # these explain no error in another output
_OF_A_FAR_MEAN = ("mean_cancellation", "accumulation")  # no ordinary case can show these
_FAR_KINDS = ("offset", "long offset")
_SYMPTOMS = ("wrong_mean", "not_orthonormal")  # these say what is wrong, and not why
_NUMBER = re.compile(r"\d[\d.,]*(e[-+]?\d+)?")

Sighting = tuple[Trial, Failure]


def _explains_others(fault: str) -> bool:
    """Whether a bug of this name may be misread as another."""
    return fault not in (*OBSERVED, *_OF_ONE_OUTPUT, "lost_components")


def causes_of(trials: list[Trial]) -> dict[Failure, str]:
    """For each failure, the fault that it is put down to: its own, or the one that it is a stray name for.

    A bug that spoils most ordinary cases reaches every input, so it is the cause of nearly all. Otherwise
    each kind of case has its own cause, which is the name that it shows most often.
    """
    sightings = [(trial, failure) for trial in trials for failure in trial.failures]
    diagnosed = [(trial, failure) for trial, failure in sightings if failure.fault not in OBSERVED]
    leaders = _leaders(diagnosed)
    ordinary = [trial for trial in trials if trial.problem.kind == "ordinary" and trial.report is not None]
    spoilt = [trial for trial, _ in diagnosed if trial in ordinary]
    if 2 * len(spoilt) > len(ordinary) and _explains_others(general := leaders["ordinary"]):
        leaders = dict.fromkeys(leaders, general)
        upheld = {general} | _second_bugs(general, diagnosed)
    else:
        if leaders.get("long drift") == "inaccurate":  # so long rows fail without a far mean
            leaders["long offset"] = "inaccurate"
        elif (leaders.get("offset"), leaders.get("long offset")) == ("mean_cancellation", "inaccurate"):
            leaders["long offset"] = "mean_cancellation"  # which fewer rows show more clearly
        upheld = set(leaders.values())

    causes = {failure: failure.fault for _, failure in sightings}
    for trial, failure in diagnosed:
        leader = leaders[trial.problem.kind]
        hidden = (failure.fault, trial.problem.kind) == ("lost_components", "realistic")
        if hidden and "inaccurate" in upheld:  # the same error, beside a larger first component
            causes[failure] = "inaccurate"
        elif failure.fault not in upheld and _explains_others(leader):
            causes[failure] = leader
    return causes


def _second_bugs(general: str, diagnosed: list[Sighting]) -> set[str]:
    """The names that a bug which reaches every input does not account for."""
    if general == "inaccurate":  # an error of no known cause may look like anything
        return set()
    named = Counter(fault for trial, _ in diagnosed for fault in trial.named)
    of_a_far_mean = {fault for fault in _OF_A_FAR_MEAN if named[fault] > 1}
    if general in _SYMPTOMS:
        return of_a_far_mean
    # Where the general mistake was undone and another name was still needed, that is a second mistake.
    return of_a_far_mean | {failure.fault for trial, failure in diagnosed if general in trial.named}


def _leaders(diagnosed: list[Sighting]) -> dict[str, str]:
    """The commonest name in each kind of case. A tie goes to the commonest in all.

    Components are lost where an error is too small to name, so any other name comes before that one.
    """
    overall = Counter(failure.fault for _, failure in diagnosed)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for trial, failure in diagnosed:
        votes[trial.problem.kind][failure.fault] += 1
    return {
        kind: max(count, key=lambda fault: (fault != "lost_components", count[fault], overall[fault]))
        for kind, count in votes.items()
    }


def wording(failure: Failure) -> str:
    """What the report says of the cause, without the figures that vary from one input to the next."""
    finding = failure.report.findings[0]
    detail = "" if finding.fault == "inaccurate" else finding.detail  # which names no cause
    return _NUMBER.sub("#", f"{finding.fault}: {detail}. {finding.remedy}")


def grouped(trials: list[Trial]) -> list[Sighting]:
    """One failure for each cause, with the trial that it is from: the smallest in the commonest wording."""
    causes, groups = causes_of(trials), defaultdict(list)
    for trial in trials:
        for failure in trial.failures:
            groups[causes[failure]].append((trial, failure))
    return [_typical(cause, sightings) for cause, sightings in groups.items()]


def _typical(cause: str, sightings: list[Sighting]) -> Sighting:
    own = [(trial, failure) for trial, failure in sightings if failure.fault == cause]
    votes = Counter(wording(failure) for _, failure in own)
    # A tie goes to the largest error, so that a gross bug is not shown by a case that an rtol would pass.
    _, chosen = max(own, key=lambda sighting: (votes[wording(sighting[1])], sighting[1].report.ratio))
    alike = [(trial, failure) for trial, failure in own if wording(failure) == wording(chosen)]
    # A far mean is a false lead, if the bug shows without one.
    near = [(trial, failure) for trial, failure in alike if trial.problem.kind not in _FAR_KINDS]
    trial, example = min(near or alike, key=lambda sighting: sighting[1].length)
    strays = {
        name: failure.fault for _, failure in sightings for name in failure.cases if failure.fault != cause
    }
    names = [name for _, failure in sightings for name in failure.cases]
    return trial, replace(example, cases=names, strays=strays)
