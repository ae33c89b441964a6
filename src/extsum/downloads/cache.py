"""The download cache: keyed by checksum, filled under a lock, never a rule's input or output."""

import asyncio
import hashlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from extsum.common.errors import InputError
from extsum.common.storage import Output, write_json
from extsum.downloads.catalogue import DOWNLOADS, Download

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    if chosen := os.environ.get("EXTSUM_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "extsum"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch(*, receipt: Output, name: str) -> None:
    """The `fetch` stage."""
    locate(name)
    write_json(receipt, name=name, address=DOWNLOADS[name].address, sha256=DOWNLOADS[name].sha256)


def locate(name: str) -> Path:
    """Return where a download is, after fetching it if the cache lacks it."""
    download = DOWNLOADS[name]
    home = cache_folder() / download.sha256
    if not home.is_dir():
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(home.with_suffix(".lock")):
            if not home.is_dir():
                _fill(name, download, home)
    return home / download.inside if download.inside else next(home.iterdir())


def _fill(name: str, download: Download, home: Path) -> None:
    log.info("downloading %s with %s", download.address, download.via)
    scratch = home.with_suffix(".part")
    shutil.rmtree(scratch, ignore_errors=True)  # left by a killed job
    (content := scratch / "content").mkdir(parents=True)
    try:
        digest = (_from_pip if download.via == "pip" else _from_conda_forge)(download, content)
        if digest != download.sha256:
            raise InputError(f"its SHA-256 is {digest}, and should be {download.sha256}")
        content.rename(home)
    except Exception as error:  # each client has errors of its own
        raise InputError(
            f"could not fetch {name}: {error}\nGet {download.address} with {download.via} by hand, "
            f"and put its path in the config in place of {name!r}."
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _from_pip(download: Download, folder: Path) -> str:
    # Only a wheel: pip would run the build script of a source distribution.
    command = ["pip", "download", "--no-deps", "--only-binary=:all:", "--dest", str(folder)]
    result = subprocess.run(
        [sys.executable, "-m", *command, download.address], capture_output=True, text=True
    )
    if result.returncode:
        raise InputError(result.stderr.strip().rpartition("\n")[2])
    return sha256_of(next(folder.iterdir()))


def _from_conda_forge(download: Download, folder: Path) -> str:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    async def get() -> str:
        gateway = Gateway(cache_dir=folder.with_name("index"))
        found = await gateway.query(
            ["conda-forge"], ["noarch"], [download.address], recursive=False
        )
        for record in (record for records in found for record in records):
            if record.sha256 and record.sha256.hex() == download.sha256:
                digest, _ = await download_and_extract(Client(), record.url, folder, record.sha256)
                return digest.hex()
        raise InputError("conda-forge lists no build with the expected checksum")

    return asyncio.run(get())
