"""The book in headless Chromium, opened from its files."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from theorems import kit
from theorems.__main__ import main
from theorems.book.demonstrations import FIRST_THEOREM

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
CANCELLED = "net::ERR_ABORTED"  # by leaving a page while it still loads
A4 = 673  # pixels between the margins

FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const prose = document.querySelector("main").cloneNode(true);
  for (const code of prose.querySelectorAll("pre, code, math")) code.remove();
  const isCut = (box) => box.clientWidth > 0 && box.scrollWidth > box.clientWidth + 1;
  const isTiny = (formula) => formula.currentCSSZoom < 0.7;
  return [
    ...all("math").filter((m) => !(m instanceof MathMLElement && m.getBoundingClientRect().width)),
    ...all("math").filter((m) => m.textContent.includes("\\\\")),
    ...all("merror, .verbatim, .alarm"),
    ...all("img").filter((image) => !image.naturalWidth),
    ...all("p, h1, li, .python pre, .display, .values, .sides, .card, .command").filter(isCut),
    ...all(".piece, .matrix").filter(isTiny),
  ].map((element) => `${element.localName}.${element.className}: ${element.textContent.slice(0, 60)}`)
    .concat(prose.textContent.match(/.{0,20}[`$ᵀᵢₖ₁].{0,20}/g) ?? [])
    .concat(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []);
}"""

# Two frames, so that the page has answered a change of its size.
SETTLED = """async () => {
  await document.fonts.ready;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    assert main(["book", str(folder), "--examples", "1"]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert program, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"]), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: request.failure == CANCELLED or faults.append(request.url))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def test_every_page_is_whole_on_a_desk_on_a_phone_and_on_paper(site, page):
    views = [
        (1280, "screen", "light"),
        (360, "screen", "dark"),
        (320, "screen", "dark"),
        (A4, "print", "dark"),
    ]
    faults = {}
    for path in site.glob("*.html"):
        page.goto(path.as_uri())
        for width, media, scheme in views:
            page.set_viewport_size({"width": width, "height": 400})
            page.emulate_media(media=media, color_scheme=scheme)
            page.evaluate(SETTLED)
            if found := page.evaluate(FAULTS):
                faults[path.name, width] = found
    assert not faults


def test_paper_has_brackets_light_figures_and_unsplit_examples(site, page):
    page.emulate_media(media="print", color_scheme="dark")
    page.goto((site / "eckart_young.html").as_uri())
    serif = "(matrix, side) => getComputedStyle(matrix, side).borderTopWidth"
    assert [page.locator(".matrix").first.evaluate(serif, side) for side in ("::before", "::after")] == [
        "1px"
    ] * 2
    expect(page.locator("img.light")).to_be_visible()
    expect(page.locator("img.dark")).to_be_hidden()
    for part in ".example", ".witness", "figure":
        expect(page.locator(part).first).to_have_css("break-inside", "avoid")
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 4


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("Eckart–Young", "eckart_young"),
        ("eckart-young", "eckart_young"),
        ("Ky Fan", "ky_fan"),
        ("Weyl's", "weyl"),
        ("retained_ratio", "retained_ratio"),
        ("spectral theorem", "orthonormal_eigenbasis"),
        ("Hoffman", "yu_wang_samworth"),
    ],
)
def test_a_theorem_is_found_in_two_steps(site, page, asked, name):
    page.goto((site / "dropping_the_divisor.html").as_uri())
    page.get_by_role("searchbox").fill(asked)
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text(asked)
    page.locator("#entries a").first.click()
    page.wait_for_url(f"**/{name}.html")


def test_what_is_searched_for_stays_text(site, page):
    page.goto((site / "a-to-z.html").as_uri() + "?q=<i>zebra</i>")
    expect(page.locator("#found")).to_have_text("No pages have “<i>zebra</i>”.")
    page.get_by_role("searchbox").fill("")
    expect(page.locator("#entries li")).to_have_count(len(kit.contents()) + 3)


def test_a_command_is_copied(site, page):
    page.goto((site / "weyl.html").as_uri())
    page.get_by_role("button", name="Copy").click()
    expect(page.locator(".command button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "python -m theorems weyl"


def test_the_first_theorem_is_copied_as_its_file(site, page):
    page.goto((site / "proof-by-test.html").as_uri())
    page.locator(".python button").click()
    expect(page.locator(".python button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == FIRST_THEOREM.read_text(encoding="utf-8")


def swipe(page, target, dx, dy):
    target.scroll_into_view_if_needed()
    box, device = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 3, box["y"] + box["height"] / 2
    for i in range(11):
        finger = {"x": x + dx * i / 10, "y": y + dy * i / 10}
        device.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if i else "touchStart", "touchPoints": [finger]}
        )
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate(SETTLED)


@pytest.mark.parametrize("picture", [".cloud", ".curves"])
def test_only_a_sideways_swipe_turns_the_axis(site, page, picture):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto((site / "index.html").as_uri())
    swipe(page, page.locator(picture), dx=10, dy=-100)
    expect(page.locator(".angle")).to_have_text("70.0°")
    page.reload()
    swipe(page, page.locator(picture), dx=100, dy=10)
    expect(page.locator(".angle")).not_to_have_text("70.0°")


def test_the_slider_and_the_picture_agree_after_back(site, page):
    page.goto((site / "index.html").as_uri())
    assert page.locator(".curves text").all_text_contents()[:4] == ["0", "0.5", "1", "1.5"]
    page.locator(".dial input").press("Home")
    page.get_by_role("link", name="Notation", exact=True).click()
    page.wait_for_url("**/notation.html")
    page.go_back()
    page.evaluate(SETTLED)
    expect(page.locator(".dial input")).to_have_value("-90")
    expect(page.locator(".angle")).to_have_text("−90.0°")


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


def lit(page, kind):
    return set(
        page.locator(f".card.{kind}").evaluate_all("(cards) => cards.map((card) => card.dataset.name)")
    )


def rests_on(name):
    return {each for used in kit.find(name).uses for each in (used, *rests_on(used))}


def test_the_light_stays_on_all_that_a_theorem_rests_on(site, page):
    page.goto((site / "index.html").as_uri())
    theorems = [claim for claim in kit.discover() if isinstance(claim, kit.Theorem)]
    assert page.locator(".arrows path").count() == sum(len(theorem.uses) for theorem in theorems)
    page.mouse.move(1, 1)
    page.locator(".card[data-name=weyl]").hover()
    page.locator(".card[data-name=centring_is_optimal]").hover()  # far above
    assert lit(page, "chosen") == {"weyl"}
    assert lit(page, "prerequisite") == rests_on("weyl") > set(kit.find("weyl").uses)
    assert lit(page, "dependant") == {
        theorem.name for theorem in theorems if "weyl" in rests_on(theorem.name)
    }
    page.keyboard.press("Escape")
    assert not lit(page, "prerequisite")
    page.locator(".card[data-name=weyl]").click()
    page.wait_for_url("**/weyl.html")


def test_one_tap_lights_a_theorem_and_a_second_opens_it(site, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto((site / "index.html").as_uri())
    page.locator(".card[data-name=weyl]").tap()
    swipe(page, page.locator(".card[data-name=courant_fischer]"), dx=0, dy=100)
    assert lit(page, "prerequisite") == rests_on("weyl")
    page.reload()
    for _ in range(2):
        page.locator(".card[data-name=weyl]").tap()
    page.wait_for_url("**/weyl.html")
