import re
import shutil
import subprocess

import numpy as np
import pytest

import roughsets as rs
from tests.reports.pages import HOSTILE, hostile

pytestmark = pytest.mark.long

LONG = "the answer that the patient gave to question {} of the first interview"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH, so the report is not tested in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Open a report, and fail on any message, dialog or further request."""
    page = browser.new_page(viewport={"width": 390, "height": 700})
    events = []
    path = tmp_path / "r.html"
    for event in ("console", "pageerror", "dialog"):
        page.on(event, events.append)
    page.on(
        "request",
        lambda request: request.url.startswith(tmp_path.as_uri()) or events.append(request),
    )

    def open_report(report):
        report.save(path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert events == []


@pytest.fixture(scope="module")
def plants():
    """A table whose names are parts of each other, and whose classes are numbers."""
    rng = np.random.default_rng(0)
    hail, seed = rng.choice(["no", "yes"], 600), rng.choice(["norm", "abnorm"], 600)
    size, noise = rng.choice(["norm", "small"], 600), rng.normal(size=(2, 600))
    classes = np.where(
        hail == "no", np.where(seed == "norm", 5, 15), np.where(size == "norm", 1, 25)
    )
    long = {LONG.format(n): noise[n] for n in (0, 1)}
    return rs.report(
        rs.DecisionTable({"hail": hail, "seed": seed, "seed-size": size, **long, "kind": classes})
    )


def column(page, place):
    return page.locator(f"#rule-table tr:visible td:nth-child({place})").all_text_contents()


def test_the_filter_matches_whole_names(opened, plants):
    page, rules = opened(plants), plants.analysis.rules
    for typed, is_wanted in {
        "HAIL=no": lambda rule: rule.conditions.get("hail") == "no",
        "seed": lambda rule: "seed" in rule.conditions,
        "5": lambda rule: rule.decision == 5,
        "kind = 15": lambda rule: rule.decision == 15,
        "abnorm": lambda rule: "abnorm" in rule.conditions.values(),
        "hail = yes and seed-size": lambda rule: rule.conditions.get("hail") == "yes",
    }.items():
        page.fill("#filter", typed)
        wanted = [rule.premise for rule in rules if is_wanted(rule)]
        assert column(page, 1) == wanted
        assert 0 < len(wanted) < len(rules)
    page.fill("#filter", "see")
    assert "Type a whole name" in page.inner_text("#matches")


def test_a_choice_of_class_and_column_holds_after_back_and_shows_in_print(opened, plants, tmp_path):
    page = opened(plants)
    page.select_option("#column", "seed")
    assert set(column(page, 2)) == {"5", "15"}
    page.select_option("#class", "5")
    page.fill("#filter", "hail")
    (tmp_path / "other.html").write_text("<link rel=icon href='data:,'>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    page.locator("#matches", has_text="Showing").wait_for()
    page.emulate_media(media="print")
    assert column(page, 2) == ["5"]
    assert page.locator("#filter").is_hidden()
    assert page.locator("#matches").is_visible()
    assert "1 of 4 rules, for class 5 and column seed and “hail”" in page.inner_text("#matches")


def test_sorting_can_be_undone(opened, plants):
    page = opened(plants)
    first, heading = column(page, 4), page.get_by_role("button", name="objects")
    for expected in sorted(first, reverse=True), sorted(first), first:
        heading.click()
        assert column(page, 4) == expected
    assert sorted(first) != first != sorted(first, reverse=True)


def test_on_a_phone_all_is_on_screen_and_can_be_read(opened, plants):
    page = opened(plants)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.wait_for_function(
        "() => [...document.querySelectorAll('td')]"
        ".every(each => each.getBoundingClientRect().right <= 390)",
        timeout=5000,
    )
    pixels = page.locator("svg text").evaluate_all(
        "all => all.map(each => { const scale = each.getScreenCTM();"
        " return parseFloat(getComputedStyle(each).fontSize) * Math.hypot(scale.a, scale.b); })"
    )
    assert min(pixels) >= 11
    labels = page.locator("#attributes svg text", has_text="…").all_text_contents()
    assert len(set(labels)) == len(labels) == 2


@pytest.mark.parametrize(
    ("scheme", "media", "is_dark"),
    [("dark", "screen", True), ("light", "screen", False), ("dark", "print", False)],
)
def test_the_page_and_its_plots_follow_the_theme(opened, plants, scheme, media, is_dark):
    page = opened(plants)
    page.emulate_media(color_scheme=scheme, media=media)

    def is_light(selector, style):
        colour = page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{style}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) > 3 * 128

    assert is_light("body", "backgroundColor") == is_light("svg path", "fill") != is_dark
    assert is_light("body", "color") == is_light("svg text", "fill") == is_dark


def test_headings_repeat_on_each_printed_page(opened, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    letters = np.repeat(np.arange(25), 8)
    page = opened(rs.report(rs.DecisionTable({"a": letters, "d": letters}, symbolic="all")))
    page.pdf(path=tmp_path / "r.pdf", width="21cm", height="10cm")
    command = "pdftotext", "-layout", tmp_path / "r.pdf", "-"
    sheets = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")
    with_rules = [sheet for sheet in sheets if re.search(r"a = \d+", sheet)]
    assert len(with_rules) > 1
    assert all(re.search(r"weight +objects", sheet) for sheet in with_rules)


def test_text_stays_text(opened):
    page = opened(rs.report(hostile()))
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert set(HOSTILE[1:]) <= set(page.locator("svg text").all_text_contents())
    assert set(HOSTILE) <= set(page.locator("td").all_text_contents())
    page.select_option("#column", HOSTILE[0])
    assert all(HOSTILE[0] in premise for premise in column(page, 1))
    assert column(page, 1)
