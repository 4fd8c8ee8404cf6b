"""What is refused, and before the work wherever the shape and the options show it."""

import numpy as np

from reference.certified.digits import WIDTH

MOST_SIDE = 5_000  # of the symmetric matrix, which is min(n, d)
MOST_KEPT_ENTRIES = 2**30
MOST_WORKING_BITS = 2**17
MOST_MATRIX_BITS = 2**34  # of one matrix at the working precision: 2 GiB
_SURE_BYTES = 2**26  # a need under this is not worth asking about


def check_size(n: int, d: int) -> None:
    if min(n, d) > MOST_SIDE:
        raise ValueError(f"X is {n:,} × {d:,}, past the limit: its shorter side may be at most {MOST_SIDE:,}")
    if n < d and n * d > MOST_KEPT_ENTRIES:
        raise ValueError(f"X is {n:,} × {d:,}, past the limit of {MOST_KEPT_ENTRIES:,} entries for wide data")


def check_precision(bits: int, size: int) -> None:
    if bits > (most := min(MOST_WORKING_BITS, MOST_MATRIX_BITS // size**2)):
        raise ValueError(
            f"this needs a working precision of {bits:,} bits or more, past the limit of {most:,} for "
            f"{size:,} components: ask for fewer digits or components, or narrow the range of the data"
        )


def memory_needed(n: int, d: int, count: int, bits: int) -> int:
    """About the bytes beyond X that so many components of ordinary float64 data take, as measured."""
    side, slices = min(n, d), bits // WIDTH + 2
    solving = 160 * side**2 + 40 * slices * side * count  # the matrix and a guess at all pairs; refining some
    if n >= d:
        return solving
    rows, axes, columns = 8 * n * d, (4 * slices + 8) * count * d, 150 * d  # an axis has slices and a view
    return solving + rows + axes + columns


def check_memory(n: int, d: int, count: int, bits: int) -> None:
    """Asks the system for the memory without touching it, which costs nothing."""
    needed = memory_needed(n, d, count, bits)
    try:
        np.empty(needed if needed > _SURE_BYTES else 0, np.uint8)
    except MemoryError:
        raise ValueError(
            f"{count:,} components of {n:,} × {d:,} data need about {needed / 1e9:,.1f} GB, which is more "
            "memory than this process can have: ask for fewer components or digits, or use fewer columns"
        ) from None
