import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

MISFITS = """() => {
  const faults = [];
  const formulas = [...document.querySelectorAll("math")].filter((math) => math.checkVisibility());
  for (const math of formulas) {
    const box = math.getBoundingClientRect();
    const line = math.closest(".statement:not(.alone > *), div, p, dd, li, td, section").getBoundingClientRect();
    if (!box.width || box.right > line.right + 1 || box.left < line.left - 1) faults.push(math.textContent);
  }
  for (const fraction of formulas.flatMap((math) => [...math.querySelectorAll("mfrac")])) {
    const [top, bottom] = [...fraction.children].map((part) => part.getBoundingClientRect());
    if (top.top + top.height / 2 > bottom.top) faults.push(`not stacked: ${fraction.textContent}`);
  }
  const root = document.documentElement;
  return { formulas: formulas.length, faults, width: innerWidth, overflow: root.scrollWidth > root.clientWidth };
}"""


def installed(program):
    if not (path := shutil.which(program)):
        pytest.fail(f"CI needs {program}") if os.environ.get("CI") else pytest.skip(f"{program} is not installed")
    return path


@pytest.fixture(scope="module")
def browser():
    path = installed("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page in Chromium, offline. It must ask for nothing, and raise nothing."""
    context, events = browser.new_context(offline=True), []

    def opened(file, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
        page.on("pageerror", events.append)
        page.goto(Path(file).as_uri())
        return page

    yield opened
    context.close()
    assert not events


@pytest.fixture(params=["chromium", "firefox-esr"])
def on_a_phone(request, tmp_path):
    """Lays a page out at 390 pixels, and says which formulas do not fit. Playwright cannot drive Debian's Firefox."""

    def in_firefox(file):
        (tmp_path / "user.js").write_text('user_pref("browser.dom.window.dump.enabled", true);')
        probe = f"<script>dump(`LAYOUT ${{JSON.stringify(({MISFITS})())}}\\n`)</script>"
        (copy := tmp_path / "probed.html").write_text(file.read_text("utf-8") + probe, "utf-8")
        options = ["--headless", "--profile", tmp_path, "--window-size", "390,800", "--screenshot", tmp_path / "a.png"]
        frame = tmp_path / "frame.html"  # Its window cannot be so narrow.
        frame.write_text(f'<iframe src="{copy.name}" width="390" height="800"></iframe>')
        command = [installed("firefox-esr"), "--offline", *options, frame.as_uri()]
        done = subprocess.run(command, capture_output=True, timeout=120, env=os.environ | {"HOME": str(tmp_path)})
        return json.loads(re.search(rb"LAYOUT (.*)", done.stdout)[1])

    if request.param == "chromium":
        return lambda file: request.getfixturevalue("visit")(file, 390).evaluate(MISFITS)
    return in_firefox
