"""The manual's examples run, and its links lead somewhere, and its map is whole."""

import configparser
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not heading or heading in headings(target), f"{name}#{heading}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_map_omits_no_part_and_invents_none():
    named = set(re.findall(r"`([^`]+)`", (ROOT / "docs" / "code.md").read_text(encoding="utf-8")))
    files = [path for package in ("reference", "theorems") for path in (ROOT / package).rglob("*.py")]
    folders = {f"{path.parent.name}/" for path in files}
    modules = {path.name for path in files if path.parent.parent == ROOT and path.name[0] != "_"}
    assert (folders | modules) - named == set()
    assert {name for name in named if re.fullmatch(r"\w+\.py", name)} <= {path.name for path in files}

    tox = configparser.ConfigParser()
    tox.read(ROOT / "tox.ini", encoding="utf-8")
    assert set(re.findall(r"testenv:([\w-]+)(?: |$)", " ".join(tox.sections()))) - named == set()
