import re
import shlex
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest

from theorems import kit
from theorems.__main__ import main
from theorems.book import demonstrations, site
from theorems.book.figures import PLATES
from theorems.book.figures.__main__ import main as print_figure
from theorems.book.figures.dials import DIALS


class Tags(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.found = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def values(self, *names):
        return [attributes[name] for _, attributes in self.found for name in names if name in attributes]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", str(folder), "--examples", "1"]) == 0
    return folder


def test_every_link_leads_to_a_file_of_the_site(built):
    pages = {path.name: Tags(path) for path in built.glob("*.html")}
    assert len(pages) == len(kit.contents()) + 5
    for name, tags in pages.items():
        for link in tags.values("href", "src", "action"):
            file, _, anchor = link.partition("#")
            assert (built / (unquote(file) or name)).is_file(), (name, link)
            assert not anchor or anchor in pages[file or name].values("id")
        assert "verbatim" not in tags.values("class"), name
        assert "alarm" not in tags.values("class"), name


def test_a_theorem_has_each_part(built):
    html = (built / "stretch_le_sigma1.html").read_text(encoding="utf-8")
    headings = [
        "Claim",
        "Proof",
        "What is proved",
        "Worked example",
        "How it breaks",
        "The check",
        "This build",
    ]
    assert [heading for heading in re.findall("<h2>(.*?)</h2>", html) if heading in headings] == headings
    assert html.count('class="step false"') == len(kit.find("stretch_le_sigma1").witnesses)
    assert html.count(">held<") == 3


def test_a_pitfall_says_what_is_refuted_and_its_repair_leads_to_the_theorem(built, book):
    for page in book.values():
        if page.is_pitfall:
            html = (built / f"{page.name}.html").read_text(encoding="utf-8")
            repair = re.search('<section class="repair">.*?</section>', html, re.DOTALL)[0]
            assert "the tempting step is refuted" in html
            assert all(f'href="{name}.html"' in repair for name in page.rests_on)


def test_a_proof_links_what_it_cites(built):
    html = (built / "eckart_young.html").read_text(encoding="utf-8")
    assert '<a href="ky_fan.html">Ky Fan</a>' in html


@pytest.mark.parametrize("chapter", ["notation", "proof-by-test", "exercises"])
def test_the_first_commands_of_a_chapter_install_the_project(built, chapter):
    html = (built / f"{chapter}.html").read_text(encoding="utf-8")
    assert "pip install" in "".join(re.findall('<div class="command">.*', html)).partition("-m theorems")[0]


def test_each_page_marks_its_steps_as_the_prover_does(built, book):
    for name in "orthonormal_eigenbasis", "wedin":
        html, steps = (built / f"{name}.html").read_text(encoding="utf-8"), book[name].proof.steps
        marks = re.findall(">(proved|assumed|not proved)</span>", html)
        assert [mark != "not proved" for mark in marks] == [step.proved for step in steps]
        assert [mark == "assumed" for mark in marks] == [step.restates for step in steps]
        assert len(set(marks)) > 1
        assert re.findall("<h3>(Assumed|On paper)</h3>", html) == ["Assumed", "On paper"]


def test_a_page_with_an_unproved_step_says_what_stays_on_paper(built, book):
    partly = [name for name in book if ">not proved<" in (built / f"{name}.html").read_text(encoding="utf-8")]
    assert "weyl" in partly
    assert [name for name in partly if not book[name].on_paper] == []


def test_every_figure_and_every_link_of_the_chapters_has_its_page(built):
    assert len(PLATES) >= 10
    for figure in *PLATES, *DIALS:
        for name in figure.on:
            assert "<figure" in (built / f"{name}.html").read_text(encoding="utf-8")
    for chapter in site.essays.CHAPTERS.glob("*.md"):
        for link in re.findall(r"]\((.*?)\)", chapter.read_text(encoding="utf-8")):
            assert (built / link).exists()


def test_a_false_theorem_fails_the_build_and_its_text_stays_text(
    false_theorem, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(kit, "CHAPTERS", ())
    assert main(["book", str(tmp_path / "site"), str(false_theorem), "--examples", "5"]) == 1
    assert "FAILED short #1" in capsys.readouterr().out
    for name in "index.html", "short #1.html", "a-to-z.html":
        tags = Tags(tmp_path / "site" / name)
        assert ("alarm" in tags.values("class")) == (name != "a-to-z.html")
        assert all("src" in attributes for tag, attributes in tags.found if tag == "script")
        assert not tags.values("onerror")
        assert not any("javascript" in link or " " in link for link in tags.values("href"))
        assert "&lt;b&gt;short" in (tmp_path / "site" / name).read_text(encoding="utf-8")


ODD_THEOREM = '''"""A vector is itself.

Words before the claim.

Claim.  `x = x`.
"""
from functools import partial
from theorems import given
from theorems.kit import equal, theorem

@theorem(x=given.vector(), f=lambda: abs, pair=lambda x: (x, 2))
def same(*, x, f, pair):
    yield equal("same", f(x), f(pair[0]))

same.example(x=[17, 2])
same.fails("It is not 0.", at="same", instead=partial(lambda x: 0 * x))
'''


def test_namesakes_get_a_page_each_inside_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(kit, "CHAPTERS", ())
    files = [tmp_path / student / "same.py" for student in ("ann", "bob")]
    for file in files:
        file.parent.mkdir()
        file.write_text(ODD_THEOREM, encoding="utf-8")
    assert main(["book", str(tmp_path / "site"), *map(str, files), "--examples", "1"]) == 0
    assert all(list(file.parent.iterdir()) == [file] for file in files)
    links = {link for link in Tags(tmp_path / "site" / "index.html").values("href") if "same" in link}
    assert len(links) == 2
    for link in links:
        html = (tmp_path / "site" / unquote(link)).read_text(encoding="utf-8")
        assert "Words before the claim." in html
        assert "<code>[[17, 2], 2]</code>" in html


def test_refusals_name_their_cause(tmp_path, monkeypatch, capsys):
    def refusal(*words):
        assert main(["book", *map(str, words)]) == 2
        return capsys.readouterr().err

    (tmp_path / "index.html").write_text("mine")
    (tmp_path / "index.py").write_bytes(demonstrations.FIRST_THEOREM.read_bytes())
    assert "will not be overwritten" in refusal(tmp_path)
    assert "not a folder" in refusal(tmp_path / "index.html")
    assert "already has a page named index.html" in refusal(tmp_path / "site", tmp_path / "index.py")
    assert "page named weyl.html" in refusal(
        tmp_path / "site", (tmp_path / "index.py").rename(tmp_path / "Weyl.py")
    )
    monkeypatch.setitem(sys.modules, "jinja2", None)
    command = shlex.split(refusal(tmp_path / "site").partition("needs jinja2. Run: ")[2])
    assert command == [sys.executable, "-m", "pip", "install", "verified-pca[book]"]
    assert "--examples: expected a number" in refusal("site", "--examples", "0")


def test_the_chapters_experiments_end_as_its_text_says():
    last = [row for row in demonstrations.shrinking().splitlines() if row.startswith("|")][-1]
    assert last == "| 0, 1 | 0 | 0.25 | 0.2222 |"
    rows = demonstrations.allowance().splitlines()[2:5]
    assert [re.findall("holds|fails", row) for row in rows] == [["holds", "holds"], *[["holds", "fails"]] * 2]
    assert "1 theorem held" in demonstrations.first_run()


def test_each_impostor_climbs_one_rung_further_than_the_last():
    rows = [row.replace("*", "").split(" | ")[1:] for row in demonstrations.ladder().splitlines()[2:]]
    assert rows == [
        ["holds", "holds", "holds", "proved |"],
        ["holds", "fails", "fails", "not proved |"],
        ["holds", "holds", "fails", "not proved |"],
        ["holds", "holds", "holds", "not proved |"],
    ]


def test_the_first_theorem_is_proved_only_with_its_slack(tmp_path):
    text = demonstrations.FIRST_THEOREM.read_text(encoding="utf-8")
    (tmp_path / "bare.py").write_text(text.replace(", slack=sum(lam[0] - lam)", ""), encoding="utf-8")
    proofs = [kit.prove(*kit.load(path)) for path in (demonstrations.FIRST_THEOREM, tmp_path / "bare.py")]
    assert [[step.proved for step in proof.steps] for proof in proofs] == [[True] * 3, [True, True, False]]


def test_the_readmes_figure_can_be_remade(capsys):
    print_figure(["variance_as_the_axis_turns"])
    size = re.search('<svg.*?viewBox=".*?"', capsys.readouterr().out)[0]
    assert size in (Path(__file__).parents[3] / "docs" / "variance.svg").read_text(encoding="utf-8")
