"""The facade, and the types of what it returns. Front ends import from here."""

from ragjury.annotation.calibration.annotator_agreement import RaterReport
from ragjury.annotation.calibration.consensus import Opinion
from ragjury.annotation.calibration.judge_trust import Trust
from ragjury.annotation.calibration.table_calibration import GroupEstimate, TableCalibration, calibrate
from ragjury.annotation.display.answer_tree import prose
from ragjury.annotation.display.player import for_player
from ragjury.annotation.display.source_tables import layout_of
from ragjury.annotation.exchange.offline_pack import for_widget
from ragjury.annotation.labelling.sessions import DEFAULT_LABELS, DEFAULT_OVERLAP, SessionStatus
from ragjury.annotation.labelling.task_queue import Batch
from ragjury.arena.features import FEATURES, FeatureCount, FeatureRow, FeatureTable, SystemFeatures
from ragjury.arena.generation_job import Generation
from ragjury.arena.judge_summary import JudgeSummary
from ragjury.arena.leaderboard.from_votes import rank_votes
from ragjury.arena.leaderboard.results import (
    Ballot,
    BattlePage,
    BattleRecord,
    ImportedVotes,
    Leaderboard,
    Matchup,
    Rating,
    VoteFile,
)
from ragjury.arena.surrogate.results import LanguageSurrogate, LeftOut, Placement, SurrogateReport
from ragjury.formats import FileSummary
from ragjury.formats.sources.captions import is_subtitles
from ragjury.imports.answer_import import ImportedSystem, ImportSummary
from ragjury.imports.answer_merge import Taken
from ragjury.judges import DEFAULT_JUDGE, Judge
from ragjury.live.systems.definitions import Function, Pipeline, Service
from ragjury.media.files import Unreadable, kind_of
from ragjury.media.metadata_removal import blind
from ragjury.media.playable import playable
from ragjury.media.probe import probe
from ragjury.media.visual_segments import frame_file
from ragjury.metrics import ALL_METRICS, F1, KINDS, METRICS, Metric, select
from ragjury.models.ray_cluster import on_ray
from ragjury.project.facade import Project
from ragjury.project.media_inventory import Inventory
from ragjury.project.standalone import segments, verify
from ragjury.qa.grid import Grid
from ragjury.records import Progress
from ragjury.scoring.coverage import Coverage
from ragjury.scoring.inspection import Finding, InspectedClaim, Inspection
from ragjury.scoring.project_folder import Overview, Query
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
