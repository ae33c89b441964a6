"""The download cache. Each download has a folder, named by its checksum and filled under a lock.

No rule has these folders as an input or an output.
"""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from extsum.errors import InputError
from extsum.io.checksums import Checksums, checksum
from extsum.io.downloads.catalogue import Download, Refused, find_download
from extsum.io.downloads.clients import CLIENTS
from extsum.io.files import write_text
from extsum.io.folders import files_in
from extsum.io.sealed import read_sealed, write_sealed

log = logging.getLogger(__name__)

PAUSES = (2, 10)  # seconds before each new attempt


def cache_folder() -> Path:
    if chosen := os.environ.get("EXTSUM_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "extsum"


def _folder_of(download: Download) -> Path:
    """Name the folder by the published checksum or, if there is none, by a hash of the address."""
    of_address = hashlib.sha256(f"{download.address} {download.inside}".encode()).hexdigest()
    return cache_folder() / (download.sha256 or f"address-{of_address}")


def checksum_of(name: str) -> str:
    """Return the published checksum, or the one recorded at the first download, if any."""
    record = _folder_of(find_download(name)).with_suffix(".sha256")
    return find_download(name).sha256 or (
        record.read_text(errors="replace") if record.exists() else ""
    )


def locate(name: str) -> Path:
    """Return where a download is, after fetching it if the cache lacks it or holds it damaged."""
    download = find_download(name)
    folder = _folder_of(download)
    if not _is_whole(name, folder):
        with _locked(name, folder):
            if not _is_whole(name, folder):
                _fill(name, download, folder)
    return folder / download.inside if download.inside else next(files_in(folder))


@contextmanager
def _locked(name: str, folder: Path) -> Iterator[None]:
    """In a cache that a group shares, any of its users must be able to take the lock."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder.with_suffix(".lock"), mode=0o666).acquire()
    except OSError as error:
        raise InputError(
            f"the download cache {folder.parent} lacks {name}, and cannot be written to "
            f"({error.strerror}). Set `cache` or EXTSUM_CACHE to a folder of your own."
        ) from None
    with held:
        yield


def _is_whole(name: str, folder: Path) -> bool:
    """What was unpacked has a checksum of its own, which is recorded at the download."""
    checksums = Checksums(folder.with_suffix(".checksums.json"))
    try:
        found = checksums.of(*files_in(folder))
    except (FileNotFoundError, NotADirectoryError):
        return False
    checksums.save()
    return found in (checksum_of(name), read_sealed(folder.with_suffix(".unpacked.json")))


def _fill(name: str, download: Download, folder: Path) -> None:
    # Every job imports this module, also on machines that have only what training needs.
    import tenacity

    def warn(state: tenacity.RetryCallState) -> None:
        assert state.outcome
        log.warning("%s; trying again in %g s", state.outcome.exception(), state.upcoming_sleep)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_worth_retrying),
        stop=tenacity.stop_after_attempt(1 + len(PAUSES)),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, PAUSES)),
        before_sleep=warn,
        reraise=True,
    )
    log.info("downloading %s", _described(download))
    try:
        retrying(_attempt, download, checksum_of(name), folder)
    except Exception as error:  # each client raises different errors
        title, what = name, download.inside or "the file"
        if download.via == "hub":
            title, what = download.address, "its tables"
        raise InputError(
            f"could not fetch {title}: {error}\nGet {_described(download)} by hand, and "
            f"give the path of {what} as {download.setting}."
        ) from error


def _is_worth_retrying(error: BaseException) -> bool:
    """tenacity catches Ctrl-C as well, which must end the job at once."""
    return isinstance(error, Exception) and not isinstance(error, Refused)


def _described(download: Download) -> str:
    if download.via.startswith("hub"):
        return f"{download.address} from the Hugging Face hub"
    return download.address + ("" if download.via == "url" else f" with {download.via}")


def _attempt(download: Download, expected: str, folder: Path) -> None:
    scratch = folder.with_suffix(".part")
    shutil.rmtree(scratch, ignore_errors=True)  # left by a killed job
    (content := scratch / "content").mkdir(parents=True)
    try:
        digest = CLIENTS[download.via](download, content)
        if expected and digest != expected:
            record = "" if download.sha256 else f", as {folder.with_suffix('.sha256')} records"
            raise Refused(f"its SHA-256 is {digest}, and should be {expected}{record}")
        if not expected:
            write_text(folder.with_suffix(".sha256"), digest)
        if download.inside:
            write_sealed(folder.with_suffix(".unpacked.json"), checksum([content]))
        shutil.rmtree(folder, ignore_errors=True)
        content.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
