"""Times the Annotate page in Chromium: from a key to the next check painted, and to the server's receipt.

The answers are generated, and every label is the same scripted key. Needs `chromium` on the PATH.
"""

import argparse
import json
import random
import shutil
import tempfile
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from ragjury import Project
from ragjury.records import Check, Segment, Verdict
from ragjury_gui.home_folder import Home
from ragjury_gui.listen_address import DEFAULT_HOST, listen
from ragjury_gui.server import Server
from ragjury_gui.workspace import Workspace

WORDS_PER_PAGE = 500
CLAIMS_PER_ANSWER = 20
SAMPLE_RATE = 8000
CUE_S = 3
# A message posted from an animation frame arrives after that frame's layout and paint.
PROBE = """
window.painted = [];
addEventListener("keydown", (event) => {
    const shown = () => document.querySelector(".check:not([hidden]) .claim")?.textContent;
    const before = shown();
    const channel = new MessageChannel();
    const frame = () => (shown() ?? before) === before
        ? requestAnimationFrame(frame) : channel.port2.postMessage(null);
    channel.port1.onmessage = () => painted.push(performance.now() - event.timeStamp);
    requestAnimationFrame(frame);
}, true);
"""


class Finder:
    """Points at each claim in the source that it was copied from, which gives the page a likely passage."""

    signature = "finder"

    def judge(self, checks: Sequence[Check]) -> list[Verdict]:
        return [Verdict(check.id, "ok", True, 0.9, (self._locate(check),)) for check in checks]

    def _locate(self, check: Check) -> Segment:
        (source,) = check.evidence
        start = source.text.index(check.claim)
        return Segment(source.digest, check.claim, start, start + len(check.claim))


def write_recording(path: Path, sentences: Sequence[str]) -> dict[str, str]:
    """Write silence with the sentences as its subtitles, and return the source."""
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(b"\x80" * SAMPLE_RATE * CUE_S * len(sentences))
    times = [
        f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}.000"
        for s in range(0, CUE_S * (len(sentences) + 1), CUE_S)
    ]
    cues = [f"{times[n]} --> {times[n + 1]}\n{sentence}" for n, sentence in enumerate(sentences)]
    path.with_suffix(".vtt").write_text("\n\n".join(["WEBVTT", *cues]), encoding="utf-8")
    return {"path": path.name}


def make_project(folder: Path, pages: int, checks: int, spoken: bool) -> Project:
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(5000)]
    rows = []
    for number in range(checks // CLAIMS_PER_ANSWER + 1):
        sentences = [f"{' '.join(rng.choices(words, k=20))}." for _ in range(pages * WORDS_PER_PAGE // 20)]
        text = "".join(f"{each}{' ' if place % 6 else chr(10)}" for place, each in enumerate(sentences, 1))
        claims = rng.sample(sentences, CLAIMS_PER_ANSWER)
        source = write_recording(folder / f"{number}.wav", sentences) if spoken else text
        rows.append({"query_id": number, "answer": " ".join(claims), "claims": claims, "sources": [source]})
    answers = folder / "answers.jsonl"
    answers.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    project = Project(folder / "project")
    project.import_files(answers)
    if not spoken:
        project.score("info_p_collection", judge=Finder())
    project.labels.start_session("info_p_collection", labels=checks, seed=0)
    return project


def measure(page: Page, url: str, keys: int, pause_ms: int) -> dict[str, list[float]]:
    page.goto(f"{url}/annotate")
    page.get_by_label("Your name").fill("benchmark")
    page.get_by_role("button", name="Start labelling").click()
    page.wait_for_selector(".claim")
    page.evaluate(PROBE)
    saves: list[float] = []
    page.on(
        "requestfinished",
        lambda call: (
            saves.append(call.timing["responseEnd"]) if "save_labels" in (call.post_data or "") else None
        ),
    )
    for _ in range(keys):
        page.wait_for_timeout(pause_ms)
        page.keyboard.press("s")
    page.wait_for_function(f"painted.length === {keys}")
    page.get_by_text("✓ Saved").wait_for()
    return {"key to next check": page.evaluate("painted"), "saving, round trip": saves}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, default=100)
    parser.add_argument("--pause", type=int, default=500, help="milliseconds between keys")
    parser.add_argument("--pages", type=int, nargs="+", default=[1, 50], help="lengths of the evidence")
    parser.add_argument("--spoken", action="store_true", help="as the subtitles of recordings, 75 s a page")
    parser.add_argument("--project", type=Path, help="add made-up labels to this project's session instead")
    flags = parser.parse_args()
    print("| Pages of evidence | Time | p50, ms | p95, ms | Samples |\n|---|---|---|---|---|")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for pages in [0] if flags.project else flags.pages:
            with tempfile.TemporaryDirectory() as scratch, listen(DEFAULT_HOST, 0) as listener:
                folder = (
                    flags.project or make_project(Path(scratch), pages, flags.keys + 1, flags.spoken).path
                )
                workspace = Workspace(Home(Path(scratch, "home")), folder)
                with Server(workspace, listener) as server:
                    page = browser.new_page(viewport={"width": 1280, "height": 720})
                    timings = measure(page, server.url, flags.keys, flags.pause)
                    page.close()
                workspace.close()
            for name, times in timings.items():
                median, high = np.percentile(times, [50, 95])
                print(f"| {pages or ''} | {name} | {median:.0f} | {high:.0f} | {len(times)} |", flush=True)


if __name__ == "__main__":
    main()
