"""Getting one download into an empty folder. Each client returns the SHA-256 of what it got."""

import subprocess
import sys
import zipfile
from pathlib import Path

from extsum.errors import InputError
from extsum.io.checksums import sha256_of
from extsum.io.downloads.catalogue import Download, Refused
from extsum.io.downloads.hub import from_hub_dataset, from_hub_file
from extsum.io.progress import Progress

TIMEOUT_SECONDS = 60  # how long a server may send nothing


def from_url(download: Download, folder: Path) -> str:
    import requests

    path = folder / download.file_name
    with requests.get(download.address, stream=True, timeout=TIMEOUT_SECONDS) as response:
        if not response.ok:
            may_pass = response.status_code >= 500 or response.status_code == 429
            kind = InputError if may_pass else Refused
            raise kind(f"the server answered {response.status_code} {response.reason}")
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise Refused("the server sent a web page in place of the file")
        progress = Progress("MB")
        try:
            with path.open("wb") as file:
                for chunk in response.iter_content(2**20):
                    file.write(chunk)
                    progress.advance()
        except requests.RequestException:
            raise InputError("the connection was cut before the end of the file") from None
    digest = sha256_of(path)
    if download.inside:
        with zipfile.ZipFile(path) as archive:
            archive.extract(download.inside, folder)
        path.unlink()
    return digest


def from_pip(download: Download, folder: Path) -> str:
    # Only a wheel is accepted, because pip would run the build script of a source distribution.
    command = ["pip", "download", "--no-deps", "--only-binary=:all:", "--dest", str(folder)]
    result = subprocess.run(
        [sys.executable, "-m", *command, download.address], capture_output=True, text=True
    )
    if result.returncode:  # pip has retried already
        raise Refused(result.stderr.strip().rpartition("\n")[2])
    return sha256_of(next(folder.iterdir()))


def from_conda_forge(download: Download, folder: Path) -> str:
    import asyncio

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
        raise Refused("conda-forge lists no build with the expected checksum")

    return asyncio.run(get())


CLIENTS = {
    "url": from_url,
    "pip": from_pip,
    "conda-forge": from_conda_forge,
    "hub": from_hub_dataset,
    "hub file": from_hub_file,
}
