"""What `trace` gives back: the recorded panes, and the page that holds them."""

from __future__ import annotations

import json
from html import escape
from typing import Any

import attrs

from searchcore.lab import pages
from searchcore.lab.text import plural, printable

_SCRIPTS = "common search board tree costs model inspector solution pane player"
"""The files of `pages/trace`, each after those that it uses."""


@attrs.frozen(repr=False)
class Trace:
    """Recorded searches. A notebook shows the page itself."""

    title: str
    _data: dict[str, Any]

    @property
    def cut(self) -> bool:
        """Whether a trace grew to its limit, and so lacks the end of its search."""
        return any(pane["cut"] for pane in self._data["panes"])

    def to_html(self) -> str:
        """One self-contained page."""
        # With no "<" in it, a user's text cannot close the element that holds the data.
        data = json.dumps(self._data, separators=(",", ":")).replace("<", "\\u003c")
        panes = self._data["panes"]
        body = [
            *(pages.banner(f"{pane['engine']}: {pane['cut']}", "warn") for pane in panes if pane["cut"]),
            pages.asset("trace/player.html"),
            f'<script type="application/json" id="data">{data}</script>',
        ]
        subtitle = "Space plays and pauses, and the left and right arrows step."
        scripts = [f"trace/{name}.js" for name in _SCRIPTS.split()]
        return pages.document(self.title, subtitle, body, scripts, ["trace/player.css"])

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:900px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.to_html())}"></iframe>'

    def __repr__(self) -> str:
        lines = (
            f"{pane['engine']}: {plural(pane['told'], 'event')}. {pane['outcome']} {pane['cut']}".rstrip()
            for pane in self._data["panes"]
        )
        return "\n".join(map(printable, lines))
