"""Confirm a result from X alone, in exact rationals. Nothing here knows how the result was found.

A is X centred and scaled, and S = AᵀA has the exact rank r and the eigenvalues λ₁ ≥ λ₂ ≥ …. A witness, which
is not trusted, guesses the r positive pairs: values τ₁ ≥ … ≥ τᵣ on the diagonal of T, and vectors as the
columns of V. Norms are 2-norms, bounded by Frobenius norms. Each step names the module of `theorems` it uses.

1. If ‖VᵀV − I‖ ≤ η < 1, some U with orthonormal columns has ‖U − V‖ ≤ η (`ostrowski`). So
   ‖SU − UT‖ ≤ ρ = ‖SV − VT‖ + (tr S + ‖T‖)η.
2. M = UᵀSU has ‖SU − UM‖ ≤ ρ and ‖M − T‖ ≤ ρ. So r eigenvalues of S match those of M within ρ
   (`kahan_residual_bound`), and the τᵢ within 2ρ (`weyl`). If τᵣ > 2ρ they are positive, so they are λ₁ … λᵣ.
3. If δ = τₖ − λₖ₊₁ > 0, the projectors on the first k columns of U and on the first k eigenvectors differ by
   ‖sin Θ‖ (`sines_between_planes`), which is at most ρ/δ (`davis_kahan`). The projector on a cluster is the
   difference of two of these.
"""

import math
import sys
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from reference.arrays import Array, Table, ratio_of
from reference.conventions import signs

BLOCK_ROWS = 1000
ULP_OF_ONE = fmpq(*sys.float_info.epsilon.as_integer_ratio())


class Data(NamedTuple):
    """What is known exactly. The product of the `factors` is the scatter before scaling."""

    centre: Array
    squared_scale: Array
    factors: list[Array]
    trace: fmpq  # of S
    rank: int


class Enclosure(NamedTuple):
    """What steps 1 and 2 prove: lower[i] ≤ λᵢ ≤ upper[i] for all d eigenvalues."""

    lower: Array
    upper: Array
    tau: Array
    V: Array
    eta: fmpq
    rho: fmpq


def confirm(X: Any, truth: Any, witness: Any) -> None:
    """Raise ValueError unless every claim of `truth` is true of X. `witness` has all the components."""
    require(truth.digits >= 1 and truth.ddof < truth.n, "the digits and ddof")
    table, tolerance = Table(X), fmpq(1, 10**truth.digits)
    require((truth.n, len(truth.precise.mean)) == (table.n, table.d), "the shape of X")
    data, divisor = read(table, truth), truth.n - truth.ddof
    require(truth.rank == data.rank, f"the rank, which is {data.rank}")
    confirm_numbers(truth, "mean", data.centre, data.centre, tolerance)
    if truth.scaling:
        confirm_numbers(truth, "scale", data.squared_scale, data.squared_scale, tolerance, power=2)
    else:
        require(truth.scale is None, "that there is no scale")

    proven, k = enclose(data, witness, divisor), len(truth.precise.components)
    lower, upper = proven.lower[:k], proven.upper[:k]
    confirm_numbers(truth, "explained_variance", lower / divisor, upper / divisor, tolerance)
    confirm_numbers(truth, "standard_deviation", lower / divisor, upper / divisor, tolerance, power=2)
    confirm_numbers(truth, "singular_values", lower, upper, tolerance, power=2)
    if data.rank:
        confirm_numbers(truth, "explained_variance_ratio", lower / data.trace, upper / data.trace, tolerance)
    if truth.share is not None:
        # Agreeing with the share to 15 digits counts: a shortfall of 10⁻¹⁵ of it must, and one of 10⁻¹⁴ may.
        wanted = rationals(truth.share) * data.trace
        require(lower.sum() >= wanted * (1 - fmpq(1, 10**14)), "that the components retain the share")
        require(upper[:-1].sum() < wanted * (1 - fmpq(1, 10**15)), "that fewer do not retain the share")
    confirm_clusters(truth.clusters, k, proven, tolerance)
    confirm_axes(truth, proven, tolerance)


def read(table: Table, truth: Any) -> Data:
    """The scatter of X, under the options that `truth` records."""
    n, d = table.n, table.d
    sums, squares = np.zeros((2, d), object)
    for rows in map(rationals, table.blocks(BLOCK_ROWS)):
        sums += rows.sum(axis=0)
        squares += (rows * rows).sum(axis=0)
    mean, variance = sums / n, (squares - sums * sums / n) / (n - truth.ddof)
    centre = mean if truth.center is True else rationals(truth.center or [0] * d)
    squared_scale = variance if truth.scaling is True else rationals(truth.scaling or [1] * d) ** 2
    require(squared_scale > 0, "that there is a scale for each column")
    blocks = (rationals(rows) - centre for rows in table.blocks(BLOCK_ROWS))
    if n >= d:
        gram = reduce(np.add, (times(centred.T, centred) for centred in blocks))
        factors = [gram]
    else:
        centred = np.concatenate(list(blocks))
        gram, factors = times(centred, centred.T), [centred.T, centred]
    trace = ((squares - 2 * centre * sums + n * centre * centre) / squared_scale).sum()
    return Data(centre, squared_scale, factors, trace, matrix(gram).rank())  # scaling keeps the rank


def enclose(data: Data, witness: Any, divisor: int) -> Enclosure:
    """Steps 1 and 2."""
    r, d = data.rank, len(data.centre)
    tau = rationals(witness.precise.explained_variance[:r]) * divisor
    order = np.argsort(-tau)
    tau, V = tau[order], rationals(witness.precise.components[order]).T
    require(V.shape == (d, r), "the witness: it has the wrong shape")
    eta = norm(times(V.T, V) - np.eye(r, dtype=int))
    require(eta < 1, "the witness: its axes are not orthonormal")

    # Scales may be irrational. Rounding their reciprocals up by a part θ = 2^−bits puts HSH for S, with
    # I ⪯ H ⪯ (1 + θ)I. That changes SV by at most 3θ‖S‖‖V‖ ≤ 6θ·tr S.
    bits = math.ceil(witness.digits * math.log2(10))
    reciprocals = np.array([[root_above(1 / square, bits)] for square in data.squared_scale])
    image = reciprocals * V
    for factor in reversed(data.factors):
        image = times(factor, image)
    residual = norm(reciprocals * image - V * tau) + 6 * data.trace / 2**bits

    rho = residual + (data.trace + max(abs(tau), default=0)) * eta
    require(tau > 2 * rho, "the witness: its residuals are too large")
    zeros = rationals([0] * (d - r))
    return Enclosure(np.append(tau - 2 * rho, zeros), np.append(tau + 2 * rho, zeros), tau, V, eta, rho)


def confirm_numbers(
    truth: Any, name: str, lower: Array, upper: Array, tolerance: fmpq, power: int = 1
) -> None:
    """An output whose true values, raised to `power`, lie between `lower` and `upper`."""

    def within(radius: Array, centre: Array) -> Array:
        require(radius.shape == centre.shape == lower.shape, f"the length of {name}")
        least, most = centre - radius, centre + radius
        if power == 2:  # x·|x| grows with x, and is the square of the true value, which is not negative
            least, most = least * abs(least), most * abs(most)
        return np.asarray((least <= lower) & (upper <= most))

    precise, error = rationals(getattr(truth.precise, name)), rationals(getattr(truth.error, name))
    require(within(error, precise), f"the bound on {name}")
    require(error <= tolerance * (abs(precise) - error), f"the digits of {name}")
    try:
        view = getattr(truth, name)
    except OverflowError:
        require(max(abs(precise)) > rationals(sys.float_info.max), f"that {name} overflows float64")
    else:
        require(within(rationals([math.ulp(x) for x in view]), rationals(view)), f"the float64 {name}")


def confirm_clusters(clusters: tuple[range, ...], k: int, proven: Enclosure, tolerance: fmpq) -> None:
    """Neighbours differ by over one part in 10^digits between clusters, and by at most two within one."""
    lower, upper = proven.lower, proven.upper
    cuts = [0, *(cluster.stop for cluster in clusters)]
    in_order = list(clusters) == [range(start, stop) for start, stop in pairwise(cuts) if start < stop]
    require(in_order and cuts[-1] >= k and cuts[-2] < k, "that the clusters cover the components")
    require(cuts[-1] <= len(lower), "that the clusters end by the last eigenvalue")
    for cluster in clusters:
        for i in cluster[1:]:
            require(lower[i] >= (1 - 2 * tolerance) * upper[i - 1], f"the tie within the cluster {cluster}")
        if (i := cluster.stop) < len(lower):
            require(upper[i] < (1 - tolerance) * lower[i - 1], f"the gap after the cluster {cluster}")


def confirm_axes(truth: Any, proven: Enclosure, tolerance: fmpq) -> None:
    """Each axis is within its bound of a unit vector in its cluster's span, and as nearly orthogonal."""
    axes, errors = rationals(truth.precise.components), rationals(truth.error.components)
    view, k = rationals(truth.components), len(axes)
    require(axes.shape == view.shape == (len(errors), len(proven.V)), "the shape of components")
    require((errors >= 0) & (errors <= tolerance), "the digits of components")
    gram = times(axes, axes.T)
    distances = np.concatenate([distances_to_span(axes, cluster, proven) for cluster in truth.clusters])
    # With p the projection of v on the span, the nearest unit vector is at the distance √(1 + ‖v‖² − 2‖p‖).
    lengths2 = gram.diagonal()
    require(4 * (lengths2 - distances**2) >= (1 + lengths2 - errors**2) ** 2, "the bound on components")
    skew = abs(gram - np.eye(k, dtype=int))
    require(skew <= np.outer(1 + errors, 1 + errors) - 1, "the orthogonality of components")
    require(abs(view - axes).max(axis=1) + errors <= ULP_OF_ONE, "the float64 components")
    require(signs(truth.components) == 1, "the sign of components")


def distances_to_span(axes: Array, cluster: range, proven: Enclosure) -> Array:
    """Step 3: upper bounds on the distances from the cluster's axes to the span of its eigenvectors."""
    own, (d, r) = axes[cluster.start : cluster.stop], proven.V.shape
    if cluster.start < r:
        V = proven.V[:, cluster.start : cluster.stop]
        outside = own - times(times(own, V), V.T)
    else:  # the null space is what the r positive pairs leave
        outside = times(times(own, proven.V), proven.V.T)
    gaps = [proven.tau[k - 1] - proven.upper[k] for k in (cluster.start, cluster.stop) if 0 < k < d]
    drift = sum(proven.rho / gap for gap in gaps) + 3 * proven.eta  # ‖VVᵀ − UUᵀ‖ ≤ 2η + η²
    return np.array([norm(part) + drift * norm(axis) for part, axis in zip(outside, own, strict=True)])


def require(holds: Any, claim: str) -> None:
    """`holds` is one truth value, or one for each entry of an output."""
    if not np.all(holds):
        where = f"{np.argwhere(np.logical_not(holds))[0].tolist()}" if np.ndim(holds) else ""
        raise ValueError(f"cannot confirm {claim}{where}")


def rationals(numbers: Any) -> Any:
    return np.frompyfunc(lambda number: fmpq(*ratio_of(number)), 1, 1)(np.asarray(numbers, object))


def matrix(entries: Array) -> fmpq_mat:
    return fmpq_mat(entries.shape[0], entries.shape[1], entries.ravel().tolist())


def times(A: Array, B: Array) -> Array:
    """A @ B, by FLINT."""
    return np.array((matrix(A) * matrix(B)).entries(), object).reshape(len(A), B.shape[1])


def norm(entries: Array) -> fmpq:
    """An upper bound on the Frobenius norm."""
    square = (entries * entries).sum()
    return root_above(square, bits=100) if square else fmpq(0)


def root_above(x: fmpq, bits: int) -> fmpq:
    """√x for x > 0, rounded up by at most one part in 2^bits."""
    unit = 2**bits * 2 ** x.q.bit_length()  # x ≥ 1/q, so √x·unit ≥ 2^bits
    return fmpq(math.isqrt(int((x * unit * unit).ceil()) - 1) + 1, unit)
