"""The tabs, by name."""

from subtui.tui.tab import Tab
from subtui.tui.tabs.alternatives import AlternativesTab
from subtui.tui.tabs.clusters import ClustersTab
from subtui.tui.tabs.coverage import CoverageTab
from subtui.tui.tabs.data import DataTab
from subtui.tui.tabs.dna import DnaTab
from subtui.tui.tabs.groups import GroupsTab
from subtui.tui.tabs.inspect import InspectTab
from subtui.tui.tabs.map import MapTab
from subtui.tui.tabs.ranking import RankingTab
from subtui.tui.tabs.results import ResultsTab

_TYPES: tuple[type[Tab], ...] = (
    GroupsTab,
    RankingTab,
    MapTab,
    InspectTab,
    AlternativesTab,
    ResultsTab,
    ClustersTab,
    CoverageTab,
    DnaTab,
    DataTab,
)
TAB_TYPES = {each.name: each for each in _TYPES}
