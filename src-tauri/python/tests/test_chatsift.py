import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from datetime import date, datetime

import pytest

import chatsift


def chat(number, reply="Skylark.\n\n```sh\nls\n```"):
    messages = [{"role": "user", "content": f"Name kite {number}."}, {"role": "assistant", "content": reply}]
    return {
        "id": f"kite-{number:04}",
        "title": f"Kite {number}",
        "created_at": f"2026-0{number % 9 + 1}-05T00:00:00Z",
        "messages": messages,
    }


def export(folder, *chats):
    path = folder / "kites.jsonl"
    path.write_text("".join(json.dumps(it) + "\n" for it in chats))
    return path


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("CHATSIFT_LIBRARY", str(tmp_path / "usual.sqlite"))


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "chatsift", *map(str, arguments)], capture_output=True, check=False)


def test_it_gives_what_the_command_gives(tmp_path):
    path, time = export(tmp_path, chat(1), chat(2, "é\u2028" * 200_000), chat(3)), "2026-12-25T09:05:00Z"
    printed = command("convert", path, "-f", "jsonl", "--details", "--exported-at", time).stdout
    assert list(chatsift.read(path, details=True, exported_at=time)) == [json.loads(it) for it in printed.splitlines()]
    assert [tree["id"] for tree in chatsift.trees(path)] == ["kite-0001", "kite-0002", "kite-0003"]
    assert command("convert", tmp_path / "none.json").returncode == 1


def test_choices_are_keywords_and_their_values_stay_values(tmp_path):
    path = export(tmp_path, chat(1), chat(5), chat(6, "--help"))
    (found,) = chatsift.read(
        path, since=date(2026, 6, 1), until=datetime(2026, 6, 30, 12), drop=["code"], last=1, site=None
    )
    assert [message["content"] for message in found["messages"]] == ["Skylark."]
    assert [it["title"] for it in chatsift.read(path, match="--help")] == ["Kite 6"]
    assert list(chatsift.read(path, match="heron")) == []


def test_bytes_are_an_input_and_notices_are_data():
    chats = chatsift.read(b'[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]')
    assert [it["message_count"] for it in chats] == [1]
    assert [(it["kind"], it["count"]) for it in chats.notices] == [("systemMessages", 1)]


def test_wrong_arguments_are_named(tmp_path):
    path = export(tmp_path, chat(1))
    with pytest.raises(TypeError, match="'sinse'"):
        chatsift.read(path, sinse="2026-01-01")
    with pytest.raises(ValueError, match="year-month-day"):
        chatsift.read(path, since="May").__next__()
    with pytest.raises(ValueError, match="id is empty"):
        chatsift.read(path, id=[])


def test_damage_is_raised_after_all_that_is_readable(tmp_path):
    titles = []
    with pytest.raises(chatsift.Error, match="gone.json") as raised:
        for it in chatsift.read(tmp_path / "gone.json", export(tmp_path, chat(1))):
            titles.append(it["title"])
    assert titles == ["Kite 1"]
    assert [it["kind"] for it in pickle.loads(pickle.dumps(raised.value)).errors] == ["unreadable"]


def test_a_library_adds_searches_and_reads(tmp_path):
    library, path = chatsift.Library(tmp_path / "own.sqlite"), export(tmp_path, chat(1), chat(2, "A heron."))
    assert library.add(path)["new"] == 2
    assert library.add()["unchanged"] == 2
    (hit,) = library.search("herons")
    assert library.get(hit["id"])["title"] == "Kite 2"
    library.tag("birds", hit["id"])
    assert [it["id"] for it in library.list(tag="birds")] == [hit["id"]]
    library.remove(hit["id"])
    assert (library.search("heron"), library.stats()[0]["conversations"]) == ([], 1)
    with pytest.raises(KeyError):
        library.get(hit["id"])
    assert not (tmp_path / "usual.sqlite").exists()


def test_it_saves_in_any_format(tmp_path):
    report = chatsift.convert(export(tmp_path, chat(1), chat(2)), f"{tmp_path}/notes/", format="md")
    assert (report["conversations"], len(list(tmp_path.glob("notes/*.md")))) == (2, 2)


def test_closing_ends_the_reading(tmp_path):
    with chatsift.read(export(tmp_path, *(chat(number, "word " * 2000) for number in range(400)))) as chats:
        assert next(chats)["title"] == "Kite 0"
    assert list(chats) == []


@pytest.mark.skipif(os.name != "posix", reason="it needs a named pipe")
def test_other_threads_run_and_ctrl_c_works_while_it_waits(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.txt")

    def interrupt():
        with open(pipe, "w"):
            os.kill(os.getpid(), signal.SIGINT)
            threading.Event().wait(0.3)

    (thread := threading.Thread(target=interrupt)).start()
    with pytest.raises(KeyboardInterrupt):
        list(chatsift.read(pipe))
    thread.join()
