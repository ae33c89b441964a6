"""The command of every job. It hands the job to the run's shared process, or else does it itself.

It imports almost nothing, so that handing over takes a few hundredths of a second.
"""

import json
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

SOCKET_VARIABLE = "EXTSUM_SOCKET"
ACCEPTED, SUCCEEDED = b"accepted\n", b"succeeded\n"


def hand_over(argv: Sequence[str], address: str) -> int | None:
    """Return the job's exit status, or None if the shared process did not take it."""
    answer = b""
    with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
        connection.connect(address)
        connection.sendall(json.dumps([argv, dict(os.environ)]).encode() + b"\n")
        while part := connection.recv(64):
            answer += part
    if not answer:
        return None
    return 0 if answer == ACCEPTED + SUCCEEDED else 1


def main(argv: Sequence[str]) -> None:
    address = os.environ.get(SOCKET_VARIABLE)
    if not address or (status := hand_over(argv, address)) is None:
        from extsum.engine import job

        status = job.main(argv)
    os._exit(status)  # unloading torch takes longer than many a job


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:  # a terminal sends it to every job, and the run says so once
        os._exit(130)
