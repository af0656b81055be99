"""The HTML report, in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from verify.core.results import Result, Verdict
from verify.report import html
from verify.report.events import Step, View

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

LONG_SUM = " + ".join(f"x^{{{n}}}" for n in range(2, 40))
CHINESE = rf"""# 多项式

展开得 $(x + 1)^2 = (x + 1)(x + 1) = x^2 + 3x + 1$ 即可。<img src=x onerror="document.title='run'">

$${LONG_SUM} = {LONG_SUM} + 0$$
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, book):
    """Opens report.html, which must make no other request and log no error."""
    page = browser.new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))

    def go(fragment=""):
        page.goto((book / "report.html").as_uri() + fragment)
        return page

    yield go
    page.close()
    assert set(requests) == {(book / "report.html").as_uri()}
    assert not errors


@pytest.fixture
def page(book, cli, visit):
    (book / "多项式.md").write_text(CHINESE, "utf-8")
    assert cli("audit", "--output", "report.html").code == 1
    return visit()


def test_findings_come_first_with_their_evidence(page):
    expect(page.locator("h1")).to_have_text("2 errors")
    square, chinese = page.locator(".finding").all()
    expect(square.locator("mark")).to_have_text("+")
    expect(square.locator(".printed .changed")).to_have_text("+")
    expect(square.locator(".corrected .changed")).to_have_text("−")
    expect(square).to_contain_text("the left side is")
    expect(chinese.locator(".excerpt")).to_contain_text("即可。<img src=x")
    assert chinese.locator("path.left").bounding_box()["width"] > 100
    assert chinese.bounding_box()["y"] < page.locator("#steps").bounding_box()["y"]


def test_filters_and_search_work_by_keyboard(page):
    shown = page.locator(".step:visible")
    page.keyboard.press("/")
    page.keyboard.type("2AB")
    expect(shown).to_have_count(1)
    page.keyboard.press("Escape")
    expect(shown).to_have_count(7)
    for key in ("Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".step:visible .badge")).to_have_text(["refuted", "refuted"])
    page.select_option("#file", label="多项式.md")
    expect(page.locator("#shown")).to_have_text("1 of 7")


def test_a_link_outlives_moved_lines_and_filters(book, cli, page, visit):
    link = page.locator(".step[data-verdict=refuted] .line").first.get_attribute("href")
    (book / "square.md").write_text("$$1 + 1 = 2$$\n\n" + (book / "square.md").read_text())
    cli("audit", "--output", "report.html")
    page.reload()
    page.fill("#search", "nothing has this")
    visit(link)
    expect(page.locator(".step:target")).to_be_in_viewport()
    expect(page.locator(".step:target .line")).to_have_text("8")


def test_dark_phone_and_print(page):
    def paper():
        return page.locator(".finding").first.evaluate("element => getComputedStyle(element).backgroundColor")

    light = paper()
    page.emulate_media(color_scheme="dark")
    assert paper() != light
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.emulate_media(media="print")
    assert paper() == light
    expect(page.locator("#filters")).to_be_hidden()
    assert page.locator(".formula").evaluate_all("all => all.every(f => f.scrollWidth <= f.clientWidth + 1)")


def test_a_formula_cannot_run_a_script_or_make_a_link(book, cli, visit):
    attempts = [r"\href{javascript:alert(1)}{x} =", r"\text{</script><script>alert(1)</script>} = 1"]
    (book / "batch.jsonl").write_text("\n".join(json.dumps({"id": text, "latex": text}) for text in attempts))
    cli("check", "--batch", "batch.jsonl", "--output", "report.html")
    page = visit()
    expect(page.locator("script")).to_have_count(1)
    expect(page.locator("body [href]:not([href^='#'])")).to_have_count(0)
    expect(page.locator(".step").last).to_contain_text("</script>")


def test_of_ten_thousand_steps_only_those_in_sight_are_laid_out(book, visit):
    steps = (
        Step(Result(str(n), f"x + {n} = y", Verdict.PROVED, "exact", "long.md", n)) for n in range(10_000)
    )
    (book / "report.html").write_text("".join(html.render(steps, View("audit"))), "utf-8")
    page = visit()
    count_drawn = "all => all.filter(step => step.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.locator(".step").evaluate_all(count_drawn) < 200
    page.fill("#search", "x+9876")
    expect(page.locator("#shown")).to_have_text("1 of 10000")
