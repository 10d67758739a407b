"""The tabs, by name."""

from subtui.tui.tab import Tab
from subtui.tui.tabs.data import DataTab
from subtui.tui.tabs.groups import GroupsTab
from subtui.tui.tabs.inspect import InspectTab
from subtui.tui.tabs.map import MapTab
from subtui.tui.tabs.ranking import RankingTab

_TYPES: tuple[type[Tab], ...] = GroupsTab, RankingTab, MapTab, InspectTab, DataTab
TAB_TYPES = {each.name: each for each in _TYPES}
