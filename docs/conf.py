"""Sphinx's settings for the manual, which `make docs` builds from the README and every page under docs/.

The pages stay plain Markdown that reads well without the site, so this file adds what only the site needs:
the menu, and the docstrings in api.md. The menu follows the README's table of pages. A page that the table
leaves out goes under the README of its own folder, or else at the end.
"""

import re
import shutil
import tomllib
from importlib import import_module
from inspect import isclass, isroutine
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LIBRARY = ["searchcore", "searchcore.csp", "searchcore.puzzles", "searchcore.testing", "searchcore.bench"]
PUZZLES = [target.partition(":")[0] for target in PROJECT["entry-points"]["searchcore.puzzles"].values()]

project = html_title = PROJECT["name"]
release = PROJECT["version"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "README"
include_patterns = ["README.md", "docs/**"]
exclude_patterns = [".*", "**/.*", "build"]
myst_heading_anchors = 4
default_role = "code"  # docstrings put code between single backticks
autodoc_default_options = {"members": True, "imported-members": True}
autodoc_inherit_docstrings = False  # a method is described once, in the class that declares it
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"
html_theme = "furo"
smartquotes = html_show_copyright = html_copy_source = html_use_index = False


def setup(app):
    app.connect("source-read", _complete)
    app.connect("autodoc-process-docstring", _allow_plurals)
    app.connect("build-finished", _add_front_page)


def _complete(app, name, source):
    if name == "docs/api":
        source[0] += "".join(map(_reference, LIBRARY + PUZZLES))
    if pages := [page for page in app.env.found_docs if _parent(page, app.env.found_docs) == name]:
        listed = re.findall(r"^\| \[[^]]*\]\(([^)#]+)\.md", source[0], re.MULTILINE)
        places = {(Path(name).parent / link).as_posix(): place for place, link in enumerate(listed)}
        pages.sort(key=lambda page: (places.get(page, len(listed)), page))
        source[0] += "\n```{toctree}\n:hidden:\n\n" + "".join(f"/{page}\n" for page in pages) + "```\n"


def _reference(module):
    """autodoc passes over a constant that a module only imports, so those are listed here."""
    loaded = import_module(module)
    values = {name: getattr(loaded, name) for name in loaded.__all__}
    constants = [
        f"\n.. py:data:: {name}\n   :no-index:\n   :value: {'Puzzle(...)' if name == 'PUZZLE' else value}\n"
        for name, value in values.items()
        if not isclass(value) and not isroutine(value)
    ]
    return f"\n## {module}\n\n```{{eval-rst}}\n.. automodule:: {module}\n{''.join(constants)}```\n"


def _parent(page, pages):
    """The page whose menu lists this one."""
    above = ((folder / "README").as_posix() for folder in Path(page).parents)
    return next((readme for readme in above if readme != page and readme in pages), None)


def _allow_plurals(app, what, name, thing, options, lines):
    """reStructuredText needs an escaped space in "`Result`s"."""
    lines[:] = [re.sub(r"(`[\w.]+`)(?=s\b)", r"\1\\ ", line) for line in lines]


def _add_front_page(app, error):
    if error is None:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")
