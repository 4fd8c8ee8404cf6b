"""The book's figures. Each names the pages that show it."""

from theorems.book.figures import errors, geometry
from theorems.book.figures.canvas import Plate

PLATES = [
    value for module in (geometry, errors) for value in vars(module).values() if isinstance(value, Plate)
]
