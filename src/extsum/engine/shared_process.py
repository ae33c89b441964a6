"""One process that loads the libraries for all local jobs of a run.

Each job runs in a fork of it. No job ever runs in the process itself, so none can leave a trace for
another, and a job that crashes takes no other with it.
"""

import gc
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from extsum.engine import code, job
from extsum.engine.handover import ACCEPTED, SOCKET_VARIABLE, SUCCEEDED
from extsum.engine.job_file import Job, JobFile
from extsum.engine.making import Maker

LATE_IMPORTS = ("nltk", "spacy")  # jobs import these only when they come to need them


@contextmanager
def shared_process() -> Iterator[None]:
    """Start it, and tell the jobs where it is. Where it cannot run, each job loads for itself."""
    with ExitStack() as stack:
        if sys.platform == "linux":  # macOS's own libraries do not survive a fork
            with suppress(OSError):  # such as a temporary folder too deep for a socket's address
                _start(stack)
        yield


def _start(stack: ExitStack) -> None:
    folder = tempfile.mkdtemp(prefix="extsum-")  # only this user may enter it
    stack.callback(shutil.rmtree, folder, ignore_errors=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/jobs")
        listener.listen(socket.SOMAXCONN)
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno())]
        stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
        )
    os.environ[SOCKET_VARIABLE] = address
    stack.callback(os.environ.pop, SOCKET_VARIABLE)


def serve(listener: socket.socket) -> None:
    """Take jobs until the run closes the standard input, which a killed run does too."""
    job.use_one_thread()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C then ends it without a traceback
    gc.disable()  # a collection would copy every page that the forks share
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            try:
                with connection.makefile("rb") as request:
                    argv, environment = json.loads(request.readline())
                arguments = job.parse(argv)
                job_file = JobFile(arguments.results)
                planned = job_file.job(arguments.name)
                if planned.runs_alone:
                    continue
                is_sound = _load_for(planned, job_file)
            except Exception:  # the job meets the same fault by itself, and reports it
                continue
            if not is_sound:
                return
            if not os.fork():
                listener.close()
                _work(connection, argv, environment)
        _collect_forks(os.WNOHANG)


def _collect_forks(options: int = 0) -> None:
    """Only then does their processor time count as the run's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _load_for(planned: Job, job_file: JobFile) -> bool:
    """Load what a job will need, and tell whether all that is loaded is still the run's code.

    Imports that a job would skip are made too, as another job may need the whole library.
    """
    late = [name for name in LATE_IMPORTS if name in planned.installed["versions"]]
    missing = [name for name in (*planned.modules, *late) if name not in sys.modules]
    if not missing or Maker(planned, job_file).is_cached():
        return True
    for name in ("extsum.engine.cache.contents", *missing):
        import_module(name)
    if numba := sys.modules.get("numba"):
        numba.njit(lambda: 0)()  # its first kernel also sets up the compiler
    gc.freeze()
    return code.package_signature() == job_file.header.package


def _work(connection: socket.socket, argv: Sequence[str], variables: Mapping[str, str]) -> NoReturn:
    def end_with_the_command() -> None:
        with suppress(OSError):
            connection.recv(1)
        os.kill(os.getpid(), signal.SIGKILL)

    try:
        connection.sendall(ACCEPTED)
        # The command waits until the connection closes, and a plugin's workers may outlive the job.
        os.register_at_fork(after_in_child=connection.close)
        threading.Thread(target=end_with_the_command, daemon=True).start()
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        os.environ.clear()
        os.environ.update(variables)
        tempfile.tempdir = None  # the job may have its own
        if job.main(argv) == 0:
            connection.sendall(SUCCEEDED)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


if __name__ == "__main__":
    with socket.socket(fileno=int(sys.argv[1])) as inherited:
        folder = Path(inherited.getsockname()).parent
        serve(inherited)
    shutil.rmtree(folder, ignore_errors=True)
    _collect_forks()
    os._exit(0)
