"""The main screen: the desk, with the actions that every view has."""

from subtui.tui.actions.groupings import GroupingActions
from subtui.tui.actions.program import ProgramActions
from subtui.tui.actions.rows import RowActions
from subtui.tui.actions.sharing import SharingActions
from subtui.tui.bindings import bindings_of


class MainScreen(RowActions, GroupingActions, SharingActions, ProgramActions):
    BINDINGS = bindings_of("rows", "groupings", "program")
