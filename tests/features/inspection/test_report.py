"""The report's file, and its page in headless Chromium."""

import itertools
import os
import re
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from .pages import clipboard, link_to

FIXTURES = Path(__file__).parents[2] / "cfg/graphs"


def test_the_file_is_private_and_says_why(shop):
    shop.write({"old.html": ""})
    (shop.path / "report.html").symlink_to("old.html")
    result = shop.run("report", "-o", "report.html")
    assert (result.returncode, result.stdout) == (0, "")
    summary, caution = result.stderr.splitlines()
    assert summary == "branchseed: Wrote report.html: 8 of 19 outcomes taken (42%)."
    assert caution.startswith("branchseed: It holds recorded values, so only you can read it")
    assert (shop.path / "report.html").is_symlink()
    assert stat.S_IMODE((shop.path / "old.html").stat().st_mode) == 0o600
    assert (shop.path / "old.html").read_text() == shop.run("report", "-o", "-").stdout
    assert "recorded values" not in shop.run("report", "-o", "report.html", "--no-values").stderr


def test_a_failed_write_keeps_the_old_file(shop):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    shop.write({"out/report.html": "old"})
    result = shop.run(
        "report", "-o", "out/report.html", "--force", preexec_fn=limit_files, restore_signals=False
    )
    assert result.returncode == 1
    assert result.stderr == "branchseed: Cannot write out/report.html: File too large\n"
    assert [path.read_text() for path in (shop.path / "out").iterdir()] == ["old"]


def test_a_pipe_is_written_to_and_not_replaced(shop):
    os.mkfifo(shop.path / "pipe")
    with subprocess.Popen([shop.program, "report", "-o", "pipe"], cwd=shop.path):
        assert (shop.path / "pipe").read_text().endswith("</html>\n")
    assert (shop.path / "pipe").is_fifo()


def test_wrong_destinations(shop):
    assert shop.refusal("report") == "Name the file to write, as in `-o report.html`."
    assert shop.refusal("report", "-o", "shop") == "'shop' is a folder; give -o a file's path."
    assert shop.refusal("report", "-o", "nil/r.html").startswith("There is no folder ")
    assert "would be Python source" in shop.refusal("report", "-o", "shop/new.py")


def test_from_the_overview_to_a_call_that_takes_the_branch(shop, visit):
    page = visit(shop)
    expect(page.locator("h1")).to_have_text("42% 8 of 19 outcomes taken")
    expect(page.locator("tbody td")).to_have_text(["9", "11", "35%", "1", "0", "100%"])
    page.get_by_role("button", name="File").click()
    expect(page.locator("tbody th")).to_have_text(["shop/tax.py", "shop/cart.py"])

    page.get_by_role("link", name="shop/cart.py", exact=True).click()
    expect(page.locator(".source")).to_be_visible()
    assert (
        page.locator(".text").all_text_contents()
        == (shop.path / "shop/cart.py").read_text().splitlines()
    )
    assert page.locator(".definition").first.text_content() == "discount"
    # Colour is not the only sign.
    styles = "links => links.slice(0, 3).map(link => getComputedStyle(link).borderBottomStyle)"
    assert page.locator(".branch").evaluate_all(styles) == ["solid", "dashed", "dotted"]

    page.locator(".branch", has_text="total > 100").click()
    obstacle = page.locator(".obstacle")
    expect(obstacle).to_contain_text("Never reached: code == CODE on line 10 was never true.")
    expect(obstacle).to_contain_text("code = 'guess'")
    expect(page.locator("[data-pool=static] li")).to_have_text(["100", "99", "101"])
    expect(page.locator(".graph [aria-current] text")).to_have_text("11: total > 100")
    expect(page.locator(".graph .arrow.never")).to_have_count(3)

    page.get_by_role("button", name="Enlarge").click()
    assert page.locator(".graph").bounding_box()["width"] > 1200
    page.keyboard.press("Escape")

    obstacle.get_by_role("link", name="code == CODE").click()
    expect(page.locator("[data-pool=dynamic] li").first).to_have_text("'guess'")
    expect(page.locator("[data-pool=global]")).to_contain_text("'XL'")
    page.locator(".outcome.never .copy").click()
    shop.run("trace", sys.executable, "-c", clipboard(page))
    assert shop.json("show", "shop/cart.py:10")["branches"][0]["true"]["status"] == "taken"

    page.go_back()
    expect(page.locator("#details h2")).to_have_text("total > 100")


def test_search_and_filters(shop, visit):
    page = visit(shop)
    titles = page.locator(".results .title code")
    page.get_by_label("Search").fill("TOTAL >")
    expect(titles).to_have_text(["total > 100"])
    page.get_by_label("Search").fill("staff:guess")
    expect(titles).to_contain_text(['kind == "staff"', "code == CODE"])
    page.get_by_label("Only uncovered").check()
    expect(titles.first).to_have_text("code == CODE")
    page.get_by_label("Search").fill("")
    expect(page.locator("tbody th")).to_have_text(["shop/cart.py"])

    page.get_by_role("link", name="shop/cart.py", exact=True).click()
    expect(page.locator("[data-line='10']")).to_be_visible()
    expect(page.locator("[data-line='23']")).to_have_count(0)
    page.get_by_label("Context").select_option(label="staff")
    expect(page.locator("[data-line='23'] .branch.none")).to_be_visible()
    page.reload()
    expect(page.locator("h1")).to_have_text("2 of 17 outcomes taken")


def test_the_page_explains_and_ranks_as_show_does(shop, visit):
    shop.write(
        {"a.py": "def f(a):\n    if a > 5:\n        g(a)\ndef g(b):\n    if b > 9: pass\nf(1)"}
    )
    shop.run("trace", "--context", "caller", sys.executable, "a.py")
    page = visit(shop)
    goals = """() => openGoals().map(({branch, outcome}) => [branch.id, outcome === 1,
        branch.approach.status, branch.approach.blocker?.branch.id ?? null,
        branch.behind[outcome]])"""
    for context in (None, "caller", "guest", "staff"):
        page.get_by_label("Context").select_option(label=context or "All contexts")
        expected = [
            [
                g["branch"]["id"],
                g["outcome"],
                g["status"],
                (g["blocker"] or {}).get("id"),
                g["behind"],
            ]
            for g in shop.json("show", "--uncovered", *(["--context", context] if context else []))[
                "goals"
            ]
        ]
        assert page.evaluate(goals) == expected


def test_the_keyboard_is_enough(shop, visit):
    page = visit(shop)
    chosen = page.locator("#details h2")
    for keys, text in [
        ("j Enter", None),
        ("j j", "code == CODE"),
        ("n", "total > 100"),
        ("b", "code == CODE"),
        ("k k", "len(self.items) > 1"),
        ("/ l a n d Enter", "land == 'NL'"),
        ("n", "code == CODE"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        expect(chosen).to_have_text(text) if text else expect(
            page.locator(".source")
        ).to_be_visible()
    page.keyboard.press("c")
    assert clipboard(page).startswith("from shop.cart import discount\ndiscount(coupon='staff:")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(chosen).to_be_visible()
    page.keyboard.press("Escape")
    expect(chosen).to_be_hidden()


def test_dark_mode_follows_the_system_until_the_reader_chooses(shop, visit):
    page = visit(shop)
    white = "rgb(255, 255, 255)"
    expect(page.locator("body")).to_have_css("background-color", white)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", white)
    page.get_by_role("button", name="Dark mode").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", white)
    page.emulate_media(color_scheme="light")


def test_a_link_to_a_branch_in_a_narrow_window(shop, visit):
    page = visit(shop, link_to(shop, "number > 9"), width=360)
    expect(page.locator(".branch[aria-current]")).to_be_in_viewport()
    expect(page.locator("#details h2")).to_be_in_viewport()
    overflows = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).length"
    assert page.locator("html, #details").evaluate_all(overflows) == 0
    page.evaluate("location.hash = 'branch=000000000000'")
    expect(page.locator("#notice")).to_contain_text("not in this report")
    assert page.locator("html, main").evaluate_all(overflows) == 0


def test_source_values_and_names_stay_text(folder, visit):
    markup = "</script><!--<script><img src=x onerror=alert(1)>&amp;"
    name = "<img src=x onerror=alert(2)>#&.py"
    code = f"import os\ndef f(a):  # {markup}\u202e\n"
    code += f"    if a == os.ctermid() or a == {markup!r}: pass\n"
    folder.write({name: code + "f('<iframe ' + 'src=x>')"})
    folder.run("trace", "--context", "<b>c</b>", sys.executable, name)
    page = visit(folder)
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".comment")).to_have_text(f"# {markup}\\u202e")
    page.locator(".branch").first.click()
    expect(page.locator("#details")).to_contain_text("a = '<iframe src=x>'")
    page.get_by_role("link", name="<b>c</b>").first.click()
    page.locator(".branch").last.click()
    loading = f"import importlib; f = importlib.import_module({name[:-3]!r}).f"
    expect(page.locator(".outcome.never pre")).to_have_text(f"{loading}\nf(a={markup!r})")
    assert page.locator("img, iframe, b").count() == 0


def test_the_policy_admits_no_other_script(shop, tab):
    page = shop.run("report", "-o", "-").stdout
    policy = re.search(r'Content-Security-Policy" content="(.*?)"', page)[1]
    assert policy.startswith("default-src 'none';")
    shop.write(
        {
            "r.html": page.replace(
                "</body>", "<script>document.title = 'ran'</script></body>"
            ).encode()
        }
    )
    tab.goto((shop.path / "r.html").as_uri())
    assert tab.title().endswith("branchseed report")


def test_no_boxes_or_labels_overlap_in_the_graph_of_any_construct(folder, visit):
    folder.write({path.name: path.read_text() for path in FIXTURES.glob("*.py")})
    page = visit(folder, "", "--budget", "0")
    drawings = page.evaluate("""() => allBranches.map((branch) => {
        showDetails((route.branch = branch));
        const all = (selector) => [...document.querySelectorAll(`.graph ${selector}`)];
        const boxes = all("rect").map((box) => box.getBoundingClientRect().toJSON());
        const labels = all(".arrow text").map((label) => label.getBoundingClientRect().toJSON());
        return [all("[aria-current]").length, [...boxes, ...labels]];
    })""")
    assert len(drawings) == len(folder.branches())
    for chosen, boxes in drawings:
        assert chosen == 1
        for a, b in itertools.combinations(boxes, 2):
            is_beside = a["right"] < b["left"] or b["right"] < a["left"]
            assert is_beside or a["bottom"] < b["top"] or b["bottom"] < a["top"]


def test_a_huge_function_is_drawn_only_where_it_is_seen(folder, visit):
    arms = "".join(f"    if a == {i}:\n        return {i}\n" for i in range(3000))
    folder.write({"my code/a.py": "def f(a):\n" + arms})
    link = link_to(folder, "a == 2500")
    page = visit(folder, link, "--budget", "0", "--source", "my code")
    expect(page.locator(".branch[aria-current]")).to_be_in_viewport()
    expect(page.locator(".graph [aria-current]")).to_have_text(re.compile("a == 2500"))
    assert page.locator(".line").count() < 1000
    assert page.locator(".box").count() < 100
    command = f"branchseed seeds {link.removeprefix('#branch=')} --outcome true --source 'my code'"
    expect(page.locator("[data-outcome=true] pre")).to_have_text(command)
    page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    expect(page.locator("[data-line='6001']")).to_be_in_viewport()


def test_a_source_without_branches(folder, visit):
    folder.write({"a.py": "x = 1\n", "b.py": "x = = 1\n"})
    page = visit(folder)
    page.keyboard.press("n")
    page.get_by_role("link", name="b.py").click()
    expect(page.locator(".file-heading .warning")).to_contain_text("Line 1: ")
