"""Reading the JSON of `pytest --benchmark-json`, `--benchmark-save` and `searchcore bench --json`."""

from __future__ import annotations

import json
from typing import Any

import attrs

from searchcore.lab.text import brief, number, shorten
from searchcore.puzzles.source import Source

_NOT_OURS = "this is not pytest-benchmark's JSON"


@attrs.frozen
class Benchmark:
    """Times are in seconds. `name` identifies it between sessions."""

    name: str
    workload: str
    solver: str
    best: float
    median: float | None
    rounds: int | None
    nodes: int | None
    value: str | None = None
    backend: str | None = None

    @property
    def label(self) -> str:
        return f"{self.workload}: {self.solver}" if self.workload else self.solver


@attrs.frozen
class Session:
    benchmarks: tuple[Benchmark, ...]
    machine: dict[str, str]


def read(source: Source) -> Session:
    text = source.text()
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise source.error(f"{_NOT_OURS}: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise source.error(f"{_NOT_OURS}: it is nested too deeply, or a number is too long") from None
    entries = _at(document, "benchmarks")
    if not isinstance(entries, list):
        raise source.error(f'{_NOT_OURS}: it has no list of "benchmarks"')
    if not entries:
        raise source.error("it holds no benchmarks")
    return Session(tuple(_benchmark(source, n, e) for n, e in enumerate(entries, 1)), _machine(document))


def _benchmark(source: Source, position: int, entry: Any) -> Benchmark:
    name = _text(entry, "name") or _text(entry, "fullname")
    best = _amount(entry, "stats", "min")
    if name is None:
        raise source.error(f'benchmark {position} has no "name"')
    if best is None:
        found = brief(_at(entry, "stats", "min"), 30)
        raise source.error(
            f'benchmark {position}, {brief(name)}, needs seconds under "stats", "min"; found {found}'
        )
    rounds, nodes = _amount(entry, "stats", "rounds"), _amount(entry, "extra_info", "nodes")
    value = _at(entry, "extra_info", "value")
    return Benchmark(
        _text(entry, "fullname") or name,
        _text(entry, "group") or "",
        _text(entry, "extra_info", "solver") or name,
        best,
        _amount(entry, "stats", "median"),
        None if rounds is None else int(rounds),
        None if nodes is None else int(nodes),
        shorten(number(value), 40) if isinstance(value, int | float | str) else None,
        _text(entry, "extra_info", "backend"),
    )


def _machine(document: Any) -> dict[str, str]:
    """The host's name is left out, as pages get published."""
    info = _at(document, "machine_info")

    def joined(*names: str) -> str:
        return " ".join(filter(None, (_text(info, name) for name in names)))

    commit = (_text(document, "commit_info", "id") or "")[:12]
    facts = {
        "Processor": _text(info, "cpu", "brand_raw") or joined("processor"),
        "Cores": str(_amount(info, "cpu", "count") or ""),
        "System": joined("system", "release", "machine"),
        "Python": joined("python_implementation", "python_version"),
        "Commit": commit and commit + " with changes" * (_at(document, "commit_info", "dirty") is True),
        "Date": (_text(document, "datetime") or "")[:16].replace("T", " "),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, *keys: str) -> str | None:
    found = _at(value, *keys)
    return found if isinstance(found, str) and found else None


def _amount(value: Any, *keys: str) -> float | None:
    found = _at(value, *keys)
    return found if type(found) in (int, float) and (found == 0 or 1e-15 < found < 1e30) else None
