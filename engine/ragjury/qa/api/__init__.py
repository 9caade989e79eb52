"""`Project.qa`, and the types of what it takes and returns."""

from ragjury.qa.accuracy import Accuracy, ChoiceScores, Gain
from ragjury.qa.api.reading import Reading
from ragjury.qa.api.running import IndexFacts, Retrieval, Running
from ragjury.qa.curves import Positions, Scaling
from ragjury.qa.grid import Grid
from ragjury.qa.grid_job import GridSummary
from ragjury.qa.question_lists import Kind, QuestionPage, RunReply
from ragjury.qa.report import ChoiceReport
from ragjury.qa.retriever_recall import Recall

__all__ = [
    "Accuracy",
    "ChoiceReport",
    "ChoiceScores",
    "Gain",
    "Grid",
    "GridSummary",
    "IndexFacts",
    "Kind",
    "Positions",
    "Qa",
    "QuestionPage",
    "Recall",
    "Retrieval",
    "RunReply",
    "Scaling",
]


class Qa(Running, Reading):
    """Multiple-choice questions, the runs that answer them, and what retrieval does for those."""
