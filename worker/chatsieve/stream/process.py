"""Runs a service, the worker or the desk, as a Faust process."""

import asyncio
import logging

import faust


class MainService(faust.Service):
    """The service that a process exists for."""

    failure: Exception | None = None

    def fail(self, error: Exception) -> None:
        """Ends the process. Faust's `crash` would bury a one-line settings error in tracebacks."""
        if self.failure is None:
            self.failure = error
            assert self.beacon.root
            self._stopping = asyncio.create_task(self.beacon.root.data.stop())

    def serve(self, app: faust.App) -> None:
        """Serves until SIGTERM or SIGINT, and raises what stopped it otherwise."""
        process = faust.Worker(app, self, loop=self.loop, quiet=True, override_logging=False)
        process.spinner = None  # it writes terminal codes, even into a pipe
        try:
            process.execute_from_commandline()
        finally:
            if self.failure:
                raise self.failure


class DisklessApp(faust.App):
    logger = logging.getLogger("faust.app")  # or Faust's notes would pass for ours

    async def on_first_start(self) -> None:
        """Faust would make a data folder."""
