"""Which media the server hands out, and to whom."""

import threading
from types import SimpleNamespace

import httpx
import pytest

from ragjury.media import segment_index
from ragjury.records import Index, Progress, Segment, Verdict
from ragjury_gui import media_routes, workspace
from ragjury_gui.access import SignIns
from ragjury_gui.listen_address import listen
from tests.annotation.test_blind_media import SECRET, tagged_clip
from tests.clips import write_clip, write_subtitles

pytestmark = pytest.mark.usefixtures("subtitles_only")


@pytest.fixture
def site(open_workspace, project, load, judge, tmp_path, cleanup, monkeypatch):
    from ragjury_gui.server import Server

    monkeypatch.setattr(segment_index, "look", lambda *_: Index((Segment("", "", 0, 2, "frame"),)))
    # A frame among the evidence would load the real vision model.
    judge.judge_any_evidence = lambda checks: [Verdict(check.id, "ok", True, 0.9) for check in checks]
    files = {}
    for system, colour in (("first", "red"), ("second", "blue")):
        files[system] = write_clip(tmp_path / f"secret-{system}.mp4", 2, [colour])
        write_subtitles(files[system].with_suffix(".vtt"), (0, 2, "The ferry is late."))
        sources = [{"id": "clip", "path": files[system].name}, {"id": "note", "text": "A note."}]
        load({"query_id": "q", "answer": "The ferry is late.", "sources": sources}, name=system)
    project.score(judge=judge)
    sources = {system: project.inspect(system, "q").answer.sources for system in files}
    opened = open_workspace()
    logins = SignIns(opened)
    server = cleanup.enter_context(Server(opened, cleanup.enter_context(listen("127.0.0.1", 0)), logins))

    def client(name=None, password=None):
        made = cleanup.enter_context(httpx.Client(base_url=server.url, timeout=60, trust_env=False))
        if name:
            made.post("/login", data={"name": name, "password": password})
        return made

    return SimpleNamespace(
        client=client,
        owner=client("owner", logins.owner_password),
        workspace=opened,
        files=files,
        paths={system: f"/media/{clip.digest}" for system, (clip, _) in sources.items()},
        text=f"/media/{sources['first'][1].digest}",
    )


def test_only_the_open_projects_media_are_served_and_only_by_digest(site, tmp_path, monkeypatch):
    path = site.paths["first"]
    part = site.owner.get(path, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, site.files["first"].read_bytes()[10:20])
    assert (part.headers["content-type"], part.headers["x-content-type-options"]) == ("video/mp4", "nosniff")
    assert "secret" not in str(part.headers)
    frame = site.owner.get(f"{path}/frame?at=1.5")
    assert (frame.headers["content-type"], frame.content[:2]) == ("image/jpeg", b"\xff\xd8")
    for other in (site.text, f"/media/{'0' * 32}", "/media/secret-first.mp4", f"{path}/frame?page=3"):
        assert site.owner.get(other).status_code == 404

    finish, real = threading.Event(), media_routes.playable
    with monkeypatch.context() as slow:
        slow.setattr(media_routes, "PATIENCE_S", 0)
        slow.setattr(media_routes, "playable", lambda source: finish.wait() and real(source))
        assert site.owner.get(path).status_code == 503
    finish.set()
    assert site.owner.get(path).status_code == 200

    site.files["first"].write_bytes(b"something else")
    changed = site.owner.get(path)
    assert changed.status_code == 410 and "has changed since it was imported" in changed.text
    site.workspace.open(tmp_path / "another")
    assert site.owner.get(site.paths["second"]).status_code == 404


def test_an_annotator_gets_only_the_media_of_their_own_queue(site, project):
    def statuses(client):
        return [client.get(path + end).status_code for path in site.paths.values() for end in ("", "/frame")]

    ann, bo = (site.client(*project.labels.logins.add(name)) for name in ("ann", "bo"))
    project.labels.take("ann", project.labels.start_session("info_p_collection", ["first"], overlap=0).id)
    assert statuses(ann) == [200, 200, 404, 404]
    assert statuses(bo) == [404] * 4
    assert statuses(site.client()) == [401] * 4
    site.files["first"].unlink()
    assert (
        ann.get(site.paths["first"]).text == "Its file has moved or cannot be read. Tell the project's owner."
    )


def test_the_demos_media_follow_its_text_and_can_be_cancelled(open_workspace, monkeypatch):
    reached, go_on = threading.Event(), threading.Event()

    def transcribe(_media, watch, _model):
        watch(Progress("Transcribing speech", 1, 4))
        reached.set()
        go_on.wait()
        watch(Progress("Transcribing speech", 2, 4))
        return Index((Segment("", "The night train runs every Friday.", 0, 2, "speech", "recognised"),))

    monkeypatch.setattr(segment_index, "transcribe", transcribe)
    monkeypatch.setattr(workspace, "DEMO_MEDIA", "media.jsonl")
    demo = open_workspace(None)
    assert reached.wait(60)
    assert demo.is_scored() and demo.run.status.indexing
    demo.cancel()
    go_on.set()
    demo.run.wait()
    assert demo.run.status.state == "cancelled" and not demo.inventory().media

    demo.start(demo.scoring())
    demo.run.wait()
    assert demo.run.status.state == "done" and demo.is_scored()
    assert demo.inventory().media["video"] and list(demo.project.path.glob("media/*/*.mp4"))


def test_a_recordings_tags_reach_nobody_who_labels(site, project, load, tmp_path):
    file = tagged_clip(tmp_path / "tagged.mp4")
    load({"query_id": "q", "answer": "It is late.", "sources": [{"path": file.name}]}, name="third")
    project.labels.start_session("grounding", "third")
    ann = site.client(*project.labels.logins.add("ann"))
    path = f"/media/{project.labels.take('ann').tasks[0].evidence[0]}"
    for reply in (ann.get(path), site.owner.get(f"{path}?labelling=true")):
        assert reply.status_code == 200 and SECRET.encode() not in reply.content


@pytest.mark.parametrize("ending", ["signing out", "a new password", "revoking"])
def test_media_end_with_the_login(site, project, ending):
    project.labels.start_session("info_p_collection")
    ann = site.client(*project.labels.logins.add("ann"))
    project.labels.take("ann")
    stolen = site.client()
    stolen.cookies.update(ann.cookies)
    paths = [site.paths["first"], f"{site.paths['first']}/frame"]
    assert [stolen.get(path).status_code for path in paths] == [200, 200]
    if ending == "signing out":
        ann.post("/logout")
    else:
        (project.labels.logins.remove if ending == "revoking" else project.labels.logins.add)("ann")
    assert [stolen.get(path).status_code for path in paths] == [401, 401]
