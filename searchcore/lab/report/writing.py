"""Timings in the part of pytest-benchmark's JSON that `reading` reads."""

from __future__ import annotations

import datetime
import json
import os
import platform
from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

from searchcore.lab.pages import machine

SCHEMA = 1


def entry(workload: str, solver: str, seconds: Sequence[float], facts: Mapping[str, Any]) -> dict[str, Any]:
    stats = {"min": min(seconds), "max": max(seconds), "mean": fmean(seconds), "median": median(seconds)}
    return {
        "group": workload,
        "name": solver,
        "fullname": f"bench::{solver}",
        "extra_info": {"solver": solver, **facts},
        "stats": {**stats, "rounds": len(seconds), "data": list(seconds)},
    }


def document(entries: Sequence[Mapping[str, Any]]) -> str:
    """The host's name is left out, as results get published."""
    facts = "system", "release", "machine", "python_implementation", "python_version"
    info: dict[str, Any] = {name: getattr(platform, name)() for name in facts}
    info["cpu"] = {"brand_raw": machine.processor(), "count": os.cpu_count()}
    now = datetime.datetime.now(datetime.UTC).isoformat()
    return (
        json.dumps({"schema": SCHEMA, "machine_info": info, "datetime": now, "benchmarks": entries}, indent=1)
        + "\n"
    )
