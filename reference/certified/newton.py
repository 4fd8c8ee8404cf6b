"""One step toward the eigenpairs. Nothing here is trusted.

The step is Newton's: vⱼ gains vᵢᵀrⱼ/(τⱼ − τᵢ) times each other vᵢ. The residual is exact and the correction
is in float64, so a step gains up to 50 bits. Pairs too close for that form a group, which is shifted,
rescaled and solved again (after Ogita and Aishima), or only made orthonormal while it looks like a tie.
"""

import math

import numpy as np

from reference.arrays import Array
from reference.certified.basis import Basis, Entries, integers
from reference.certified.binary import Binary
from reference.certified.integers import shifted

_SAFETY = 24  # a gap is trusted when it is this many bits above the residuals on either side


def improve(basis: Basis, wanted: list[int]) -> None:
    """Improve the `wanted` pairs, and any that are grouped with them."""
    values = basis.common_values().copy()
    groups = [group for group in _groups(basis, values) if not set(group).isdisjoint(wanted)]
    places, rows = np.array([j for group in groups for j in group]), np.arange(sum(map(len, groups)))
    level = math.ceil(basis.levels[places].max())  # floats hold the corrections in units of 2^level
    coupling = basis.coupling(places, level)
    gaps, near = _gaps(basis, places)
    near[rows, places] = False
    fractions, powers = basis.stretches(places).frexp()
    entries, turns, start = [Entries(rows, places, -fractions, powers - level - 1)], [], 0
    for group in groups:
        inside, start = slice(start, start + len(group)), start + len(group)
        if len(group) == 1:
            continue
        near[inside, group], gaps[inside, group] = False, np.inf
        if turn := _solve_again(basis, group, coupling[inside, group], values, level):
            turns.append((group, *turn))
        else:
            j, i = np.nonzero(~np.eye(len(group), dtype=bool))
            fractions, powers = basis.overlaps(group).frexp()
            entries.append(
                Entries(inside.start + j, np.array(group)[i], -fractions[j, i], powers[j, i] - level - 1)
            )
    if near.any():
        entries.append(_across_small_gaps(basis, places, coupling, values, *np.nonzero(near)))
    basis.values[places] += integers(coupling[rows, places], level + basis.bits)
    merged = Entries(*map(np.concatenate, zip(*entries, strict=True))) if entries[1:] else entries[0]
    basis.add(places, coupling / gaps, merged, level)
    for group, rotation, new_values in turns:
        basis.rotate(group, rotation)
        basis.values[group] = new_values
    basis.measure(places)


def _groups(basis: Basis, values: Array) -> list[list[int]]:
    """The chains of pairs within reach of each other."""
    intervals, scales = [], basis.scales.tolist()
    point = basis.bits - 2 * min(scales)
    for j, (value, level) in enumerate(zip(values, basis.levels.tolist(), strict=True)):
        reach = 1 << max(int(min(level + _SAFETY, level / 2)) + point + 2 * scales[j], 0)
        intervals.append((value - reach, value + reach, j))
    groups: list[list[int]] = []
    end = min(intervals)[0] - 1
    for low, high, j in sorted(intervals):
        if low > end:
            groups.append([])
        groups[-1].append(j)
        end = max(end, high)
    return groups


def _gaps(basis: Basis, places: Array) -> tuple[Array, Array]:
    """(τⱼ − τᵢ)/4^max(scales) with a row for each j in `places`, and where floats are too coarse for it."""
    theirs = (basis.values / (1 << basis.bits)).astype(np.float64)
    ours = theirs[places, None]
    if basis.graded:
        above = 2 * (basis.scales - basis.scales[places, None])
        ours, theirs = np.ldexp(ours, -np.maximum(above, 0)), np.ldexp(theirs, np.minimum(above, 0))
    gaps = ours - theirs
    near = np.abs(gaps) <= 2.0**-4 * np.abs(ours) + 2.0**-20
    gaps[near] = np.inf
    return gaps, near


def _across_small_gaps(
    basis: Basis, places: Array, coupling: Array, values: Array, rows: Array, i: Array
) -> Entries:
    """Newton's corrections at [rows, i], with the gaps taken in integers."""
    scale = np.maximum(basis.scales[i], basis.scales[places[rows]]) - basis.scales.min()
    gaps, gap_powers = Binary(values[places[rows]] - values[i], -basis.bits - 2 * scale).frexp()
    fractions, powers = np.frexp(coupling[rows, i] / gaps)
    return Entries(rows, i, fractions, powers - gap_powers)


def _solve_again(
    basis: Basis, group: list[int], coupling: Array, values: Array, level: int
) -> tuple[Array, Array] | None:
    """The rotation that diagonalises S within a group and the new values, unless it looks like a tie."""
    top = int(basis.scales[group].max())
    below, lift = basis.scales[group] - top, 2 * (top - int(basis.scales.min()))
    centre, point = values[group[len(group) // 2]], basis.bits + lift + level
    offsets = Binary(values[group] - centre, np.array(-point)).floats()
    block = np.ldexp(coupling + coupling.T, below[:, None] + below - 1) + np.diag(offsets)
    spread = np.abs(block - np.eye(len(group)) * block.diagonal().mean()).max()
    # A tie is split by as much as the square of the residual over the gap outside, and by rounding S.
    leak = basis.levels[group].max() - _SAFETY + 4
    rounding = math.log2(len(values)) + 4 - basis.measured_bits[group].min()
    if spread <= 2.0 ** (max(leak, rounding) - level):
        return None
    offsets, rotation = np.linalg.eigh(block)
    return rotation.T, shifted(centre + integers(offsets, point), -lift - 2 * below)
