import hashlib
import io
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import Mock

import pytest

from extsum.errors import InputError
from extsum.io.downloads import cache, clients
from extsum.io.downloads.catalogue import DOWNLOADS, Download

BODY = b"corpus " * 1000
DIGEST = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answers.pop(0)
        body = answer if isinstance(answer, bytes) else BODY
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Type", "text/html" if answer == "page" else "application/gzip")
        self.end_headers()
        self.wfile.write(body[:100] if answer == "cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Give the download `toy` these answers in turn, and return those that are left."""
    monkeypatch.setenv("EXTSUM_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(cache, "PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def serve(*answers, sha256=DIGEST, inside=""):
            address = f"http://127.0.0.1:{server.server_port}/toy.tgz"
            monkeypatch.setitem(DOWNLOADS, "toy", Download("url", address, sha256, inside))
            server.answers = list(answers)
            return server.answers

        yield serve
        server.shutdown()


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (["cut"] * 3, "the connection was cut"),
        ([b"something else"], f"its SHA-256 is .* and should be {DIGEST}"),
        ([404], "the server answered 404 Not Found"),
        (["page"], "the server sent a web page"),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(serve, tmp_path, answers, message):
    left = serve(*answers)
    advice = "Get http://127.0.0.1:.*/toy.tgz by hand, and give .* as the corpus's `path`"
    with pytest.raises(InputError, match=f"could not fetch toy: {message}.*\n{advice}"):
        cache.locate("toy")
    assert not left
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}


def test_passing_trouble_is_retried(serve):
    serve("cut", 503, BODY)
    assert (cache.locate("toy").name, cache.locate("toy").read_bytes()) == ("toy.tgz", BODY)


def test_each_pause_is_announced_and_none_follows_the_last_attempt(serve, monkeypatch, caplog):
    monkeypatch.setattr(cache, "PAUSES", (2, 10))
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    serve(503, 429, 503)
    with pytest.raises(InputError, match="could not fetch toy: the server answered 503"):
        cache.locate("toy")
    assert pauses == [2, 10]
    assert [record.message for record in caplog.records if record.levelname == "WARNING"] == [
        "the server answered 503 Service Unavailable; trying again in 2 s",
        "the server answered 429 Too Many Requests; trying again in 10 s",
    ]


def test_an_interrupt_is_not_retried(serve, monkeypatch):
    serve()
    monkeypatch.setitem(clients.CLIENTS, "url", client := Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        cache.locate("toy")
    assert client.call_count == 1


def test_an_unpublished_checksum_is_recorded_and_then_enforced(serve):
    serve(BODY, b"changed", sha256="")
    shutil.rmtree(cache.locate("toy").parent)
    assert cache.checksum_of("toy") == DIGEST
    with pytest.raises(InputError, match=f"should be {DIGEST}"):
        cache.locate("toy")


def test_only_the_wanted_file_of_an_archive_is_kept(serve):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("50d.txt", "small")
        archive.writestr("200d.txt", "large")
    serve(content.getvalue(), sha256="", inside="200d.txt")
    assert [path.read_text() for path in cache.locate("toy").parent.iterdir()] == ["large"]


def test_an_unpacked_file_that_was_zeroed_is_fetched_again(serve):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("200d.txt", "large")
    serve(content.getvalue(), content.getvalue(), sha256="", inside="200d.txt")
    cache.locate("toy").write_bytes(bytes(5))
    assert cache.locate("toy").read_text() == "large"


def test_a_purged_download_is_fetched_again(serve):
    serve(BODY, BODY)
    cache.locate("toy").unlink()
    assert cache.locate("toy").read_bytes() == BODY


def test_a_cache_that_cannot_be_written_names_the_setting(serve, tmp_path, monkeypatch):
    serve(BODY)
    (tmp_path / "file").touch()
    monkeypatch.setenv("EXTSUM_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match=r"lacks toy, and cannot be written to .* Set `cache`"):
        cache.locate("toy")
