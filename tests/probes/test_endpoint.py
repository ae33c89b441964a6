import json
import logging
import subprocess
import sys
import threading
import time

import pytest

import extsum
from extsum.api.probe_documents import make_documents
from extsum.families.live.endpoint import Endpoint
from extsum.probes import systems
from extsum.probes.edits import make_edits
from tests.probes.made_up import documents, following
from tests.probes.server import chat_server
from tests.studies import write_rows

DOCUMENTS = documents(12)
EDITS = make_edits(make_documents(range(12), DOCUMENTS, None), [], 0, 0)
TEXTS = [" ".join(text) for text in DOCUMENTS]
GREEDY = {"temperature": 0}


def ask(server, store=None, **options):
    options = {"model": "m", "decoding": GREEDY, "retries": 2, **options}
    return systems.ask(Endpoint(url=server.url, store=store, **options), EDITS)[None]


def test_it_is_probed_with_the_users_settings_and_its_tokens_are_counted(caplog):
    with chat_server(lambda *_: time.sleep(0.01)) as server, caplog.at_level(logging.INFO):
        result = extsum.probe(
            f"{server.url}#m", DOCUMENTS, decoding=GREEDY, prompt="Be brief.\n{text}"
        )
    assert following(result)[0] == 100
    message = {"role": "user", "content": f"Be brief.\n{TEXTS[0]}"}
    bodies = [request[1] for request in server.requests]
    assert {"model": "m", "messages": [message], **GREEDY} in bodies
    assert 1 < server.most_open <= 4
    assert "made 36 call(s), which read 360 tokens and wrote 72" in caplog.text


@pytest.mark.parametrize("status", [429, 500])
def test_rate_limits_and_faults_are_tried_again(status):
    with chat_server(lambda text, number: {"status": status} if number < 3 else {}) as server:
        assert all(reply.answer for reply in ask(server))
    assert len(server.requests) == 14


@pytest.mark.parametrize(
    ("behaviour", "trouble", "requests"),
    [
        (lambda: {"status": 500}, "failed with InternalServerError 500", 3),
        (lambda: {"status": 400}, "failed with BadRequestError 400", 1),
        (lambda: {"status": 307}, "failed with APIStatusError 307", 1),
        (lambda: time.sleep(2), "failed with APITimeoutError", 1),
        (lambda: {"content": None}, "empty", 1),
        (lambda: {"finish": "content_filter"}, "refused", 1),
    ],
)
def test_a_failure_is_named_and_never_stored_and_the_rest_go_on(
    tmp_path, behaviour, trouble, requests
):
    with chat_server(lambda text, number: behaviour() if text == TEXTS[0] else {}) as server:
        options = {"timeout": 1, "retries": 0} if "Timeout" in trouble else {}
        first, *rest = ask(server, tmp_path, **options)
        assert (first.answer, first.trouble) == (None, trouble)
        assert all(reply.answer for reply in rest)
        assert len(server.requests) == 11 + requests
        server.behave, server.requests = lambda *_: None, []
        assert all(reply.answer for reply in ask(server, tmp_path))
    assert [text for text, *_ in server.requests] == TEXTS[:1]


def test_a_cut_off_answer_is_used_and_a_written_refusal_is_not():
    special = {TEXTS[0]: {"finish": "length"}, TEXTS[1]: {"content": "I cannot summarize this."}}
    with chat_server(lambda text, number: special.get(text)) as server:
        result = extsum.probe(f"{server.url}#m", DOCUMENTS, decoding=GREEDY)
    assert "for 1 document(s): cut off (id 0)" in str(result)
    assert "for 1 document(s): refused (id 1)" in str(result)
    assert result.table.filter(metric="follows_slot")["documents"].item() == 11


def test_only_what_shapes_an_answer_asks_again(tmp_path):
    with chat_server() as server:
        for options in ({}, {"concurrency": 1, "timeout": 9}, {"version": "2"}, {"model": "n"}):
            ask(server, tmp_path, **options)
        assert len(server.requests) == 36
        for options in ({"prompt": "Short:\n{text}"}, {"decoding": {"temperature": 1}}, {}):
            ask(server, tmp_path, **options)
        assert len(server.requests) == 60


def test_the_cap_stops_before_the_first_call_and_counts_stored_answers(tmp_path):
    with chat_server() as server:
        with pytest.raises(extsum.InputError, match="needs 12 calls beyond the 0 so far"):
            ask(server, tmp_path, max_calls=11)
        ask(server, tmp_path, max_calls=12)
        with pytest.raises(extsum.InputError, match="needs 12 calls beyond the 12 so far"):
            ask(server, tmp_path, max_calls=12, prompt="Other: {text}")
    assert len(server.requests) == 12


def test_only_the_named_key_is_sent_and_it_reaches_no_file_or_message(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("OPENAI_API_KEY", "other-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: other-secret")
    monkeypatch.setenv("MY_KEY", "my-secret")
    with chat_server(lambda *_: {"content": "It is my-secret."}) as server:
        ask(server)
        ask(server, tmp_path, key_variable="MY_KEY")
        server.behave = lambda *_: {"status": 401}
        with pytest.raises(extsum.InputError, match="refuses the key") as stop:
            ask(server, key_variable="MY_KEY")
    assert "other-secret" not in str(server.requests)
    assert server.requests[12][2]["Authorization"] == "Bearer my-secret"
    files = [path.read_text() for path in tmp_path.iterdir()]
    assert "my-secret" not in str([files, caplog.text, stop.value])
    with pytest.raises(extsum.InputError, match="NO_SUCH_KEY, which should hold the key"):
        ask(server, key_variable="NO_SUCH_KEY")


def test_an_address_with_a_secret_is_refused_and_not_shown():
    with pytest.raises(extsum.InputError, match="with no key in it") as stop:
        extsum.probe("http://me:secret@127.0.0.1:1/v1#m", DOCUMENTS)
    assert "secret" not in str(stop.value)


def test_after_a_kill_halfway_no_stored_answer_is_asked_for_again(tmp_path):
    write_rows(tmp_path / "in.jsonl", ({"text": text} for text in DOCUMENTS))
    blocked, killed = threading.Semaphore(0), threading.Event()

    def hang_after_twenty(text, number):
        if number > 20:
            blocked.release()
            killed.wait()

    with chat_server(hang_after_twenty) as server:
        command = [sys.executable, "-m", "extsum", "probe", "in.jsonl", "--out", "out"]
        command += ["--system", f"{server.url}#m", "--probes", "shuffle"]
        command += ["--decoding", json.dumps(GREEDY)]
        with subprocess.Popen(command, cwd=tmp_path) as process:
            waited = all(blocked.acquire(timeout=60) for _ in range(4))
            process.kill()
        killed.set()
        assert waited
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    texts = [text for text, *_ in server.requests]
    assert len(texts) == 36 + 4
    assert set(texts[:20]).isdisjoint(texts[20:])
