"""One step toward the eigenpairs. Nothing here is trusted.

The step is Newton's: vⱼ gains vᵢᵀrⱼ/(τⱼ − τᵢ) times each other vᵢ. The residual is precise and the correction
is in float64, so a step gains up to 50 bits. Pairs too close for that form a group, which is shifted,
rescaled and solved again (after Ogita and Aishima), or only made orthonormal while it looks like a tie.
"""

import math
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.digits import WIDTH
from reference.certified.exact import Exact, total
from reference.certified.guess import Guess
from reference.certified.products import gram, rough_product, squared_lengths
from reference.certified.verifier import Pairs

_SAFETY = 24  # a gap is trusted when it is this many bits above the residuals on either side
_QUIET = 26  # log₂ of the largest correction, over the residuals, that is safe to make in floats
_KEPT = 60  # bits taken from a float
_NEAR, _TINY = 2.0**-7, 2.0**-20  # gaps under these, beside their values or in all, are taken in integers


class _Mix(NamedTuple):
    """Row j holds the multiples of each vᵢ in a sum: fractions·2^(powers − |scales[j] − scales[i]|)."""

    fractions: Array
    powers: Array


def levels_of(pairs: Pairs) -> Array:
    """log₂ of how far each τⱼ/4^scales[j] may be off. The verifier rounds up, by about one bit."""
    return np.asarray((pairs.residual + pairs.weighted) / 2 - 1)


def improve(pairs: Pairs, wanted: list[int], point: int) -> tuple[Array, Guess]:
    """The places of the `wanted` pairs and of any that are grouped with them, and a better guess at those."""
    guess, levels = pairs.guess, levels_of(pairs)
    values, _ = guess.common_values()
    asked = set(wanted)
    groups = [group for group in _groups(guess, values, levels) if not asked.isdisjoint(group)]
    places = np.array(sorted(j for group in groups for j in group))
    own, rows = guess if len(places) == len(values) else guess[places], np.arange(len(places))

    level = math.ceil(levels[places].max())  # floats hold the corrections in units of 2^level
    left, exponent = guess.left.leading()
    units = (pairs.approx_units[places, None] + exponent - level).astype(np.int32)
    coupling = np.ldexp(pairs.approx_residuals[places], units) @ left.T  # vᵢᵀrⱼ/2^(scales[i] + scales[j])
    groups = [group for group in groups if len(group) > 1]
    mix = _newton(guess, places, coupling, groups, level)
    mix.fractions[rows, places], mix.powers[rows, places] = _half_length_defects(own, point)
    new_values = (own.values << (point - guess.point)) + _integers(coupling[rows, places], level + point)

    turns = []
    for group in groups:
        inside = _inside(places, group)
        if turn := _solve_again(pairs, group, coupling[inside], level, point):
            rotation, new_values[inside[0].ravel()] = turn
            turns.append((inside[0].ravel(), rotation))
        else:
            mix.fractions[inside], mix.powers[inside] = _half_overlaps(guess[group], point)
    entries = total([own.entries, *_combined(mix, own, guess, level)], -point)
    better = Guess(new_values, own.scales, own.weights, entries, point)
    return places, _turned(better, turns, level) if turns else better


def _groups(guess: Guess, values: Array, levels: Array) -> list[list[int]]:
    """The chains of pairs within reach of each other."""
    reaches = np.minimum(levels + _SAFETY, levels / 2) + guess.point + 2 * (guess.scales - guess.scales.min())
    intervals = [
        (value - (1 << reach), value + (1 << reach), j)
        for j, (value, reach) in enumerate(
            zip(values, np.maximum(reaches, 0).astype(int).tolist(), strict=True)
        )
    ]
    groups: list[list[int]] = []
    end = min(intervals)[0] - 1
    for low, high, j in sorted(intervals):
        if low > end:
            groups.append([])
        groups[-1].append(j)
        end = max(end, high)
    return groups


def _inside(places: Array, group: list[int]) -> tuple[Array, ...]:
    """The index of a group's own block, in a matrix with a row for each of `places`."""
    return np.ix_(np.searchsorted(places, group), np.array(group))


def _newton(guess: Guess, places: Array, coupling: Array, groups: list[list[int]], level: int) -> _Mix:
    """Each coupling over its gap (τⱼ − τᵢ)/4^max(scales), and 0 within a group."""
    theirs = (guess.values / (1 << guess.point)).astype(np.float64)
    ours = theirs[places, None]
    if guess.graded:
        above = 2 * (guess.scales - guess.scales[places, None])
        ours, theirs = np.ldexp(ours, -np.maximum(above, 0)), np.ldexp(theirs, np.minimum(above, 0))
    gaps = ours - theirs
    gaps[np.arange(len(places)), places] = np.inf
    for group in groups:
        gaps[_inside(places, group)] = np.inf
    powers = np.full(gaps.shape, level, np.int32)
    rows, i = np.nonzero(np.abs(gaps) <= _NEAR * np.abs(ours) + _TINY)
    if len(rows):
        (values, unit), j = guess.common_values(), places[rows]
        near = Exact.of(values[j] - values[i]) << (unit - 2 * np.maximum(guess.scales[i], guess.scales[j]))
        gaps[rows, i], exponents = near.frexp()
        powers[rows, i] -= exponents
    return _Mix(coupling / gaps, powers)


def _half_length_defects(guess: Guess, point: int) -> tuple[list[float], list[int]]:
    """(1 − ‖vⱼ‖²)/2, as fractions and powers."""
    vectors = guess.vectors.rounded(-point) if guess.graded else guess.vectors
    defects = ((1 << (2 * point)) - (squared_lengths(vectors) << (2 * (vectors.exponent + point)))).tolist()
    return [x / (1 << x.bit_length()) for x in defects], [x.bit_length() - 2 * point - 1 for x in defects]


def _half_overlaps(group: Guess, point: int) -> tuple[Array, Array]:
    """(δᵢⱼ − vᵢᵀvⱼ)/2 within a group, as the fractions and powers of a mix."""
    vectors = group.vectors.rounded(-point - int(np.ptp(group.scales))) if group.graded else group.vectors
    defects = Exact.identity(len(vectors)) - gram(vectors.T)
    apart: Array = np.abs(group.scales - group.scales[:, None])
    return (defects << (apart - 1)).frexp()


def _solve_again(
    pairs: Pairs, group: list[int], coupling: Array, level: int, point: int
) -> tuple[Array, Array] | None:
    """The rotation that diagonalises S within a group and the new values, unless it looks like a tie."""
    guess, size = pairs.guess[group], len(pairs.bits)
    values, unit = guess.common_values()
    top, centre = int(guess.scales.max()), values[len(group) // 2]
    below = guess.scales - top
    offsets = (Exact.of(values - centre) << (unit - 2 * top - level)).floats()
    block = np.ldexp(coupling + coupling.T, below[:, None] + below - 1) + np.diag(offsets)
    splitting = np.abs(block - np.eye(len(group)) * block.diagonal().mean()).max()
    # A tie is split by as much as the square of the residual over the gap outside, and by rounding.
    leak = levels_of(pairs)[group].max() - _SAFETY + 4
    rounding = math.log2(size) + 4 - pairs.bits[group].min()
    if splitting <= 2.0 ** (max(leak, rounding) - level):
        return None
    offsets, rotation = np.linalg.eigh(block)
    # The old scales stay with their places, so the values go to the places in the same order.
    ranks = np.argsort(np.argsort(values))
    finer = point - guess.point
    turned = (centre << finer) + _integers(offsets[ranks], level + 2 * top - unit + finer)
    return rotation.T[ranks], turned >> (2 * (guess.scales - guess.scales.min()))


def _turned(guess: Guess, turns: list[tuple[Array, Array]], level: int) -> Guess:
    """The guess, with the vectors in each group of rows turned by its rotation."""
    places = np.concatenate([rows for rows, _ in turns])
    part, rotations, start = guess[places], np.zeros((len(places),) * 2), 0
    for rows, rotation in turns:
        rotations[start : start + len(rows), start : start + len(rows)] = rotation
        start += len(rows)
    mix = _Mix(rotations, np.abs(part.scales - part.scales[:, None]))
    entries = total(_combined(mix, part, part, level), -guess.point)
    return guess.replaced(places, Guess(part.values, part.scales, part.weights, entries, guess.point))


def _combined(mix: _Mix, targets: Guess, sources: Guess, level: int) -> list[Exact]:
    """Terms that add up to the mix of the sources' vectors, in the form of the targets' entries."""
    if not sources.graded:
        return [_mixed(mix.fractions, mix.powers, sources.entries, level)]
    above = 2 * (sources.scales - targets.scales[:, None])
    left = _mixed(mix.fractions, mix.powers + np.minimum(above, 0), sources.left, level)
    right = _mixed(mix.fractions, mix.powers - np.maximum(above, 0), sources.right, level)
    # Each entry comes from the form in which it is the larger.
    from_left = np.asarray(targets.relative_weights) >= 0
    return [
        Exact(np.where(from_left, left.slices, 0), left.exponent),
        Exact(np.where(from_left, 0, right.slices), right.exponent),
    ]


def _mixed(fractions: Array, powers: Array, vectors: Exact, level: int) -> Exact:
    """(fractions·2^powers) @ vectors, so precisely that its rounding does not undo what the step gains."""
    top = int((np.frexp(fractions)[1] + powers).max(initial=level, where=fractions != 0))
    unit = top + 2 - WIDTH * math.ceil((top - level + _KEPT) / WIDTH)  # so that the highest slice is full
    multiples = Exact.nearest(fractions, powers - unit) << unit
    exact_above = top + vectors.top if top <= level + _QUIET else level - 2 * WIDTH  # the first is all floats
    return rough_product(multiples, vectors, exact_above)[0]


def _integers(floats: Array, shift: int) -> Array:
    """Nearly floats·2^shift, as Python integers that keep _KEPT bits of the largest."""
    top = math.frexp(np.abs(floats).max())[1]
    integers, shift = np.ldexp(floats, _KEPT - top).astype(np.int64).astype(object), shift + top - _KEPT
    return np.asarray(integers << shift if shift >= 0 else integers >> -shift)
