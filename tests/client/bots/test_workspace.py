"""A file that runs under plain Python in its folder runs here, beside other students' files."""

import queue
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.bots.scripts import script
from upcard_client import Rules, View
from upcard_client.bots.loading import load_bot
from upcard_client.storage.folders import DATA_VARIABLE, data_folder

LEARNER = """
    import pickle, sys
    class Memory:
        answer = None
    if __name__ == "__main__" and len(sys.argv) > 1:
        memory = Memory()
        memory.answer = sys.argv[1]
        with open("memory.pkl", "wb") as file:
            pickle.dump(memory, file)
    def move(view):
        with open("memory.pkl", "rb") as file:
            memory = pickle.load(file)
        memory.answer += "!"
        with open("memory.pkl", "wb") as file:
            pickle.dump(memory, file)
        return memory.answer
    if __name__ == "__main__":
        print(move(None))
"""


def plain_python(path, *arguments):
    command = [sys.executable, Path(path).name, *arguments]
    return subprocess.check_output(command, cwd=Path(path).parent, text=True).strip()


def said(bot):
    with bot.in_workspace():
        return bot.move(None)


def test_saved_objects_pass_both_ways_between_plain_python_and_here(tmp_path):
    ada, bo = (script(tmp_path / name, "bot", LEARNER) for name in ("ada", "bo"))
    assert (plain_python(ada, "a"), plain_python(bo, "b")) == ("a!", "b!")
    bots = [load_bot(ada), load_bot(bo)]
    assert [said(bot) for bot in bots * 2] == ["a!!", "b!!", "a!!!", "b!!!"]
    assert plain_python(ada) == "a!!!!"


@pytest.mark.parametrize("helper", ["helpers", "queue", "click", "tools/deep"])
def test_each_student_imports_their_own_neighbour_whatever_its_name(tmp_path, helper):
    module = helper.replace("/", ".")
    source = f"def move(view):\n    from {module} import calls\n    return calls.pop()"
    bots = []
    for name in ("ada", "bo"):
        script(tmp_path / name, helper, f"calls = ['{name} 2', '{name} 1']")
        bots.append(load_bot(script(tmp_path / name, "bot", source)))
    assert [said(bot) for bot in bots * 2] == ["ada 1", "bo 1", "ada 2", "bo 2"]


@pytest.mark.parametrize(
    "reading",
    [
        "open('limit.txt').read()",
        "Path(__file__).with_name('limit.txt').read_text()",
        "open(os.path.join(sys.path[0], 'limit.txt')).read()",
        "open(os.path.join(os.path.dirname(os.path.abspath(sys.argv[0])), 'limit.txt')).read()",
    ],
)
def test_a_data_file_is_found_in_each_usual_way(tmp_path, monkeypatch, reading):
    monkeypatch.chdir(tmp_path)
    source = f"""
        import argparse, os, sys
        from pathlib import Path
        argparse.ArgumentParser().parse_args()
        early = {reading}
        def move(view): return early + {reading}
    """
    script(tmp_path / "ada", "bot", source)
    (tmp_path / "ada" / "limit.txt").write_text("17")
    assert said(load_bot("ada/bot.py")) == "1717"


def test_a_helper_may_import_from_the_bot_that_imports_it(tmp_path):
    script(tmp_path, "helpers", "from bot import LIMIT")
    path = script(tmp_path, "bot", "import helpers\nLIMIT = 17\ndef move(v): return helpers.LIMIT")
    assert plain_python(path) == ""
    assert said(load_bot(path)) == 17


def test_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(DATA_VARIABLE, "data")
    script(tmp_path / "ada", "queue", "")
    script(tmp_path / "ada", "helpers", "")
    source = """
        import helpers, os, queue, sys
        from upcard_client.storage.folders import data_folder
        os.chdir("..")
        os.chdir("ada")
        sys.path.append("lib")
        def move(view): return data_folder().absolute()
    """
    before = (Path.cwd(), list(sys.path), list(sys.argv), dict(sys.modules))
    assert said(load_bot(script(tmp_path / "ada", "bot", source))) == tmp_path / "data"
    assert (Path.cwd(), sys.path, sys.argv, sys.modules) == before
    assert sys.modules["queue"] is queue
    assert data_folder() == tmp_path / "data"


def test_a_bot_called_random_is_not_what_it_or_a_classmate_imports(tmp_path):
    source = "import random\ndef move(view): return random.choice(['hit'])"
    paths = [script(tmp_path, name, source) for name in ("random", "ada")]
    assert [said(load_bot(path)) for path in paths] == ["hit", "hit"]


def test_a_file_that_opens_its_data_from_the_commands_folder_still_can(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script(tmp_path / "bots", "ada", "limit = open('limit.txt').read()\ndef move(v): return limit")
    (tmp_path / "limit.txt").write_text("17")
    assert said(load_bot("bots/ada.py")) == "17"


@pytest.mark.parametrize("opening", ["open('limit.txt')", "open('logs/ada.txt', 'w')"])
def test_so_can_one_that_first_does_so_in_play(tmp_path, monkeypatch, opening):
    monkeypatch.chdir(tmp_path)
    script(tmp_path / "bots", "ada", f"def move(view):\n    {opening}.close()\n    return 'hit'")
    bot, view = load_bot("bots/ada.py"), View(Rules(), 0, moves=("hit", "stand"))
    with bot.in_workspace(), pytest.raises(FileNotFoundError):
        bot.decide("move", view)
    (tmp_path / "limit.txt").touch()
    (tmp_path / "logs").mkdir()
    with bot.in_workspace():
        assert bot.decide("move", view) == "hit"
