"""The `fetch` stage."""

from extsum.common.folders import files_in
from extsum.common.storage import Output, write_json
from extsum.downloads.cache import checksum_of, locate
from extsum.downloads.catalogue import DOWNLOADS


def fetch(*, receipt: Output, name: str) -> None:
    size = sum(file.stat().st_size for file in files_in(locate(name)))
    write_json(
        receipt, bytes=size, name=name, address=DOWNLOADS[name].address, sha256=checksum_of(name)
    )
