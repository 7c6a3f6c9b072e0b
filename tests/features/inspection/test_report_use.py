"""Finding one's way in the page, in headless Chromium and from a file."""

import re
import shlex
import sys

import pytest
from playwright.sync_api import expect

from .pages import clipboard, link_to

GATES = """\
import os


def admit(age):
    if age < 18:
        return "child"
    return "adult"


def unlock(word):
    if len(word) >= 0 * len(word):
        return "always"
    return None


def is_home(name):
    if name == os.uname().nodename:
        return True
    return False
"""


@pytest.fixture
def gates(folder):
    folder.write({"gates.py": GATES})
    folder.run("trace", sys.executable, "-c", "import gates; gates.admit(3); gates.unlock('a')")
    return folder


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def status(folder, text, outcome):
    [branch] = folder.json("show", link_to(folder, text).partition("=")[2])["branches"]
    return branch[outcome]["status"]


def test_a_rows_call_is_copied_and_takes_the_rows_outcome(gates, visit):
    page = visit(gates)
    expect(page.locator(".goals .title").first).to_have_text("age < 18never false")
    press(page, "j j Enter")
    expect(page.locator(".outcome[aria-current] h3")).to_contain_text("false: never taken")
    assert page.url.startswith("file://")
    assert page.url.endswith("&outcome=false")
    press(page, "c")
    assert status(gates, "age < 18", "false") == "missed"
    gates.run("trace", sys.executable, "-c", clipboard(page))
    assert status(gates, "age < 18", "false") == "taken"


@pytest.mark.parametrize("outcome", ["true", "false"])
def test_each_outcome_of_an_unreached_branch_has_its_own_call(folder, visit, outcome):
    folder.write({"gates.py": GATES})
    page = visit(folder)
    page.locator(".goals a", has_text=f"age < 18never {outcome}").click()
    expect(page.locator(".outcome[aria-current]")).to_have_attribute("data-outcome", outcome)
    page.reload()
    press(page, "c")
    folder.run("trace", sys.executable, "-c", clipboard(page))
    assert status(folder, "age < 18", outcome) == "taken"


def test_no_other_outcomes_call_is_copied_in_the_place_of_a_missing_one(gates, visit):
    page = visit(gates, link_to(gates, "len(word) >= 0 * len(word)"))
    page.evaluate("navigator.clipboard.writeText('as it was')")
    expect(page.locator(".outcome[aria-current]")).to_contain_text("No call was found: ")
    press(page, "c")
    expect(page.locator("#notice")).to_have_text("There is no call for false to copy")
    assert page.evaluate("navigator.clipboard.readText()") == "as it was"
    press(page, "t")
    expect(page.locator(".outcome[aria-current] pre")).to_be_visible()
    press(page, "c")
    assert "unlock(word=" in clipboard(page)


def test_only_a_checked_call_is_said_to_take_the_outcome(gates, visit):
    page = visit(gates)
    cards = page.evaluate("""() => allBranches.flatMap((branch) => {
        showDetails((route.branch = branch));
        return [...document.querySelectorAll(".outcome")].map((card) =>
            ["summary", ".seed .tag"].map((part) => card.querySelector(part)?.textContent ?? ""));
    })""")
    assert set(map(tuple, cards)) == {
        ("A call that takes it", "checked"),
        ("A call that may take it", "not checked"),
        ("", ""),
    }


def test_values_name_their_test_and_those_that_were_cut_have_a_command(folder, visit):
    run = """import branchseed, gates
for number in range(120):
    with branchseed.context(f"tests/test_home.py::test_name[{number:03}]"):
        gates.is_home(f"name {number}")
"""
    folder.write({"src/gates.py": GATES, "src/run.py": run})
    folder.run("trace", "--source", "src", sys.executable, "src/run.py")
    page = visit(folder, "#search=nodename", "--source", "src")
    press(page, "j Enter")
    card = page.locator("[data-outcome=false]")
    record = card.locator(".records li").first
    expect(record).to_have_text(re.compile(r"name = 'name (\d+)'.* in .*test_name\[0*\1\]"))
    expect(card.locator(".contexts")).to_contain_text("In 120 contexts:")
    for _ in range(6):
        card.locator(".contexts .more").click()
    names = card.locator(".contexts li a")
    assert len(set(names.evaluate_all("all => all.map((one) => one.offsetTop)"))) == 120

    names.nth(99).click()
    expect(card.locator(".cut")).to_contain_text("The values were cut")
    card.locator(".cut .copy").click()
    assert "'name 99'" in folder.run(*shlex.split(clipboard(page))[1:]).stdout


def long_function(name, count):
    return f"def {name}(a):\n" + "".join(
        f"    if a == {i}:\n        a += 9\n" for i in range(count)
    )


def test_the_keys_reach_and_scroll_the_panel_and_the_graph(folder, visit):
    folder.write({"a.py": long_function("f", 40)})
    page = visit(folder, "#file=a.py")
    page.set_viewport_size({"width": 1300, "height": 450})
    page.locator(".branch").first.click()
    expect(page.locator("#details")).to_be_focused()
    press(page, "PageDown")
    expect(page.locator("#details")).not_to_have_js_property("scrollTop", 0)
    press(page, "Tab")
    expect(page.get_by_role("button", name="Copy link")).to_be_focused()
    press(page, "g")
    expect(page.locator(".graph")).to_have_js_property("scrollTop", 0)
    press(page, "PageDown")
    expect(page.locator(".graph")).not_to_have_js_property("scrollTop", 0)


def test_the_graph_zooms_and_fits(folder, visit):
    folder.write({"a.py": long_function("f", 30)})
    page = visit(folder, link_to(folder, "a == 20"))
    drawing = page.locator(".graph svg")
    press(page, "g")
    height = drawing.bounding_box()["height"]
    page.get_by_role("button", name="Zoom in").click()
    assert drawing.bounding_box()["height"] > 1.2 * height
    expect(page.locator(".graph [aria-current]")).to_be_in_viewport()
    press(page, "- -")
    assert drawing.bounding_box()["height"] < height
    press(page, "f")
    expect(drawing).to_be_in_viewport(ratio=1)


def test_an_exact_name_is_the_first_result(folder, visit):
    functions = ["_read_key_pair", "_read_key", "read"]
    source = "".join(f"def {name}(a):\n    if a.read_key: pass\n" for name in functions)
    folder.write({"a.py": source + "class Lexer:\n    def key(self, a):\n        if a: pass\n"})
    page = visit(folder)
    for query, found in [*zip(functions, functions, strict=True), ("KEY", "Lexer.key")]:
        page.get_by_label("Search").fill(query)
        press(page, "Enter")
        expect(page.locator(".panel-heading p")).to_contain_text(f"in {found} ·")


def test_back_returns_to_the_same_suggestion(folder, visit):
    folder.write({"a.py": long_function("f", 40)})
    page = visit(folder)
    page.locator(".goals .more").click()
    row = page.locator(".goals .stop").nth(45)
    row.scroll_into_view_if_needed()
    place = row.bounding_box()
    row.click()
    expect(page.locator("#details")).to_be_visible()
    page.go_back()
    expect(row).to_be_focused()
    assert row.bounding_box() == place
    press(page, "j")
    expect(page.locator(".goals .stop").nth(46)).to_be_focused()


def test_a_narrow_window_keeps_names_whole_and_the_keys_at_hand(folder, visit):
    name = "a_rather_long_package/with_an_inner_folder/and_a_long_module_name.py"
    folder.write({name: long_function("f", 1)})
    page = visit(folder, width=400)
    # The pieces of a name that lie on more than one line.
    broken = """(link) => [...link.childNodes].filter((node) => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return range.getClientRects().length > 1;
    }).length"""
    assert page.locator(".files .stop").evaluate(broken) == 0
    page.locator(".files .stop").click()
    assert page.locator("#trail span").evaluate(broken) == 0
    page.get_by_role("button", name="Keys").click()
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=1)


def test_a_handlers_branch_has_a_whole_request(folder, visit):
    source = """\
from flask import Flask, request
app = Flask(__name__)
@app.get("/greet/<name>")
def greet(name):
    if name == "O'Hara" and request.headers.get("X-Tone") == "warm":
        return "hello"
    return ""
"""
    folder.write({"app.py": source})
    page = visit(folder, link_to(folder, 'request.headers.get("X-Tone") == "warm"'))
    expect(page.locator(".outcome[aria-current] summary").first).to_have_text(
        "A request that takes it"
    )
    press(page, "c")
    words = ["curl", "-X", "GET", "$BASE_URL/greet/O%27Hara", "-H", "x-tone: warm"]
    assert shlex.split(clipboard(page)) == words


def test_a_card_says_how_its_call_ends(gates, visit):
    page = visit(gates, link_to(gates, "age < 18"))
    page.evaluate("""() => {
        detailsOf(route.branch).outcomes[0].seeds[0].ending = "crashes";
        showDetails(route.branch);
    }""")
    expect(page.locator(".outcome[aria-current] .seed")).to_contain_text("It then crashes.")
