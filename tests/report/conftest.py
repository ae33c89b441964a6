import shutil

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

# Firefox calls home as it starts. A proxy that refuses keeps those calls on this machine.
NO_NETWORK = {"network.proxy.type": 1, "network.dns.disabled": True}
for scheme in ("http", "ssl"):
    NO_NETWORK |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": 9}


def program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"It is not installed: `apt-get install {names[0]}`")
    return found


class Chromium:
    """What a test may do in either browser. Playwright cannot drive a stock Firefox."""

    def __init__(self, page):
        self._page, self.back, self.reload = page, page.go_back, page.reload

    def open(self, path, width=1200):
        self._page.set_viewport_size({"width": width, "height": 800})
        self._page.goto(path.as_uri())

    def js(self, body):
        return self._page.evaluate(f"() => {{{body}}}")


class Firefox:
    def __init__(self, driver):
        self._driver, self.back, self.reload = driver, driver.go_back, driver.refresh

    def open(self, path, width=1200):
        """Its window is never much narrower than 500 pixels."""
        self._driver.set_window_rect(width=width, height=800)
        self._driver.navigate(path.as_uri())

    def js(self, body):
        return self._driver.execute_script(body, sandbox=None)


@pytest.fixture(scope="module")
def chromium():
    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path, folder = program("firefox-esr", "firefox"), str(tmp_path_factory.mktemp("firefox"))
    options = {"headless": True, "prefs": NO_NETWORK, "workspace": folder, "gecko_log": folder}
    driver = Marionette(bin=path, port=0, **options)
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    found = request.getfixturevalue(request.param)
    return Firefox(found) if request.param == "firefox" else Chromium(found.new_page())
