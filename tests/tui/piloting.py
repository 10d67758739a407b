"""Runs the real application under Textual's Pilot."""

import asyncio
from contextlib import asynccontextmanager

from subtui.api.exploring import make_app
from subtui.files.samples import SAMPLES
from tests.driver import keys_of


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def shell(self):
        return self.app.shell

    @property
    def workspace(self):
        return self.shell.bench.workspace

    @property
    def screen(self):
        return "\n".join(self.app.view.render_line(y).text for y in range(self.app.size.height))

    async def settle(self):
        await self.app.ready.wait()
        self.app.redraw()
        async with asyncio.timeout(120):
            while self.app.shell.session.busy:
                await asyncio.sleep(0.005)
                self.app.redraw()
        assert not self.app.shell.session.failures

    async def press(self, keys):
        for key in keys_of(keys):
            await self.pilot.press(key)
            await self.settle()


@asynccontextmanager
async def opened(data, size=(80, 24), **options):
    app = make_app(SAMPLES.get(data, data), options)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.settle()
        yield user
