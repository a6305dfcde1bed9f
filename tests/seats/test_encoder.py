import os
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest

from macprobe.errors import SeatFailed
from macprobe.seats.downloads import models_folder
from macprobe.seats.encoder import REVISION, TOKENIZER, WEIGHTS, Encoder
from tests.support.processes import eventually, running

TEXTS = ["The service is too expensive.", "It costs far too much.", "Nobody is on call at weekends.", "重试" * 10_000]
PRELUDE = "import sys, threading; from macprobe.seats.encoder import Encoder; encoder = Encoder()\n"
ENCODE = "encoder.encode(['a claim'], lambda *step: print(*step))\n"
WAIT = "threading.Event().wait()"


def unheard(*_):
    pass


def python(code):
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code], text=True, **pipes)


def output_of(process):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    return out


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "macprobe" / "models" / f"minilm-{REVISION[:12]}"


@pytest.fixture
def closed_hub(monkeypatch):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port.getsockname()[1]}")
        yield


@pytest.fixture(scope="module")
def encoder():
    encoder = Encoder()
    encoder.encode([], unheard)
    return encoder


@pytest.fixture(scope="module")
def fetched(encoder):
    return models_folder() / f"minilm-{REVISION[:12]}"


@pytest.mark.real_model
def test_vectors_have_unit_length_and_follow_meaning(encoder):
    vectors = encoder.encode(TEXTS, unheard)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2


@pytest.mark.real_model
def test_a_vector_does_not_depend_on_the_other_texts(encoder):
    together = encoder.encode(TEXTS, unheard)
    assert np.array_equal(together, encoder.encode(TEXTS[::-1], unheard)[::-1])
    assert np.array_equal(together[:1], encoder.encode(TEXTS[:1], unheard))


@pytest.mark.real_model
def test_a_cached_model_needs_no_hub(encoder, closed_hub):
    assert output_of(python(ENCODE + "print('huggingface_hub' in sys.modules)")).endswith("False\n")


@pytest.mark.real_model
@pytest.mark.parametrize("pause", [0, 0.15, 0.3])
def test_a_process_can_end_while_it_warms(encoder, pause):
    output_of(python(f"encoder.warm(); threading.Event().wait({pause})"))


@pytest.mark.real_model
def test_two_processes_download_once_over_what_a_killed_one_left(folder):
    folder.with_suffix(".partial").mkdir(parents=True)
    (folder.with_suffix(".partial") / TOKENIZER).write_text("{")
    outputs = [output_of(process) for process in [python(ENCODE), python(ENCODE)]]
    assert sorted("Downloading" in output for output in outputs) == [False, True]
    assert not folder.with_suffix(".partial").exists()


def test_warming_an_empty_cache_loads_and_fetches_nothing(folder, closed_hub):
    code = "encoder.warm(); print(threading.active_count(), {'numpy', 'huggingface_hub'} & set(sys.modules))"
    assert output_of(python(code)) == "1 set()\n"
    assert not folder.parent.exists()


def test_an_unreachable_hub_is_named(folder, closed_hub):
    _, err = python(ENCODE).communicate(timeout=120)
    assert f"SeatFailed: Could not download Xenova/all-MiniLM-L6-v2 from {os.environ['HF_ENDPOINT']}" in err
    assert not folder.exists()


def test_a_cache_that_cannot_be_written_is_named(folder):
    folder.parent.parent.write_text("a file in the way")
    with pytest.raises(SeatFailed, match="XDG_CACHE_HOME"):
        Encoder().encode(TEXTS, unheard)


def test_a_damaged_model_warms_in_silence_and_then_says_what_to_delete(folder, capfd):
    (folder / WEIGHTS).parent.mkdir(parents=True)
    for file in (TOKENIZER, WEIGHTS):
        (folder / file).write_text("damaged")
    encoder = Encoder()
    encoder.warm()
    for thread in [thread for thread in threading.enumerate() if thread.name == "encoder"]:
        thread.join()
    with pytest.raises(SeatFailed, match=f"Delete {folder}"):
        encoder.encode(TEXTS, unheard)
    assert capfd.readouterr().err == ""


@pytest.mark.real_model
def test_the_model_is_loaded_in_another_process_which_ends_with_a_killed_parent(fetched, folder):
    folder.parent.mkdir(parents=True)
    folder.symlink_to(fetched)
    parent = python(ENCODE + "print('onnxruntime' in sys.modules, flush=True)\n" + WAIT)
    parent.stdout.readline()
    loaded_here, children = parent.stdout.readline(), running(str(folder))
    parent.kill()
    parent.communicate()
    assert loaded_here == "False\n"
    assert children
    eventually(lambda: not running(str(folder)))


@pytest.mark.real_model
def test_a_model_whose_process_was_killed_fails_once_and_starts_again(encoder):
    code = """
encoder._model.process.kill()
encoder._model.process.wait()
try:
    encoder.encode(['another'], print)
except Exception as error:
    print(repr(error))
print(encoder.encode(['another'], print).shape)
"""
    output = output_of(python(ENCODE + code))
    assert "SeatFailed('The process that runs MiniLM stopped." in output
    assert output.endswith("(1, 384)\n")


def test_without_onnxruntime_a_dive_compares_wording_and_fetches_nothing(shop, folder, closed_hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    shop.backends.encoder = Encoder()
    result = shop.run("dive", "briefs/orders.md", "--until", "map")
    assert result.status == 0
    assert "by wording alone. Comparing meaning needs onnxruntime" in (shop.folder / "journal.jsonl").read_text()
    assert not folder.exists()
