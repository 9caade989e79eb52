"""The facade, and the types of what it returns. Front ends import from here."""

from ragjury.annotation.layouts import layout_of
from ragjury.annotation.opinions import Opinion
from ragjury.annotation.pack import for_widget
from ragjury.annotation.player import for_player
from ragjury.annotation.prose import prose
from ragjury.annotation.queue import Batch
from ragjury.annotation.raters import RaterReport
from ragjury.annotation.sessions import DEFAULT_LABELS, DEFAULT_OVERLAP, SessionStatus
from ragjury.annotation.tables import GroupEstimate, TableCalibration, calibrate
from ragjury.annotation.trust import Trust
from ragjury.arena.features import FEATURES, FeatureCount, FeatureRow, FeatureTable, SystemFeatures
from ragjury.arena.generating import Generation
from ragjury.arena.judging_summary import JudgeSummary
from ragjury.arena.results import (
    Ballot,
    BattlePage,
    BattleRecord,
    ImportedVotes,
    Leaderboard,
    Matchup,
    Rating,
    VoteFile,
)
from ragjury.arena.surrogate_results import LanguageSurrogate, LeftOut, Placement, SurrogateReport
from ragjury.formats import FileSummary
from ragjury.formats.captions import is_subtitles
from ragjury.judges import DEFAULT_JUDGE, Judge
from ragjury.media.blind import blind
from ragjury.media.files import Unreadable, kind_of
from ragjury.media.pictures import frame_file
from ragjury.media.playable import playable
from ragjury.media.probe import probe
from ragjury.metrics import ALL_METRICS, F1, KINDS, METRICS, Metric, select
from ragjury.models.cluster import on_ray
from ragjury.project.arena.rankings import rank_votes
from ragjury.project.facade import Project
from ragjury.project.folder import Overview, Query
from ragjury.project.importing import ImportedSystem, ImportSummary
from ragjury.project.inventory import Inventory
from ragjury.project.live import Function, Pipeline, Service
from ragjury.project.merging import Taken
from ragjury.project.qa import Grid
from ragjury.project.standalone import segments, verify
from ragjury.records import Progress
from ragjury.scoring.coverage import Coverage
from ragjury.scoring.inspection import Finding, InspectedClaim, Inspection
from ragjury.scoring.results import AnswerScore, Difference, Report, Score, SystemCounts
from ragjury.scoring.verification import ClaimVerdict, Quote, Verification

__all__ = [
    "ALL_METRICS",
    "DEFAULT_JUDGE",
    "DEFAULT_LABELS",
    "DEFAULT_OVERLAP",
    "F1",
    "FEATURES",
    "KINDS",
    "METRICS",
    "AnswerScore",
    "Ballot",
    "Batch",
    "BattlePage",
    "BattleRecord",
    "ClaimVerdict",
    "Coverage",
    "Difference",
    "FeatureCount",
    "FeatureRow",
    "FeatureTable",
    "FileSummary",
    "Finding",
    "Function",
    "Generation",
    "Grid",
    "GroupEstimate",
    "ImportSummary",
    "ImportedSystem",
    "ImportedVotes",
    "InspectedClaim",
    "Inspection",
    "Inventory",
    "Judge",
    "JudgeSummary",
    "LanguageSurrogate",
    "Leaderboard",
    "LeftOut",
    "Matchup",
    "Metric",
    "Opinion",
    "Overview",
    "Pipeline",
    "Placement",
    "Progress",
    "Project",
    "Query",
    "Quote",
    "RaterReport",
    "Rating",
    "Report",
    "Score",
    "Service",
    "SessionStatus",
    "SurrogateReport",
    "SystemCounts",
    "SystemFeatures",
    "TableCalibration",
    "Taken",
    "Trust",
    "Unreadable",
    "Verification",
    "VoteFile",
    "blind",
    "calibrate",
    "for_player",
    "for_widget",
    "frame_file",
    "is_subtitles",
    "kind_of",
    "layout_of",
    "on_ray",
    "playable",
    "probe",
    "prose",
    "rank_votes",
    "segments",
    "select",
    "verify",
]
