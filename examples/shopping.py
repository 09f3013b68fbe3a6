"""Adds the first product of the example shop to the cart: python examples/shopping.py [URL]"""

import sys
from pathlib import Path

from tabd import Browser

url = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).resolve().with_name("shop").joinpath("index.html").as_uri()

with Browser(isolated=True) as browser:
    browser.goto(url)
    products = browser.query("role=list text=Products >> role=link").elements
    first = min(products, key=lambda link: (link.bbox.y, link.bbox.x))

    browser.click(first)
    browser.wait_for("url_contains", "/product/")
    browser.click("role=button text='Add to cart'")

    browser.click("role=link text^=Cart")
    browser.expect("role=table").to_have_text(first.text)
    print(f"{first.text} is in the cart: {browser.find('role=link text^=Cart').text}")
