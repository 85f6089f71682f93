"""Reads a report as a browser would."""

import base64
from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.paragraphs = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)
        self.paragraphs += [text] if self.tags and self.tags[-1][0] == "p" else []

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    def download(self, name):
        (address,) = (attributes["href"] for _, attributes in self.tags if attributes.get("download") == name)
        return base64.b64decode(address.partition(",")[2])

    def tables(self, prefix):
        return [name.removesuffix(".csv") for name in self.values("download") if name.startswith(prefix)]
