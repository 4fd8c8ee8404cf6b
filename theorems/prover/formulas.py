"""A normal form, written out for a reader."""

from collections import Counter
from fractions import Fraction

from theorems.prover.indices import BOUND, FREE, Index
from theorems.prover.normal_form import BELOW, Term
from theorems.prover.symbols import Symbol

MOST_TERMS = 8
_FREE_LETTERS, _BOUND_LETTERS = "ijl", "abcefghpqrstvw"
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def written(symbol: Symbol) -> str:
    """The entry at [i, j], such as 2·Σ[a<d] S[i,a]·u[a] − u[i]. Indices count from 0, as in the body."""
    terms = list(symbol.terms.items())
    text = " ".join(_term(term, c, symbol.ndim) for term, c in terms[:MOST_TERMS]).removeprefix("+ ") or "0"
    return f"{text} and {len(terms) - MOST_TERMS} more terms" if len(terms) > MOST_TERMS else text


def _term(term: Term, coefficient: Fraction | int, ndim: int) -> str:
    ranges, factors = [], []
    for (array, indices), power in Counter(term).items():
        at = [_index(i, ndim) for i in indices]
        if array != BELOW:
            entry = f"{array}[{','.join(at)}]" if at else array
            factors.append(entry + str(power).translate(_POWERS) if power > 1 else entry)
        elif indices[0].kind == BOUND:
            ranges.append("<".join(at))
        else:
            factors.append(f"[{'<'.join(at)}]")
    product = f"Σ[{', '.join(ranges)}] {'·'.join(factors)}" if ranges else "·".join(factors)
    parts = [product] if abs(coefficient) == 1 and product else [str(abs(coefficient)), product]
    return f"{'+' if coefficient > 0 else '−'} {'·'.join(filter(None, parts))}"


def _index(i: Index, ndim: int) -> str:
    if i.kind == FREE:
        return _letter(_FREE_LETTERS, ndim + i.number)
    if i.kind == BOUND:
        return _letter(_BOUND_LETTERS, i.number)
    if not i.size:
        return str(i.number)
    return f"{i.size}{i.number:+}".replace("-", "−") if i.number else i.size


def _letter(letters: str, number: int) -> str:
    """When the letters run out, they are used again with primes."""
    primes, place = divmod(number, len(letters))
    return letters[place] + "′" * primes
