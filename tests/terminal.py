"""The real program on a pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

PROGRAM = [sys.executable, "-m", "subtui"]


class Terminal:
    def __init__(self, command, size=(80, 24), stdin=None, before=lambda: None, **environment):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.modes, self.output = termios.tcgetattr(self.slave), b""

        def take_terminal():
            fcntl.ioctl(1, termios.TIOCSCTTY, 0)
            before()

        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=stdin or self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
            preexec_fn=take_terminal,
            env=os.environ
            | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
            | environment,
        )

    def read(self, seconds):
        data = (
            os.read(self.master, 1 << 16)
            if select.select([self.master], [], [], seconds)[0]
            else b""
        )
        self.output += data
        return data

    def expect(self, text, seconds=120):
        """Waits for new output that has the text, and returns the seconds since the start."""
        start, deadline = len(self.output), time.monotonic() + seconds
        while text.encode() not in self.output[start:]:
            alive = self.read(0.05) or self.process.poll() is None
            assert alive and time.monotonic() < deadline, self.output[-1500:]
        return time.perf_counter() - self.began

    def send(self, keys):
        os.write(self.master, keys.encode())

    def end(self):
        """The exit status, once all output has been read."""
        deadline = time.monotonic() + 30
        while (self.read(0.05) or self.process.poll() is None) and time.monotonic() < deadline:
            pass
        return self.process.wait(1)

    @property
    def restored(self):
        left = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return left and termios.tcgetattr(self.slave) == self.modes

    def hang_up(self):
        os.close(self.master)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
