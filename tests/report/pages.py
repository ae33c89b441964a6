"""Reading a report without a browser."""

from lxml import html


def _text(node):
    return " ".join(node.text_content().split())


def headline(page, corpus):
    """Return the sentences that open the page."""
    (found,) = html.parse(page).xpath(f"//article[h2='{corpus}']/*[@class='sentence']")
    return _text(found)


def findings(page, corpus):
    """Return each finding's verdict and sentences."""
    items = html.parse(page).findall(f".//*[@id='corpus-{corpus}']//li")
    return [(item.get("class"), _text(item)) for item in items]
