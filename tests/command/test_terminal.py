import contextlib
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

from support import COMMAND, files_here, png_size


@contextlib.contextmanager
def rendering(*arguments):
    """A render that would take hours, from the moment that it catches Ctrl-C."""
    command = [COMMAND, "render", "cornell", "--spp", "16000000", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not catches_interrupt(process):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def catches_interrupt(process):
    mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
    return int(mask, 16) >> (signal.SIGINT - 1) & 1


def test_ctrl_c_writes_the_picture_so_far():
    with rendering("--size", "64x48", "--frames", "0:9", "-o", "#.png") as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
        assert "interrupted; wrote the picture so far to 0.png" in process.stderr.read()
    assert files_here() == ["0.png"]
    assert png_size("0.png") == (64, 48)


def test_a_second_ctrl_c_quits_at_once():
    # Even one sample of this takes many seconds.
    with rendering("--size", "4000x4000", "--isa", "scalar", "--threads", "1") as process:
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.2)
        assert process.returncode == -signal.SIGINT
    assert files_here() == []


def test_a_terminal_gets_a_bar_with_the_time_left():
    ours, theirs = pty.openpty()
    command = [COMMAND, "render", "cornell", "--size", "32x32", "--spp", "16000000", "--time-limit", "1"]
    shown = b""
    with subprocess.Popen(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(theirs)
        # Reading a terminal that has been closed is an error, not an end of file.
        with contextlib.suppress(OSError):
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    assert process.returncode == 0
    assert re.search(rb"\r\[[# ]+\] +\d+%  \d+ s left", shown)
    assert b"\r\x1b[Kwrote cornell.png" in shown
