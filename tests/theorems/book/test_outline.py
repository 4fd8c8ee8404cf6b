import sys
from dataclasses import replace

import pytest

from theorems import consequences, kit
from theorems.book import demonstrations, outline
from theorems.book.page import pages


def test_the_arrows_are_the_declared_uses(book):
    declared = {(used, name) for name, page in book.items() for used in getattr(page.claim, "uses", ())}
    assert {arrow[:2] for arrow in outline.arrows(outline.bands(book))} == declared


def test_both_routes_visibly_lead_to_where_they_meet(book):
    bands = outline.bands(book)
    part_of = {page.name: part.title for band in bands for part in band for page in part.pages}
    drawn = [used for used, user, implied in outline.arrows(bands) if user == "methods_agree" and not implied]
    assert {part_of[used] for used in drawn} == {"The Lagrange route", "The SVD route"}


def test_pitfalls_and_theorems_link_both_ways(book):
    forth = {(name, of) for name, page in book.items() if page.is_pitfall for of in page.rests_on}
    assert forth == {(pitfall, name) for name, page in book.items() for pitfall in page.pitfalls} != set()


def test_one_new_file_is_on_the_map(tmp_path, monkeypatch):
    (tmp_path / "brand_new.py").write_bytes(demonstrations.FIRST_THEOREM.read_bytes())
    monkeypatch.setattr(consequences, "__path__", [*consequences.__path__, str(tmp_path)])
    try:
        bands = outline.bands(pages(kit.discover()))
    finally:
        del sys.modules["theorems.consequences.brand_new"]
    [home] = [
        part
        for band in bands
        for part in band
        for row in part.rows
        for page in row
        if page.name == "brand_new"
    ]
    assert home.title == "Further theorems"
    assert ("orthonormal_eigenbasis", "brand_new", False) in outline.arrows(bands)


def test_the_cards_are_in_reading_order_and_never_above_what_they_use(book):
    parts = [part for band in outline.bands(book) for part in band]
    cards = [page for part in parts for row in part.rows for page in row]
    assert cards == [page for page in book.values() if not page.is_pitfall]
    for band in outline.bands(book):
        row_of = {page.name: i for part in band for i, row in enumerate(part.rows) for page in row}
        assert all(row_of.get(used, 0) <= row for name, row in row_of.items() for used in book[name].rests_on)


def test_a_crowded_row_spills_into_the_next(book):
    claims = [replace(book["weyl"].claim, name=f"t{i}", uses=()) for i in range(6)]
    [[part]] = outline.bands(pages(claims))
    assert [len(row) for row in part.rows] == [4, 2]


def test_circles_and_twins_are_refused(book):
    claim = replace(book["weyl"].claim, uses=("weyl",))
    with pytest.raises(ValueError, match="circular"):
        outline.bands(pages([claim]))
    with pytest.raises(ValueError, match="two claims are named weyl"):
        pages([claim, claim])
