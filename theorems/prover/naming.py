"""An order for the bound indices of a term that does not depend on what they were called.

It need not be trusted. A poor order leaves two equal terms looking different, and so a step unproved.
"""

from functools import lru_cache
from typing import Any

from theorems.prover.indices import BOUND, Index

_Factors = tuple[tuple[str, tuple[Index, ...]], ...]


@lru_cache(maxsize=2**14)
def canonical_order(term: _Factors, symmetric: frozenset[str]) -> list[Index]:
    """Tell the indices apart by the factors that hold them, then by their neighbours', and so on."""
    holders: dict[Index, list[tuple[str, tuple[Index, ...]]]] = {}
    for factor in term:
        for i in set(factor[1]):
            if i.kind == BOUND:
                holders.setdefault(i, []).append(factor)

    def surroundings(i: Index, rank: dict[Index, int]) -> list[Any]:
        seen = []
        for array, indices in holders[i]:
            marks = [(BOUND, "", -1 if j == i else rank[j]) if j in rank else j for j in indices]
            seen.append((array, sorted(marks) if array in symmetric else marks))
        return sorted(seen)

    # The reach tells the indices of tr A² from those of tr A³, whose surroundings are alike.
    rank = _ranks({i: _reach(i, holders) for i in holders})
    while (count := len(set(rank.values()))) < len(rank):
        rank = _ranks({i: (rank[i], surroundings(i, rank)) for i in rank})
        if len(set(rank.values())) == count:  # those still tied are interchangeable, so any may go first
            ranks = list(rank.values())
            first = min((i for i in rank if ranks.count(rank[i]) > 1), key=rank.__getitem__)
            rank = _ranks({i: (rank[i], i != first) for i in rank})
    return sorted(rank, key=rank.__getitem__)


def _ranks(keys: dict[Index, Any]) -> dict[Index, int]:
    ordered = sorted(keys.values())
    return {i: ordered.index(key) for i, key in keys.items()}


def _reach(start: Index, holders: dict[Index, Any]) -> int:
    """How many bound indices are joined to this one by a chain of factors."""
    reached = [start]
    for i in reached:
        reached += {j for _, indices in holders[i] for j in indices if j in holders and j not in reached}
    return len(reached)
