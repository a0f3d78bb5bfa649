"""Self-contained HTML pages: their frame, tables and plots."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Mapping
from importlib.resources import files

from searchcore.lab.pages.tables import Table, html_text


def asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def document(
    title: str,
    subtitle: str,
    body: Iterable[str],
    scripts: Iterable[str] = ("tables.js",),
    styles: Iterable[str] = ("tables.css", "plots.css"),
) -> str:
    """A whole page. Its policy lets it run its own script alone, and fetch nothing."""
    code = "\n".join(['"use strict";', *map(asset, scripts)])
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    content = "\n".join(body)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{html_text(title)}</title>
<style>{"".join(map(asset, ["page.css", *styles]))}</style>
</head>
<body>
<header><h1>{html_text(title)}</h1><p>{html_text(subtitle)}</p></header>
<main>
{content}
</main>
<script>{code}</script>
</body>
</html>
"""


def section(title: str, content: str) -> str:
    return f'<section><h2>{html_text(title)}</h2><div class="scrolls">{content}</div></section>'


def table_section(table: Table) -> str:
    return section(table.title, table.html())


def banner(text: str, tone: str) -> str:
    return f'<p class="banner {tone}">{html_text(text)}</p>'


def facts_section(title: str, facts: Mapping[str, str]) -> str:
    items = "".join(f"<div><dt>{html_text(k)}</dt><dd>{html_text(v)}</dd></div>" for k, v in facts.items())
    return section(title, f"<dl>{items}</dl>")
