"""`--output`, `--resume` and `--jobs` when things go wrong."""

import contextlib
import io
import os
import signal
import subprocess
import sys

import psutil
import pytest

from searchcore.runtime.workers.pool import Pool
from tests.cli.running import CHUNKED, JUGS, finish, parsed, start, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, limits and terminals")
COUNT = 30


@pytest.fixture
def batch(write):
    """Instance n takes 2n moves."""
    return write("in.txt", "".join(f"1 50 {target}\n" for target in range(1, COUNT + 1)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def assert_each_once(out):
    records = parsed(out.read_text())
    assert [(each["instance"], each["value"]) for each in records] == [
        (n, 2 * n) for n in range(1, COUNT + 1)
    ]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("puzzle", [JUGS, CHUNKED], ids=["single", "chunked"])
def test_resume_after_a_cut_at_any_kind_of_place(run, batch, out, puzzle):
    assert run("solve", puzzle, batch, "--output", out, "--resume").code == 0
    whole = out.read_bytes()
    end = len(b"".join(whole.splitlines(keepends=True)[:10]))
    for cut in (0, 1, 40, end - 2, end - 1, end, end + 1, end + 60, len(whole) - 1, len(whole)):
        for tail in (b"", b"\0\0\0"):
            out.write_bytes(whole[:cut] + tail)
            assert run("solve", puzzle, batch, "--output", out, "--resume")[::2] == (0, "")
            assert_each_once(out)
            assert out.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, cut) + 1])


def test_resume_solves_only_what_is_left_and_remembers_the_exit_code(run, write, out):
    path = write("in.txt", "3 5 x\n3 5 4\n3 5 3\n")
    run("solve", JUGS, path, "--output", out)
    out.write_text("".join(out.read_text().splitlines(keepends=True)[:2]))
    ran = run("solve", JUGS, path, "--output", out, "--resume", "--json", "--time-limit", 60)
    ran.assert_refused("in.txt, line 1")
    assert ran.column("instance") == [3]


def test_nothing_is_overwritten_unasked(run, batch, out):
    out.write_text("precious")
    run("solve", JUGS, batch, "--output", out).assert_refused("--resume", "--overwrite")
    run("solve", JUGS, batch, "--output", out, "--resume").assert_refused("cannot resume")
    run("solve", JUGS, "absent", "--output", out, "--overwrite").assert_refused("absent")
    assert out.read_text() == "precious"
    assert run("solve", JUGS, batch, "--output", out, "--overwrite").code == 0
    assert_each_once(out)


def test_resume_refuses_different_input(run, write, batch, out):
    extra = write("extra.txt", "1 2 1")
    same = ["--extra", extra, "--output", out, "--resume"]
    run("solve", JUGS, batch, *same)
    out.write_bytes(before := out.read_bytes()[:1000])
    run("solve", JUGS, write("other.txt", batch.read_text() + "1 2 2"), *same).assert_refused(
        "different input"
    )
    run("solve", JUGS, batch, "--scale", 2, *same).assert_refused("different input")
    run("solve", JUGS, batch, "--engine", "greedy", *same).assert_refused("different input")
    extra.write_text("1 2 2")
    run("solve", JUGS, batch, *same).assert_refused("different input")
    assert out.read_bytes() == before
    extra.write_text("1 2 1")
    assert run("solve", JUGS, batch.rename("moved.txt"), *same).code == 0


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda lines: lines[:2] + lines[3:], "line 3: cannot resume: expected instance 3"),
        (lambda lines: [*lines[:2], lines[2][:30] + "\n", *lines[3:]], "line 3"),
        (lambda lines: [lines[0].replace('"schema": 1', '"schema": 2')], "schema is 2"),
        (lambda lines: ['{"schema": 1}\n'], "not a line that --output wrote"),
    ],
)
def test_resume_leaves_a_damaged_or_newer_file_alone(run, batch, out, damage, words):
    run("solve", JUGS, batch, "--output", out)
    out.write_text(damaged := "".join(damage(out.read_text().splitlines(keepends=True))))
    run("solve", JUGS, batch, "--output", out, "--resume").assert_refused(words)
    assert out.read_text() == damaged


def test_resume_from_standard_input(run, batch, out, monkeypatch):
    def piped(text):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return run("solve", JUGS, "-", "--output", out, "--resume")

    piped(batch.read_text())
    out.write_bytes(out.read_bytes()[:1000])
    piped("3 5 4").assert_refused("different input")
    assert piped(batch.read_text()).code == 0
    assert_each_once(out)


@posix
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_resume_after_a_signal(run, write, batch, out, jobs, how):
    trouble = write("trouble", "hang")
    command = ["solve", JUGS, batch, "--output", out, "--trouble", trouble]
    process = start(*command, "--jobs", jobs, start_new_session=True)
    try:
        wait_until(trouble.with_suffix(".pid").exists)
        if jobs == 1:
            assert len(parsed(out.read_text())) == 12
        run(*command, "--resume").assert_refused("another run")
    finally:
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))
    assert finish(process)[::2] == ((130, "searchcore: interrupted\n") if how == "SIGINT" else (-9, ""))
    wait_until(lambda: is_gone(int(trouble.with_suffix(".pid").read_text())))
    trouble.unlink()
    assert run(*command, "--resume").code == 0
    assert_each_once(out)


@posix
def test_a_killed_worker_is_replaced(run, write, batch, out):
    trouble = write("trouble", "die once")
    assert run("solve", JUGS, batch, "--output", out, "--jobs", 2, "--trouble", trouble)[::2] == (0, "")
    assert not trouble.exists()
    assert_each_once(out)


@posix
def test_an_instance_that_kills_every_worker_is_reported_alone(run, write, batch):
    ran = run("solve", JUGS, batch, "--json", "--jobs", 2, "--trouble", write("trouble", "die"))
    ran.assert_refused("instance 13", "died")
    assert ran.column("value") == [None if n == 13 else 2 * n for n in range(1, COUNT + 1)]


def test_workers_give_the_same_lines_errors_and_pictures(run, write, tmp_path):
    path = write("in.txt", "3 5 4\n2 4 3\n3 x 4\n1 9 7\n" * 10)
    alone, shared = (run("solve", JUGS, path, "--json", "--jobs", n, "--png", f"{n}.png") for n in (1, 2))
    assert alone.code == shared.code == 2
    assert alone.err.replace("1.png", "2.png") == shared.err
    effort = {"stats": 0, "backend": 0}  # this process may have a kernel loaded, which the workers do not
    assert [each | effort for each in alone.records] == [each | effort for each in shared.records]
    assert (tmp_path / "2.png").read_text() == "picture of 4"


def test_workers_share_a_single_count(run, monkeypatch):
    submit, tasks = Pool.submit, []
    monkeypatch.setattr(Pool, "submit", lambda *arguments: tasks.append(1) or submit(*arguments))
    ran = run("solve", "queens", "--n", 9, "--count", "--json", "--jobs", 2, "--backend", "python")
    assert ran.column("value") == [352]
    assert len(tasks) > 1


@posix
def test_a_full_disk_leaves_whole_lines_to_resume_from(run, batch, out):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    ran = finish(start("solve", JUGS, batch, "--output", out, preexec_fn=small_disk, env=environment))
    ran.assert_refused("cannot write", "--resume")
    assert 0 < len(parsed(out.read_text())) < COUNT
    assert run("solve", JUGS, batch, "--output", out, "--resume").code == 0
    assert_each_once(out)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output(run):
    with open("/dev/full", "w") as full:
        finish(start("solve", JUGS, stdout=full)).assert_refused("No space left")
    run("solve", JUGS, "--output", "/dev/full").assert_refused("No space left")


def test_an_unwritable_path(run, write):
    run("solve", JUGS, "--output", ".").assert_refused("folder")
    run("solve", JUGS, "--output", write("file", "") / "out").assert_refused("no folder")
    run("solve", JUGS, "--output", "x" * 300).assert_refused("cannot write")


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(write, jobs):
    process = start("solve", JUGS, write("in.txt", "3 5 4\n" * 5000), "--json", "--jobs", jobs)
    assert parsed(process.stdout.readline())[0]["value"] == 8
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (141, "")
    process.stderr.close()


@posix
@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_only(batch, out, terminal):
    screen, device = os.openpty() if terminal else os.pipe()
    script = "from searchcore.cli import main, progress; progress.DELAY_SECONDS = 0; main()"
    command = [sys.executable, "-c", script, "solve", JUGS, batch, "--output", out]
    process = subprocess.Popen(
        command, stderr=device, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}
    )
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError):  # Linux reports a closed terminal as an error
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert process.wait(60) == 0
    assert b"1 done" in shown if terminal else shown == b""
    assert_each_once(out)
