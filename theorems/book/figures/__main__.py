"""Print one figure as SVG, for use outside the book: `python -m theorems.book.figures NAME > FILE.svg`."""

import argparse
import sys

from theorems.book.figures import PLATES


def main(argv: list[str]) -> None:
    plates = {plate.name: plate for plate in PLATES}
    parser = argparse.ArgumentParser(prog="python -m theorems.book.figures", description=__doc__)
    parser.add_argument("name", choices=plates)
    sys.stdout.buffer.write(plates[parser.parse_args(argv).name].on_white().encode())


if __name__ == "__main__":
    main(sys.argv[1:])
