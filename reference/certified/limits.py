"""What is refused, and before the work wherever the shape and the options show it."""

import numpy as np

MOST_SIDE = 5_000  # of the symmetric matrix, which is min(n, d)
MOST_KEPT_ENTRIES = 2**30
MOST_WORKING_BITS = 2**17
MOST_MATRIX_BITS = 2**34  # of one matrix at the working precision: 2 GiB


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
    """The bytes beyond X that so many components of ordinary float64 data take, at this accuracy."""
    side, slices = min(n, d), bits // 22 + 2
    solving = side * side * 150 + side * count * 40 * slices
    return solving + (n * d * 8 + count * d * (4 * slices + 8) + 200 * d if n < d else 0)


def check_memory(n: int, d: int, count: int, bits: int) -> None:
    """Asks the system for the memory without touching it, which costs nothing."""
    needed = memory_needed(n, d, count, bits)
    try:
        np.empty(needed if needed > 2**26 else 0, np.uint8)
    except MemoryError:
        raise ValueError(
            f"{count:,} components of {n:,} × {d:,} data need about {needed / 1e9:,.1f} GB, which is more "
            "memory than this process can have: ask for fewer components or digits, or use fewer columns"
        ) from None
