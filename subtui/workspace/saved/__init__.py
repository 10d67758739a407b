"""The .subtui file. docs/formats.md has its schema."""

from subtui.workspace.saved.file import load as load
from subtui.workspace.saved.file import load_clusterings as load_clusterings
from subtui.workspace.saved.file import load_models as load_models
from subtui.workspace.saved.file import save as save
from subtui.workspace.saved.file import save_models as save_models
