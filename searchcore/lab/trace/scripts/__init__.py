"""What each family of engines' events mean, as nodes, steps and sentences."""

from __future__ import annotations

from searchcore.core.problem import hook
from searchcore.csp import CSP
from searchcore.lab.trace.pictures import Pictures
from searchcore.lab.trace.recording import Recording
from searchcore.lab.trace.scripts.frontier import FrontierScript
from searchcore.lab.trace.scripts.game import GameScript
from searchcore.lab.trace.scripts.local import LocalScript
from searchcore.lab.trace.scripts.model import ModelScript
from searchcore.lab.trace.scripts.script import Script
from searchcore.lab.trace.scripts.stack import RecursionScript, StackScript
from searchcore.runtime import catalog


def write(recording: Recording, pictures: Pictures) -> Script:
    script = _family(recording)(recording, pictures)
    script.write()
    return script


def _family(recording: Recording) -> type[Script]:
    name, problem = recording.engine.name, recording.problem
    if recording.is_local:
        return LocalScript
    if recording.engine.objective == "game":
        return GameScript
    if name == "dp":
        return FrontierScript if hook(problem, "stage") else RecursionScript
    if name in catalog.PATH_ENGINES or name == "anytime_beam":
        return FrontierScript
    if name is not None and isinstance(problem, CSP):
        return ModelScript
    undoes = name is not None or any(event.kind == "backtrack" for event in recording.events)
    return StackScript if undoes else FrontierScript
