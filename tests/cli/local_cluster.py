"""A Dask cluster of two processes on loopback. It prints its address, and ends when its input closes."""

import sys

LOOPBACK = "127.0.0.1"


def loopback_only(event, arguments):
    if event in ("socket.bind", "socket.connect") and arguments[1][0] != LOOPBACK:
        raise OSError(f"not loopback: {arguments[1]}")


sys.addaudithook(loopback_only)

if __name__ == "__main__":
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
    ) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
