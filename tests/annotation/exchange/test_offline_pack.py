import json
import re
from pathlib import Path

import pytest

import ragjury_gui
from ragjury import InputError
from ragjury.annotation.exchange import offline_pack
from tests.annotation.world import annotate


def contents(path):
    (data,) = re.findall(r'type="application/json">(.*?)</script>', path.read_text("utf-8"), re.DOTALL)
    return json.loads(data)


def ids(path):
    return [task["check_id"] for task in contents(path)["tasks"]]


def test_packs_hold_their_checks_until_recalled(scored, tmp_path):
    scored.labels.start_session("info_p", labels=90, overlap=0)
    first, second = tmp_path / "first.html", tmp_path / "second.html"
    assert scored.labels.pack(first, "Bo") == offline_pack.Pack(session=1, annotator="Bo", checks=30, free=60)
    assert scored.labels.pack(second, " bo", count=35).annotator == "Bo"
    assert ids(second)[:30] == ids(first)
    live = [task.check_id for task in annotate(scored)]
    assert len({*ids(second), *live}) == 35 + len(live) == 90
    assert scored.labels.packs() == {"Bo": 35}
    with pytest.raises(InputError, match="no check left for Cy"):
        scored.labels.pack(tmp_path / "third.html", "Cy")
    assert not (tmp_path / "third.html").exists()

    scored.labels.submit("Bo", 1, [{"event_id": "e", "check_id": ids(first)[0], "choice": "supported"}])
    assert scored.labels.packs() == {"Bo": 34}
    scored.labels.recall_packs("Bo")
    assert (scored.labels.packs(), len(annotate(scored))) == ({}, 34)


def test_a_pack_that_is_not_written_holds_nothing(scored, tmp_path):
    scored.labels.start_session("info_p", labels=40)
    scored.labels.pack(tmp_path / "earlier.html", "Bo", count=3)
    for file, options, cause in [
        ("earlier.html/pack.html", {}, "cannot be written"),
        ("pack.jsonl", {}, "End the name in .html"),
        ("pack.html", {"count": 0}, "at least 1 check"),
        ("pack.html", {"session": 7}, "no session 7"),
    ]:
        with pytest.raises(InputError, match=cause):
            scored.labels.pack(tmp_path / file, "Bo", **options)
    scored.labels.update_session(1, open=False)
    with pytest.raises(InputError, match="is closed"):
        scored.labels.pack(tmp_path / "pack.html", "Bo", 1)
    assert scored.labels.packs() == {"Bo": 3}


def test_a_pack_is_blind_and_keeps_any_text_as_data(load, project, judge, tmp_path):
    text = "Gate 1 is red </script><!-- <script> $data ${6*7} \u2028 🗼"
    sources = [{"id": "source-name", "text": text}, {"id": "lost", "path": "private/lost.txt"}]
    load({"answer": "Gate 1 is red.", "claims": [text], "sources": sources}, name="system-name")
    project.score(judge=judge)
    project.labels.start_session("info_p_collection", guidelines=text)
    path = tmp_path / "pack.html"
    project.labels.pack(path, "</script>")
    html, data = path.read_text("utf-8"), contents(path)
    assert (html.count("</script"), html.count("<script"), html.count("<!--")) == (2, 2, 0)
    assert (data["tasks"][0]["claim"], data["guidelines"], data["annotator"]) == (text, text, "</script>")
    assert sorted(data["passages"].values(), key=str) == [
        {"text": "", "readable": False},
        {"text": text, "readable": True},
    ]
    assert re.findall("system-name|source-name|private/|probability", html) == []


@pytest.mark.parametrize(("checks", "count"), [(10, 20), (100, 34), (5000, 200)])
def test_the_default_share(checks, count):
    assert offline_pack.default_count(checks) == count


def test_a_pack_has_the_colours_of_the_gui():
    def colours(path):
        return set(re.findall(r"--[\w-]+: #\w+", path.read_text("utf-8")))

    own = colours(Path(offline_pack.__file__).parents[1] / "widget" / "pack.css")
    assert own and own <= colours(Path(ragjury_gui.__file__).parent / "static" / "kit" / "theme.css")
