"""Take the README's picture of the report, after `make report`. It needs Chromium and Playwright."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto((ROOT / "reports/latest/index.html").as_uri())
        page.screenshot(path=ROOT / "docs/report.png")
