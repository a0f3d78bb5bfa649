import pytest

from searchcore.cli import main
from tests.cli.running import Ran


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site")  # also undoes what `file.py:name` adds to the path
    return lambda *argv: Ran(main([str(word) for word in argv]), *capsys.readouterr())
