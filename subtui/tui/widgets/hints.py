"""The footer."""

from textual.widgets import Footer


class Hints(Footer):
    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)

    async def recompose(self) -> None:
        """Textual keeps every key that the footer ever had, until `compact` next changes."""
        await super().recompose()
        self.mutate_reactive(Footer.compact)
