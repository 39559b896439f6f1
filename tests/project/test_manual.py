"""The manual's links lead somewhere, and it names everything that a script can use."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from workbench.cli.app import app

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


@cache
def rendered(page):
    return MarkdownIt().enable("table").render(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", rendered(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def leads_somewhere(link, page):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    return target.exists() and (not address.fragment or address.fragment in anchors(target))


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r'<(?:a|img) [^>]*?(?:href|src)="(.*?)"', rendered(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_a_broken_link_is_noticed():
    page = DOCS / "rules.md"
    assert leads_somewhere("pack.md#the-customers-signature", page)
    assert not leads_somewhere("pack.md#rulings", page)
    assert not leads_somewhere("packs.md", page)


def test_the_command_line_page_has_every_command_and_every_key_of_verify():
    page = (DOCS / "command-line.md").read_text("utf-8")
    names = list(typer.main.get_command(app).commands)
    keys = json.loads((DOCS / "schemas/verify.schema.json").read_text("utf-8"))["properties"]
    assert [name for name in [*names, *keys] if not re.search(rf"`{name}[` ]", page)] == []


def test_the_manual_names_every_option():
    manual = "\n".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    named = set(re.findall(r"--[a-z-]+", manual))
    missing = [
        (*words, option)
        for words, command in commands(typer.main.get_command(app))
        for parameter in command.params
        for option in parameter.opts
        if option.startswith("--") and option not in named
    ]
    assert missing == []
