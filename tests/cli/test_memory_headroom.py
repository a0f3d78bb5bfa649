import psutil
import pytest

from searchcore.runtime import memory

MB = 1 << 20
MACHINE = f"MemTotal:   {8000 * 1024} kB\nMemFree: 1 kB\nMemAvailable:  {5000 * 1024} kB\n"


@pytest.fixture
def system(write, tmp_path, monkeypatch):
    """Stand a folder in for the root of the file system."""
    monkeypatch.setattr(memory, "_ROOT", str(tmp_path))
    monkeypatch.setattr(memory, "_IS_LINUX", True)
    return lambda files: [write(name, str(text)) for name, text in files.items()]


def test_a_machine_keeps_a_tenth_free(system):
    system({"proc/meminfo": MACHINE, "proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"})
    assert memory.headroom() == 4200 * MB


def test_the_tightest_control_group_counts_and_idle_cache_is_free(system):
    system(
        {
            "proc/meminfo": MACHINE,
            "proc/self/cgroup": "0::/outer/inner\n",
            "sys/fs/cgroup/outer/inner/memory.max": "max\n",
            "sys/fs/cgroup/outer/memory.max": f"{1000 * MB}\n",
            "sys/fs/cgroup/outer/memory.current": f"{700 * MB}\n",
            "sys/fs/cgroup/outer/memory.stat": f"active_file 5\ninactive_file {300 * MB}\n",
        }
    )
    assert memory.headroom() == 500 * MB


def test_a_version_1_container_whose_own_path_is_not_mounted(system):
    system(
        {
            "proc/meminfo": MACHINE,
            "proc/self/cgroup": "5:cpu:/docker/a\n4:memory:/docker/a\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": 1000 * MB,
            "sys/fs/cgroup/memory/memory.usage_in_bytes": 950 * MB,
            "sys/fs/cgroup/memory/memory.stat": "inactive_file 99\ntotal_inactive_file 0\n",
        }
    )
    assert memory.headroom() == -50 * MB


def test_a_system_without_proc_asks_psutil(system):
    assert memory.resident() == pytest.approx(psutil.Process().memory_info().rss, abs=20 * MB)
    assert memory.headroom() < psutil.virtual_memory().total


def test_resident_follows_an_allocation():
    before = memory.resident()
    block = b"x" * (100 * MB)
    assert memory.resident() - before == pytest.approx(len(block), rel=0.1)
