"""What the user said counts for faithfulness and `verify`, and for nothing else."""

import json

from ragjury import verify
from ragjury.judges.llm.prompts import Exhibit, PromptSubject, write_prompt
from ragjury.judges.user_turns import USER, is_user_source
from ragjury.records import Check, Source
from ragjury.records.kinds import KINDS
from ragjury.scoring.judge_job import side_by_side

ROW = {
    "query_id": "q",
    "query": "My parcel is damaged. What now?",
    "answer": "The parcel is damaged. The depot pays refunds. The shop sells tea.",
    "reference": "The depot pays refunds.",
    "sources": ["The depot pays. The shop sells tea.", "Refunds take a week."],
}


def test_faithfulness_alone_reads_the_sources_together_and_with_the_users_words(score, project):
    rows = score(ROW)
    assert (rows["faithfulness"].value, rows["info_p_collection"].value) == (1, 1 / 3)
    found = project.inspect("sys", "q")
    names = [sorted(source.id for source in c.findings["faithfulness"].evidence) for c in found.claims]
    assert names == [["1", "2", USER], ["1", "2"], ["1", "2"]]
    assert len(found.answer.sources) == len(found.others["context_relevancy"]) == 2
    for claim in (*found.claims, *found.reference_claims):
        for name, finding in claim.findings.items():
            assert name == "faithfulness" or not any(map(is_user_source, finding.evidence))


def test_the_whole_answer_is_judged_by_the_checks_of_faithfulness(load, project, judge):
    judge.by_claims = True
    load(ROW | {"history": [{"role": "user", "content": "I like\ntea."}]})
    project.score("faithfulness", judge=judge)
    judge.asked.clear()
    assert project.score("answer_faithfulness", judge=judge).systems[0].value == 1
    assert judge.asked == []
    ((_, finding),) = project.inspect("sys", "q").others["answer_faithfulness"]
    assert {segment.source for segment in finding.segments} <= {s.digest for s in finding.evidence}


def test_people_are_told_which_source_is_the_users_and_their_labels_travel(score, project, tmp_path):
    score(ROW)
    session = project.labels.start_session("faithfulness", labels=3, overlap=0)
    batch = project.labels.take("ann", session.id)
    (own,) = [passage for passage in batch.passages.values() if passage.user]
    assert "a question or a request states nothing" in own.text
    events = [{"event_id": t.check_id, "check_id": t.check_id, "choice": "supported"} for t in batch.tasks]
    project.labels.submit("ann", session.id, events)
    project.labels.export(tmp_path / "labels.csv")
    again = project.labels.import_files(tmp_path / "labels.csv")
    assert (again.read, again.unmatched, project.report("faithfulness").systems[0].basis) == (3, 0, "human")


def test_an_llm_is_told_which_source_is_the_users():
    def instructions(user):
        exhibit = Exhibit(sources=("a", "b"), user=user)
        return write_prompt(KINDS["support"], [PromptSubject("It is.")], exhibit)[0][0].text

    assert "Source 2 is what the user wrote" in instructions("b") and "wrote" not in instructions("")


def test_verify_completes_a_claim_from_its_query_and_reports_it_as_given(judge, tmp_path):
    rows = [
        {
            "claim": "Yes.",
            "query": "Does the gate open at 9?",
            "evidence": "The gate does open; it opens at 9.",
        },
        {"claim": "Yes.", "query": "Is the limit 500 mg?", "evidence": "Take it with water."},
        {"claim": "Yes.", "query": "Is the limit 500 mg?", "evidence": []},
        {"claim": "The parcel is damaged.", "query": ROW["query"], "evidence": "The shop is shut."},
    ]
    verdicts = verify(rows, judge=judge).verdicts
    assert [v.claim for v in verdicts] == [row["claim"] for row in rows]
    assert [v.supported for v in verdicts] == [True, False, False, True]
    assert [quote.source for quote in verdicts[3].segments] == [USER]

    history = json.dumps([{"role": "user", "content": "My parcel is damaged."}]).replace('"', '""')
    table = tmp_path / "claims.csv"
    claim = "The parcel is damaged.,The shop is shut.,What now?"
    table.write_text(f'claim,evidence,query,history\n{claim},"{history}"\n{claim},\n', encoding="utf-8")
    assert [v.supported for v in verify(table, judge=judge).verdicts] == [True, False]


def test_checks_that_share_a_source_reach_the_judge_together():
    a, b, c = (Source.from_text("", text) for text in "abc")
    asked = [Check.support(str(n), own, "together") for n, own in enumerate([[a], [b], [a, c], [b], [c]])]
    assert [check.claim for check in side_by_side([*asked, asked[0]])] == ["0", "2", "4", "1", "3"]
