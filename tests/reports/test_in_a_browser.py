import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import roughsets as rs
from roughsets.rules.rule import listed_text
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


@pytest.fixture(scope="module")
def regions():
    """A table whose rules have sets of values, and values that hold a comma."""
    rng = np.random.default_rng(0)
    region = rng.choice(["north", "south", "east", "west", "centre", "isles"], 900)
    unit, age = rng.choice(["R, and D", "sales"], 900), rng.integers(20, 70, 900)
    leaves = np.isin(region, ["north", "south"]) & (age > 40) | (unit != "sales") & (age < 30)
    leaves |= (unit == "sales") & (age > 64)
    cells = {"region": region, "unit": unit, "age": age, "d": np.where(unit == "sales", "s", "r")}
    return rs.report(rs.DecisionTable(cells | {"d": np.char.add(cells["d"], leaves.astype(str))}))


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


def test_the_filter_takes_parts_of_names_and_pasted_rules(opened, regions):
    page, rules = opened(regions), regions.analysis.rules
    assert any(" in {" in rule.premise and rule.length > 1 for rule in rules)
    for rule in rules:
        pasted = rule.text, listed_text(rule), f"{rule.premise}\t{rule.decision}\t0.5\t12"
        for typed in (
            *pasted,
            rule.premise.replace(" and ", "\N{FULLWIDTH COMMA}").replace(", ", "、"),
        ):
            page.fill("#filter", typed)
            assert rule.premise in column(page, 1)
            assert len(column(page, 1)) < len(rules)
    for typed, word in {"regi": "region", "sou": "south", "R, and d": "R, and D"}.items():
        page.fill("#filter", typed)
        assert column(page, 1) == [rule.premise for rule in rules if word in rule.premise] != []


def test_a_class_with_no_rule_can_be_chosen(opened):
    x = np.random.default_rng(0).normal(size=200)
    report = rs.report(rs.DecisionTable({"x": x, "d": np.where(x > 1, "a", "b")}))
    (ruleless,) = {"a", "b"} - {rule.decision for rule in report.analysis.rules}
    page = opened(report)
    page.select_option("#class", ruleless)
    assert "This class has no rule" in page.inner_text("#matches")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 390)])
def test_axe_finds_no_barrier(opened, plants, scheme, width):
    if not Path(axe := os.environ.get("AXE_CORE", "")).is_file():
        pytest.skip("AXE_CORE does not name axe-core's axe.min.js")
    page = opened(plants)
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    page.reload()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate(Path(axe).read_text("utf-8"))
    result = page.evaluate("axe.run({preload: false})")
    assert "color-contrast" in [each["id"] for each in result["passes"]]
    assert [(each["id"], each["nodes"][0]["html"]) for each in result["violations"]] == []


#: Uses the page as a reader would, and prints what it sees. So Firefox needs no driver.
PROBE = """<script>
const premises = () =>
  all("#rule-table tbody tr:not([hidden])").map((row) => row.cells[0].textContent);
const seen = { all: premises(), overflow: document.body.scrollWidth - innerWidth };
seen.drawn = all("svg").every((each) => each.getBoundingClientRect().height > 10);
all("#rule-table th button")[0].click();
seen.sorted = premises();
document.querySelector("#filter").value = "abn";
document.querySelector("#filter").dispatchEvent(new Event("input"));
seen.filtered = premises();
dump(`seen: ${JSON.stringify(seen)}\\n`);
</script>"""
OFFLINE = {
    "browser.dom.window.dump.enabled": "true",
    "network.dns.disabled": "true",
    "network.proxy.type": "0",
    "network.captive-portal-service.enabled": "false",
    "network.connectivity-service.enabled": "false",
}


def test_the_page_works_in_firefox(plants, tmp_path):
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    (path := tmp_path / "r.html").write_text(plants.html + PROBE, "utf-8")
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{k}", {v});' for k, v in OFFLINE.items())
    )
    options = "--headless", "--no-remote", "--profile", tmp_path, "--window-size=500,700"
    command = firefox, *options, "--screenshot", tmp_path / "r.png", path.as_uri()
    environment = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
    seen = json.loads(re.search(r"seen: (.*)", done.stdout)[1])
    premises = [rule.premise for rule in plants.analysis.rules]
    assert (seen["all"], seen["drawn"], seen["overflow"] <= 0) == (premises, True, True)
    assert [each[:8] for each in seen["sorted"]] == sorted(each[:8] for each in premises)
    assert seen["filtered"] == [each for each in seen["sorted"] if "abnorm" in each] != []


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
