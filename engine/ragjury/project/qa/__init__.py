"""`Project.qa`, and the types of what it takes and returns."""

from ragjury.project.qa.reading import Reading
from ragjury.project.qa.running import IndexFacts, Retrieval, Running
from ragjury.qa.accuracy import Accuracy, ChoiceScores, Gain
from ragjury.qa.browsing import Kind, QuestionPage, RunReply
from ragjury.qa.curves import Positions, Scaling
from ragjury.qa.grid import Grid
from ragjury.qa.recall import Recall
from ragjury.qa.report import ChoiceReport
from ragjury.qa.running import GridSummary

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
