"""The page and the report in headless Chromium and Firefox, against `mmsat serve` on loopback."""

import re
import shutil
import signal
import socket
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from corpus import EXAMPLES

pytest.importorskip("waitress")
playwright = pytest.importorskip("playwright.sync_api")

from mmsat.cli import run  # noqa: E402
from mmsat.model.catalogue import built_in_models  # noqa: E402

expect = playwright.expect
expect.set_options(timeout=30_000)

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
MARKUP = "</textarea><img src=x onerror=alert(1)><script>alert(2)</script>"
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
PASTE = """(editor, text) => {
    const clipboardData = { getData: () => text };
    editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
}"""
SCALES = """all => all.map((svg) => {
    const { left, right, width } = svg.getBoundingClientRect();
    const section = svg.closest("section").getBoundingClientRect();
    const isWhole = left >= section.left - 1 && right <= section.right + 1;
    return [width / svg.viewBox.baseVal.width, isWhole];
})"""

in_both_engines = pytest.mark.parametrize("engine", ["chromium", "firefox"])


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "mmsat", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="module")
def driver():
    with playwright.sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(driver):
    path = shutil.which("chromium") or pytest.skip("chromium is not installed")
    return driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def firefox(driver):
    path = shutil.which("firefox-esr") or pytest.skip("firefox-esr is not installed")
    try:
        browser = driver.firefox.launch(executable_path=path, channel="moz-firefox")
        browser.new_context().close()
    except playwright.Error as error:
        pytest.skip(f"this Playwright can't drive this Firefox: {error}")
    return browser


@pytest.fixture
def engine():
    return "chromium"


@pytest.fixture
def page(request, engine, address):
    """Fails its test on any script error, dialog, blocked content or outside request."""
    context, trouble = request.getfixturevalue(engine).new_context(viewport=LAPTOP), []
    page, own = context.new_page(), (address, "file:", "about:")
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on(
        "console", lambda said: re.search("Content.Security", said.text) and trouble.append(said)
    )
    page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked))
    yield page
    context.close()
    assert not trouble


def visit(page, address, **state):
    page.goto(f"{address}#{urlencode(state)}")
    settle(page)


def settle(page):
    expect(page.locator("#verdicts:not(.stale) [role=status]")).to_be_visible()
    expect(page.locator("[data-work]")).to_have_count(0)


def pick(page, model):
    page.locator(f"#verdicts a[data-model={model}]:visible").click()


def paste(page, text, editor="#trace"):
    page.locator(f"{editor} .cm-content").click()
    page.keyboard.press("Control+a")
    page.locator(f"{editor} .cm-content").evaluate(PASTE, text)


def expect_trace(page, text):
    expect(page.locator("#trace .cm-line")).to_have_text(text.split("\n"))


def marks(page, editor="#trace"):
    return page.locator(f"{editor} .cm-gutterElement.marked")


def smallest_letters(page):
    """In pixels, in any picture. Fails if one is cut off."""
    scales = page.locator("svg:visible").evaluate_all(SCALES)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(is_whole for _, is_whole in scales)
    return min((13 * scale for scale, _ in scales), default=13)


def test_it_listens_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")


def test_a_port_in_use_is_a_clear_error(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "can't listen on 127.0.0.1" in capsys.readouterr().err


def test_an_example_shows_every_verdict_and_a_click_shows_why(page, address):
    visit(page, address)
    expect(page.locator("#detail h3")).to_have_text("inconsistent under sc")
    expect(page.locator("#verdicts a:visible")).to_have_count(len(built_in_models()))
    expect(marks(page)).to_have_text(["2", "3", "4", "5"])
    pick(page, "linearizable")
    expect(page.locator("#detail")).to_contain_text("does not apply: real time needs stamps")
    pick(page, "tso")
    expect(page.locator("#detail h3")).to_have_text("consistent under tso")
    expect(page.locator("#definition")).to_contain_text("forwarding")
    page.select_option("#examples", label="message passing")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under tso")


@in_both_engines
def test_every_example_is_whole_and_legible_at_both_sizes(page, address):
    visit(page, address)
    for index in range(1, page.locator("#examples option").count()):
        page.select_option("#examples", index=index)
        settle(page)
        for size in (PHONE, LAPTOP):
            page.set_viewport_size(size)
            assert smallest_letters(page) >= 10, (index, size)


def test_targets_suit_a_finger(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address)
    targets = page.locator("a:visible, button:visible, select, summary")
    heights = targets.evaluate_all("all => all.map(each => each.getClientRects()[0].height)")
    assert min(heights) >= 40


def test_an_error_points_at_its_line_and_a_link_reproduces_the_mended_trace(page, address):
    visit(page, address)
    paste(page, "0: x := 1\n0: x = 0")
    expect(page.locator("#problem")).to_contain_text("Line 2, column 6")
    expect(marks(page)).to_have_text("2")
    mended = "# a+b & 100% é\n0: x := 1\n0: x == 0"
    paste(page, mended)
    expect(page.locator("#problem")).to_be_hidden()
    link = page.evaluate("location.href")
    page.goto("about:blank")
    page.goto(link)
    expect_trace(page, mended)
    expect(page.locator("#verdicts [role=status]")).to_have_text("Strongest that hold: none")


@pytest.mark.parametrize("way", ["back", "undo"])
def test_an_example_does_not_lose_the_trace_before_it(page, address, way):
    visit(page, address, trace="0: mine := 1")
    page.select_option("#examples", label="message passing")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under sc")
    page.evaluate("history.back()") if way == "back" else page.keyboard.press("Control+z")
    expect_trace(page, "0: mine := 1")
    expect(page.locator("#detail h3")).to_have_text("consistent under sc")


@in_both_engines
def test_the_editor_goes_to_a_fault_and_draws_only_what_is_in_view(page, address):
    visit(page, address, model="tso")
    paste(page, "".join(f"0: z := {n}\n" for n in range(1, 5000)) + "1: z == 9\n1: z == 8")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under tso")
    expect(marks(page).first).to_be_in_viewport()
    page.locator("#detail .proof a[data-line='5000']").first.click()
    expect(marks(page).filter(has_text="5000")).to_be_in_viewport()
    page.locator("#detail g[data-line='9']:visible").click()
    expect(marks(page).filter(has_text="9")).to_be_in_viewport()
    assert page.locator(".cm-line").count() < 300


def test_a_model_opens_in_a_new_tab_with_the_same_trace(page, address):
    visit(page, address, trace="0: mine := 1")
    with page.context.expect_page() as opened:
        page.locator("#verdicts a[data-model=pso]:visible").click(button="middle")
    expect(opened.value.locator("#detail h3")).to_have_text("consistent under pso")
    expect_trace(opened.value, "0: mine := 1")


def test_the_chosen_model_comes_first_and_the_rest_show_their_work(page, address):
    held = []
    page.route("**/hierarchy", lambda route: held.append(route))
    page.goto(f"{address}#model=local")
    expect(page.locator("#detail h3")).to_have_text("consistent under local")
    expect(page.locator("#verdicts")).to_have_attribute("data-work", "Checking every model…")
    while not held:
        page.wait_for_timeout(20)
    held.pop().continue_()
    settle(page)


def test_the_page_recovers_from_a_refusal_and_a_mistyped_model(page, address):
    page.route("**/view", lambda route: route.fulfill(status=429), times=1)
    visit(page, address, model="tos")
    expect(page.locator("#detail .problem")).to_contain_text("There is no model tos")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under sc")


def test_a_copy_of_a_model_can_be_edited_and_shared(page, address):
    visit(page, address, model="tso")
    page.click("#adopt")
    expect(page.locator("#detail h3")).to_have_text("consistent under mine")
    paste(page, "\nacyclic po | rf | fro", "#own")
    expect(page.locator("#problem")).to_contain_text("Line 2, column 19 of your model")
    expect(marks(page, "#own")).to_have_text("2")
    page.keyboard.press("Backspace")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under mine")
    page.reload()
    expect(page.locator("#detail h3")).to_have_text("inconsistent under mine")


@in_both_engines
def test_a_report_on_many_files_is_short_until_an_entry_unfolds(page, tmp_path):
    report = tmp_path / "report.html"
    run(["check", str(EXAMPLES), "-m", "sc", "-m", "linearizable", "--html", str(report)])
    page.goto(report.as_uri())
    assert page.evaluate("document.body.scrollHeight") < 50 * page.locator("summary").count() + 400
    page.locator("summary", has_text=re.compile("stale-read.*linearizable")).click()
    expect(page.locator("svg:visible").first).to_contain_text("thread writer")
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        assert smallest_letters(page) >= 10


@pytest.mark.parametrize(
    ("state", "shown"),
    [
        ({"trace": f"# {MARKUP}\n0: x := 1 # {MARKUP}\n0: x == 0"}, "#detail h3"),
        ({"trace": f"{MARKUP}: x := 1"}, "#problem"),
        ({"trace": f"0: {MARKUP} := 1"}, "#problem"),
        ({"trace": "0: x := 1", "model": MARKUP}, "#detail .problem"),
        (
            {"trace": "0: x := 1", "model": "mine", "definition": f"# {MARKUP}\nserialize all"},
            "#detail h3",
        ),
    ],
)
def test_markup_in_comments_and_names_stays_text(page, address, state, shown):
    page.goto(f"{address}#{urlencode(state)}")
    expect(page.locator(shown)).to_be_visible()
    expect_trace(page, state["trace"])
    expect(page.locator("body img[src], body script")).to_have_count(0)
