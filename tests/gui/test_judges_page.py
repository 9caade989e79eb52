import json
import shutil

from playwright.sync_api import expect

from ragjury_gui.pages.judges import compare_judges
from tests.annotation.world import annotate, gate_rows, truth
from tests.gui.samples import button, go_to, region
from tests.servers import ChatServer

KEY = "a-key-that-no-page-may-show"
MARKUP = "<img src=x onerror=alert(1)>"


def as_people_do(call):
    if call.verdicts and all(claim.startswith("Gate") for claim in call.items.values()):
        said = {id: call.verdicts[truth(claim) != "supported"] for id, claim in call.items.items()}
        return "\n".join(json.dumps({"id": id, "reason": MARKUP, "verdict": said[id]}) for id in said)
    return None


def test_an_endpoint_is_added_tried_compared_and_used(
    page, serve, project, load, judge, cleanup, cache, monkeypatch
):
    server = cleanup.enter_context(ChatServer(as_people_do))
    monkeypatch.setenv("RAGJURY_API_KEY", KEY)
    monkeypatch.setenv("RAGJURY_BASE_URL", server.url)
    load(*({key: row[key] for key in row if key != "sources"} for row in gate_rows(12)))
    project.score("info_p", judge=judge)
    replies = []
    page.on("response", lambda response: response.request.method == "POST" and replies.append(response))
    page.goto(serve() + "/judges")
    heading, dialog = page.locator("h1"), page.get_by_role("dialog")
    expect(heading).to_have_text("Label some checks to find out which judge is best")

    adding = region(page, "Add a judge")
    page.get_by_label("Server").select_option("ollama")
    expect(page.get_by_label("Address")).to_have_value("http://localhost:11434/v1")
    page.get_by_label("Server").select_option("other")
    page.get_by_label("Address").fill(server.url)
    expect(adding).to_contain_text("RAGJURY_API_KEY is set")
    page.get_by_label("Model", exact=True).fill("scripted")
    page.keyboard.press("Enter")
    row = page.get_by_role("row").filter(has_text="scripted")
    expect(row).to_contain_text(f"Sends text to {server.url}")
    assert server.calls == []

    button(page, "Try it: scripted").click()
    dialog.get_by_label("Claim").fill("The bridge is green.")
    button(dialog, "Ask the judge").click()
    expect(dialog.get_by_role("status")).to_contain_text("Unsupported")
    expect(dialog.get_by_role("status")).to_contain_text("1 request")
    expect(dialog.get_by_role("status")).to_contain_text("The evidence lacks: green")
    assert [call.headers["authorization"] for call in server.calls] == [f"Bearer {KEY}"]
    page.keyboard.press("Escape")

    project.labels.start_session("info_p", labels=40, overlap=0, seed=1)
    annotate(project)
    shutil.rmtree(cache)  # As if the project, with its list of judges, came from someone else.
    button(page, "Compare on the labels").click()
    expect(dialog).to_contain_text("40 checks to judge")
    expect(dialog).to_contain_text("you have not named it on this machine")
    assert len(server.calls) == 1
    button(dialog, "Start comparing").click()
    expect(heading).to_have_text("scripted agrees best with your labels")
    expect(row).to_contain_text("Better")
    expect(page.locator(".notice")).to_contain_text(f"The last run used {len(server.calls) - 1} requests")
    expect(region(page, "Where the judges differ")).to_contain_text(MARKUP)
    assert project.overview().judge == "default"

    button(page, "Use this judge").click()
    dialog.get_by_label("Split claims with").select_option(server.spec)
    expect(dialog).to_contain_text("tokens in")
    expect(dialog).not_to_contain_text("you have not named it")
    button(dialog, "Start scoring").click()
    expect(heading).to_have_text("Keep scripted")
    expect(row).to_contain_text("In use")
    assert (project.overview().judge, project.overview().decomposer) == (server.spec, server.spec)
    assert replies and not any(KEY in reply.text() for reply in replies)

    go_to(page, "Data")
    expect(region(page, "Score")).to_contain_text(f"Sends text to {server.url}")
    expect(region(page, "Score")).to_contain_text("The last run used")
    button(page, "Score again").click()
    expect(dialog).to_contain_text("0 checks to judge")


def test_scoring_from_annotate_shows_an_llms_estimate_first(page, serve, project, load, cleanup):
    server = cleanup.enter_context(ChatServer())
    load(*gate_rows(1))
    project.score("info_p", judge=server.spec)
    sent = len(server.calls)
    page.goto(serve(judge=None) + "/annotate?metric=quality")
    button(page, "Start scoring").click()
    expect(page.get_by_role("dialog")).to_contain_text("tokens in")
    assert len(server.calls) == sent


def test_taking_up_a_comparison_again_does_not_score_with_its_judge(open_workspace):
    workspace = open_workspace()
    task = compare_judges(workspace, ["default"])
    workspace.start(task)
    workspace.run.wait()
    assert "people's labels" in workspace.run.status.error
    workspace.resume()
    assert workspace.run.task is task


def test_a_judge_that_fails_on_most_checks_heads_the_page(page, serve, project, load, judge, cleanup):
    server = cleanup.enter_context(ChatServer(lambda call: None if call.number < 3 else "Maybe."))
    load(*({key: row[key] for key in row if key != "sources"} for row in gate_rows(12)))
    project.score("info_p", judge=judge)
    project.labels.start_session("info_p", labels=40, overlap=0, seed=1)
    annotate(project)
    failed = project.judges.compare(server.spec).judges[-1].failed
    page.goto(serve() + "/judges")
    expect(page.locator("h1")).to_contain_text(f"scripted failed on {failed} of 40 labelled checks")
    expect(page.locator(".headline")).to_contain_text("could not be read: Maybe.")

    adding = region(page, "Add a judge")
    for preset in ("anthropic", "gemini"):
        page.get_by_label("Server").select_option(preset)
        expect(adding).to_contain_text(f"{preset.upper()}_API_KEY is")
    page.get_by_label("Server").select_option("azure")
    page.get_by_label("Address").fill(server.url.replace("/v1", "/?api-version=2024-10-21"))
    expect(adding).to_contain_text("AZURE_OPENAI_ENDPOINT")
    page.get_by_label("Model", exact=True).fill("ours")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row").filter(has_text="ours")).to_contain_text("/openai/deployments/ours?")
