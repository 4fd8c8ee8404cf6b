"""The book in headless Chromium, opened from its files."""

import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

from theorems import kit
from theorems.__main__ import main

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("main").cloneNode(true);
  for (const code of prose.querySelectorAll("pre, code, math")) code.remove();
  return [
    ...all("math").filter((m) => !(m instanceof MathMLElement && m.getBoundingClientRect().width)),
    ...all("math").filter((m) => m.textContent.includes("\\\\")),
    ...all("merror, .verbatim, .alarm"),
    ...all("img").filter((image) => !image.naturalWidth),
  ].map((element) => element.outerHTML)
    .concat(prose.textContent.match(/.{0,20}[`$ᵀᵢₖ₁‖].{0,20}/g) ?? [])
    .concat(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", str(folder), "--examples", "3"]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert program, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page_is_whole(site, page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    faults = {}
    for path in site.glob("*.html"):
        page.goto(path.as_uri())
        page.evaluate("document.fonts.ready.then(() => 0)")
        links = page.evaluate("[...document.links].map((link) => link.href)")
        dead = [link for link in links if not Path(url2pathname(urlparse(link).path)).is_file()]
        if found := page.evaluate(FAULTS) + dead:
            faults[path.name] = found
    assert not faults


def test_the_axis_turns_by_keyboard_mouse_and_button(site, page):
    def readings():
        return [float(page.locator(f"output[name={key}]").text_content()) for key in ("square", "absolute")]

    page.goto((site / "absolute_is_not_square.html").as_uri())
    assert readings() == [2, 1]
    page.locator(".dial input").press("ArrowRight")
    assert readings() == [2, 1.004]

    page.locator(".cloud").scroll_into_view_if_needed()
    box = page.locator(".cloud").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x + 100, y)
    page.mouse.down()
    page.mouse.move(x + 80, y - 60)  # the axis (4/5, 3/5)
    page.mouse.up()
    assert readings() == pytest.approx([73 / 50, 11 / 10], abs=0.01)

    page.locator(".dial button").click()
    assert readings() == [2, 1]


def test_the_map_has_an_arrow_for_each_use_and_leads_to_the_pages(site, page):
    page.goto((site / "index.html").as_uri())
    uses = [(used, claim.name) for claim in kit.discover() for used in getattr(claim, "uses", ())]
    assert page.locator(".arrows path").count() == len(uses)
    page.locator("[data-name=weyl]").hover()
    assert page.locator(".arrows .lit").count() == sum("weyl" in pair for pair in uses)
    page.locator("[data-name=weyl]").click()
    page.wait_for_url("**/weyl.html")
    assert page.locator("h1").text_content() == kit.find("weyl").idea
