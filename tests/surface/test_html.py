"""The HTML report, in headless Chromium."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from verify.core.results import Counterexample, Result, Verdict
from verify.report.events import Step, View
from verify.report.formats import html

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

LONG_SUM = " + ".join(f"x^{{{n}}}" for n in range(2, 40))
CHINESE = rf"""# 多项式

展开得 $(x + 1)^2 = (x + 1)(x + 1) = x^2 + 3x + 1$ 即可。<img src=x onerror="document.title='run'">

$${LONG_SUM} = {LONG_SUM} + 0$$

$$\frac{{{LONG_SUM}}}{{2}} = \frac{{1}}{{2}} \left( {LONG_SUM} \right)$$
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
    expect(square.locator(".context .wrong")).to_have_count(1)
    expect(square.locator("mark")).to_have_text("+")
    expect(square.locator(".printed .changed")).to_have_text("+")
    expect(square.locator(".corrected .changed")).to_have_text("−")
    expect(square).to_contain_text("the left side is")
    expect(chinese.locator(".excerpt")).to_contain_text("即可。<img src=x")
    assert chinese.locator("path.left").bounding_box()["width"] > 100
    expect(chinese.locator("circle")).to_have_count(2)
    assert chinese.bounding_box()["y"] < page.locator("#steps").bounding_box()["y"]


def test_filters_and_search_cover_the_findings_and_the_text_by_keyboard(page):
    steps, findings = page.locator(".step:visible"), page.locator(".finding:visible")
    page.keyboard.press("/")
    page.keyboard.type("2AB")
    expect(steps).to_have_count(1)
    expect(findings).to_have_count(1)
    page.fill("#search", "展开得")
    expect(page.locator(".file .passage:visible")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(findings).to_have_count(2)
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(findings).to_have_count(0)
    assert set(steps.locator(".badge").all_inner_texts()) == {"proved"}
    page.select_option("#file", label="多项式.md")
    expect(page.locator("#shown")).to_have_text("3 of 8 steps")


@pytest.fixture
def report_on(book, cli, visit):
    def report(text, *options):
        (book / "page.md").write_text(text, "utf-8")
        cli("audit", "page.md", "--output", "report.html", *options)
        return visit()

    return report


PROOF = r"""# Squares

Throughout we let $u = 2v$.

These words stand between.

So do these.

Squaring and expanding gives
$$\begin{aligned}
(u + 1)^2 &= (u + 1)(u + 1) \\
  &= 4v^2 + 4v - 1 \\
  &= 4v(v + 1) + u - 2v + 1
\end{aligned}$$
which ends the proof.
"""


def test_the_document_is_shown_in_order_with_a_mark_on_each_step(report_on):
    page = report_on(PROOF)
    passages = page.locator(".file .passage > .formula")
    expect(passages).to_contain_text(["Squares", "Throughout", "between", "Squaring", "=", "=", "=", "ends"])
    marks = page.locator(".file a.mark")
    assert marks.count() == page.locator(".step").count() == 4
    note = page.locator(marks.first.get_attribute("href"))
    expect(note).to_be_hidden()
    marks.first.focus()
    page.keyboard.press("Enter")
    expect(note.locator(".badge")).to_have_text("premise")
    expect(note).to_be_visible()


def test_a_finding_has_its_text_its_neighbours_and_what_it_used(report_on):
    page = report_on(PROOF)
    finding = page.locator(".finding")
    expect(finding.locator(".context").first).to_contain_text("Squaring and expanding gives")
    expect(finding.locator(".context .row")).to_have_count(3)
    expect(finding.locator(".used")).to_contain_text("Throughout we let")
    expect(finding).not_to_contain_text("stand between")
    finding.locator(".used .line").click()
    expect(page.locator(".passage:target")).to_contain_text("Throughout we let")
    finding.locator(".place").click()
    expect(page.locator(".step:target .badge")).to_have_text("refuted")


def test_a_premise_counts_as_not_checked(report_on):
    page = report_on("Let $s = a + b$. Then $2s = 2a + 2b$.\n")
    expect(page.locator("#unchecked")).to_contain_text("1 of 2 steps, premises included")
    page.locator(".coverage summary").click()
    expect(page.locator(".coverage")).to_contain_text("1 of 2 steps checked")
    expect(page.locator(".coverage .badge")).to_have_text("premise")


def test_the_corrected_formula_can_be_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator(".finding").last.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "(x + 1)(x + 1) = x^2 + 2x + 1"


def shown(book, visit, *results):
    steps = [Step(result, result.verdict is not Verdict.PROVED) for result in results]
    (book / "report.html").write_text("".join(html.render(steps, View("audit"))), "utf-8")
    return visit()


def test_separate_equations_are_not_joined(book, visit):
    page = shown(book, visit, Result("1", r"a = b \\ = c \\ d = e", Verdict.SLIP, "a wrong index"))
    expect(page.locator(".finding .formula br")).to_have_count(1)


def test_a_counterexample_is_typeset_and_shows_what_matters(book, visit):
    at = {"A": "[[1, 2], [3, 4]]", **{f"x_{{{n}}}": str(n) for n in range(1, 6)}}
    at |= dict.fromkeys("pqrstuvw", "1")
    example = Counterexample(at, "[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]", True)
    page = shown(book, visit, Result("1", r"A = A^T x_i", Verdict.REFUTED, "exact", counterexample=example))
    values = page.locator(".values")
    expect(values.locator("mtable")).to_have_count(3)
    expect(values).to_contain_text("= 1, 2, 3, 4, 5")
    expect(values).to_contain_text("In row 1, column 2 the left side has 2 and the right side has 3")
    expect(values.locator("summary")).to_have_text("2 more values")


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
    # Only the fraction is too long to shrink legibly.
    too_wide = "all => all.filter(f => f.scrollWidth > f.clientWidth + 1).length"
    assert page.locator(".formula").evaluate_all(too_wide) == 1
    page.emulate_media(media="print")
    assert paper() == light
    expect(page.locator("#filters")).to_be_hidden()
    assert page.locator(".formula").evaluate_all(too_wide) == 0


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
    text = (book / "report.html").read_text("utf-8")
    assert text[: text.index("<noscript>")].count('class="step"') <= 500
    page = visit("#" + re.findall(r'id="(step-\w+)"', text)[-1])
    expect(page.locator(".step").last).to_be_in_viewport()
    count_drawn = "all => all.filter(step => step.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.locator(".step").evaluate_all(count_drawn) < 200
    page.fill("#search", "x+9876")
    expect(page.locator("#shown")).to_have_text("1 of 10000 steps")
