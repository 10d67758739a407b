"""The pictures of one table's subspaces, turned alike."""

from collections import OrderedDict

from subtui.geometry.methods import Mds, Method
from subtui.geometry.prepare import Prepared
from subtui.geometry.projection import Projection, project
from subtui.model.table import Subspace
from subtui.subspaces.grouping import Hierarchy

_KEPT = 200  # a few screens of thumbnails


class Projector:
    """A picture stays as it was first made, so none turns while a search goes on."""

    def __init__(self, prepared: Prepared) -> None:
        self._prepared = prepared
        self._made: OrderedDict[tuple[Subspace, Method], Projection] = OrderedDict()

    def project(
        self, subspace: Subspace, method: Method, hierarchy: Hierarchy | None = None
    ) -> Projection:
        """Facing the way of the most similar representative in the hierarchy."""
        if (made := self._made.get((subspace, method))) is None:
            model = hierarchy.model_for(subspace) if hierarchy and len(subspace) > 2 else None
            like = self.project(model, Mds(), hierarchy) if model else None
            made = self._made[subspace, method] = project(self._prepared, subspace, method, like)
            if len(self._made) > _KEPT:
                self._made.popitem(last=False)
        return made
