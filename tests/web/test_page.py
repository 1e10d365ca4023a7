"""The page in headless Chromium, against `mmsat serve` on a free loopback port."""

import shutil
import signal
import socket
import subprocess
import sys
from urllib.parse import urlencode

import pytest

pytest.importorskip("waitress")
playwright = pytest.importorskip("playwright.sync_api")

from mmsat.cli import run  # noqa: E402

expect = playwright.expect
expect.set_options(timeout=30_000)

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
MARKUP = "</textarea><img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "mmsat", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, address):
    """Fails its test on any script error, dialog, blocked content or outside request."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("console", lambda said: "Content Security" in said.text and trouble.append(said))
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request))
    yield page
    page.close()
    assert not trouble


def test_it_listens_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")


def test_a_port_in_use_is_a_clear_error(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "can't listen on 127.0.0.1" in capsys.readouterr().err


def test_an_example_shows_every_verdict_and_a_click_shows_why(page, address):
    page.goto(address)
    expect(page.locator("#detail h3")).to_have_text("inconsistent under sc")
    expect(page.locator("#verdicts a")).to_have_count(23)
    expect(page.locator("#gutter .marked")).to_have_text(["2", "3", "4", "5"])
    page.click("a[data-model=tso]")
    expect(page.locator("#detail h3")).to_have_text("consistent under tso")
    expect(page.locator("#definition")).to_contain_text("forwarding")
    expect(page.locator("#detail svg")).to_contain_text("time")
    page.select_option("#examples", label="message passing")
    expect(page.locator("#detail h3")).to_have_text("inconsistent under tso")


def test_an_error_points_at_its_line_and_a_link_reproduces_the_mended_trace(page, address):
    page.goto(address)
    page.fill("#trace", "0: x := 1\n0: x = 0")
    expect(page.locator("#problem")).to_contain_text("Line 2, column 6")
    expect(page.locator("#gutter .marked")).to_have_text("2")
    mended = "# a+b & 100% é\n0: x := 1\n0: x == 0"
    page.fill("#trace", mended)
    expect(page.locator("#problem")).to_be_hidden()
    link = page.url
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#trace")).to_have_value(mended)
    expect(page.locator("#verdicts [role=status]")).to_have_text("Strongest that hold: none")


@pytest.mark.parametrize(
    ("state", "shown"),
    [
        ({"trace": f"# {MARKUP}\n0: x := 1 # {MARKUP}\n0: x == 0"}, "#detail"),
        ({"trace": f"{MARKUP}: x := 1"}, "#problem"),
        ({"trace": f"0: {MARKUP} := 1"}, "#problem"),
        ({"trace": "0: x := 1", "model": MARKUP}, "#problem"),
    ],
)
def test_markup_in_comments_and_names_stays_text(page, address, state, shown):
    page.goto(f"{address}#{urlencode(state)}")
    expect(page.locator(shown)).to_be_visible()
    expect(page.locator("#trace")).to_have_value(state["trace"])
    expect(page.locator("body img, body script")).to_have_count(0)
