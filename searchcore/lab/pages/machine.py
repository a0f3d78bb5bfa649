"""The machine that a measurement was made on."""

from __future__ import annotations

import contextlib
import datetime
import os
import platform
from importlib import metadata


def details() -> dict[str, str]:
    """What bears on a timing. The host's name is left out, as pages get published."""
    facts = {"Processor": processor(), "Cores": str(os.cpu_count())}
    with contextlib.suppress(AttributeError, ValueError, OSError):
        facts["Memory"] = f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.1f} GB"
    facts["System"] = f"{platform.system()} {platform.release()} {platform.machine()}"
    facts["Python"] = f"{platform.python_implementation()} {platform.python_version()}"
    for package in ("searchcore", "llvmlite", "NumPy"):
        with contextlib.suppress(metadata.PackageNotFoundError):
            facts[package] = metadata.version(package)
    facts["Date"] = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%d %H:%M UTC")
    return facts


def processor() -> str:
    with contextlib.suppress(OSError), open("/proc/cpuinfo", encoding="utf-8", errors="replace") as file:
        for line in file:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
