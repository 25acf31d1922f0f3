#!/usr/bin/env python3
"""Measures how long raw frames take through lcdfx, beside FFmpeg's filters and a plain `cat`.

Frames go in through a pipe at a steady rate, each with its number drawn as black and white blocks, which
survive the effect. With --soak the reader is slow, and delay and memory are listed over time.
"""

import argparse
import fcntl
import io
import os
import random
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from peers import cell_side, mask_source

BITS = 16
MARK = b"FRAME\n"
PIPE_BYTES = 1 << 20
WARM_UP_SECONDS = 3


@dataclass(frozen=True)
class Video:
    width: int
    height: int
    rate: int

    def header(self) -> bytes:
        return f"YUV4MPEG2 W{self.width} H{self.height} F{self.rate}:1 Ip A1:1 C420jpeg\n".encode()

    def blank_frame(self) -> bytearray:
        luma = self.width * self.height
        return bytearray(MARK + random.Random(1).randbytes(luma) + b"\x80" * (luma // 2))

    def stamp(self, frame: bytearray, number: int) -> None:
        block = self.width // BITS
        row = b"".join((b"\xeb" if number >> bit & 1 else b"\x10") * block for bit in range(BITS))
        band = row.ljust(self.width, b"\x10") * 24
        frame[len(MARK) : len(MARK) + len(band)] = band

    def number_in(self, frame: bytearray) -> int:
        block = self.width // BITS
        starts = (len(MARK) + 2 * self.width + bit * block + block // 3 for bit in range(BITS))
        return sum(1 << bit for bit, at in enumerate(starts) if sum(frame[at : at + 6]) > 6 * 50)


@dataclass(frozen=True)
class Passage:
    """When one frame's first and last byte went in, and its last came out."""

    begun: float
    sent: float
    received: float


@dataclass
class Trial:
    """A program that is being fed frames in real time."""

    command: list[str]
    video: Video
    seconds: float
    times: dict[int, list[float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        source, self.inlet = os.pipe()
        outlet, sink = os.pipe()
        for end in (source, sink):
            fcntl.fcntl(end, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        self.process = subprocess.Popen(self.command, stdin=source, stdout=sink)
        os.close(source)
        os.close(sink)
        self.outlet = io.FileIO(outlet)
        self.start = time.perf_counter() + WARM_UP_SECONDS
        threading.Thread(target=self.feed, daemon=True).start()

    def feed(self) -> None:
        frame = self.video.blank_frame()
        os.write(self.inlet, self.video.header())
        for number in range(round((WARM_UP_SECONDS + self.seconds) * self.video.rate)):
            self.video.stamp(frame, number)
            time.sleep(max(0, self.start - WARM_UP_SECONDS + number / self.video.rate - time.perf_counter()))
            times = self.times[number % (1 << BITS)] = [time.perf_counter()]
            rest = memoryview(frame)
            while rest:
                rest = rest[os.write(self.inlet, rest) :]
            times.append(time.perf_counter())
        os.close(self.inlet)

    def passages(self) -> Iterator[Passage]:
        """The frames as they come out."""
        frame = self.video.blank_frame()
        self.outlet.readline()
        while self.read_into(frame):
            received = time.perf_counter()
            times = self.times[self.video.number_in(frame)]
            yield Passage(times[0], times[-1], received)
        if self.process.wait() != 0:
            sys.exit(f"{self.command[0]} failed")

    def read_into(self, frame: bytearray) -> bool:
        rest = memoryview(frame)
        while rest and (count := self.outlet.readinto(rest)):
            rest = rest[count:]
        return not rest

    def resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def spread(seconds: list[float]) -> str:
    """The median, the 99th percentile and the longest, in milliseconds."""
    ordered = sorted(seconds) or [float("nan")]
    return "".join(
        f"{ordered[min(len(ordered) - 1, int(share * len(ordered)))] * 1000:9.2f}" for share in (0.5, 0.99, 1)
    )


def peer_command(ffmpeg: str, video: Video) -> list[str]:
    """The same cells and stripes from FFmpeg's filters, with its own buffering turned off."""
    cell = cell_side(video.width, video.height)
    size = f"{video.width}x{video.height}"
    graph = (
        f"{mask_source(size, cell)}[mask];"
        f"[0]scale={video.width // cell}:{video.height // cell}:flags=area,format=gbrp,"
        f"scale=s={size}:flags=neighbor[cells];[cells][mask]blend=all_mode=multiply,format=yuv420p"
    )
    reading = ["-v", "error", "-probesize", "32", "-f", "yuv4mpegpipe", "-i", "-"]
    writing = ["-fps_mode", "passthrough", "-flush_packets", "1", "-f", "yuv4mpegpipe", "-"]
    return [ffmpeg, *reading, "-filter_complex", graph, *writing]


def compare(commands: dict[str, list[str]], video: Video, seconds: float) -> None:
    print(f"{'':16}{'first byte in to last out':>27}{'last byte in to last out':>27}")
    print(f"{'ms':8}{'frames':>8}" + f"{'median':>9}{'p99':>9}{'max':>9}" * 2 + f"{'CPU/frame':>11}")
    for name, command in commands.items():
        before = os.times()
        trial = Trial(command, video, seconds)
        every = list(trial.passages())
        after = os.times()
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        warm = [passage for passage in every if passage.begun >= trial.start]
        whole = spread([passage.received - passage.begun for passage in warm])
        after_arrival = spread([passage.received - passage.sent for passage in warm])
        print(f"{name:8}{len(warm):8}{whole}{after_arrival}{cpu / len(every) * 1000:11.2f}", flush=True)


def soak(command: list[str], video: Video, seconds: float, reader_rate: float) -> None:
    print(f"{'seconds':>8}{'frames':>8}{'median':>9}{'p99':>9}{'max ms':>9}{'resident MB':>13}")
    trial = Trial(command, video, seconds)
    delays: list[float] = []
    megabytes = 0.0
    rows = 0
    for passage in trial.passages():
        if passage.begun >= trial.start:
            delays.append(passage.received - passage.begun)
        if passage.received - trial.start < seconds:
            megabytes = trial.resident_megabytes()
        if passage.received - trial.start >= (rows + 1) * seconds / 10 and rows < 10:
            rows += 1
            print(f"{rows * seconds / 10:8.0f}{len(delays):8}{spread(delays)}{megabytes:13.1f}", flush=True)
            delays = []
        time.sleep(1 / reader_rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lcdfx", default="lcdfx", help="the program, and any options for it")
    parser.add_argument("--ffmpeg", default="ffmpeg")
    parser.add_argument("--only", choices=["cat", "lcdfx", "ffmpeg"])
    parser.add_argument("--size", default="1920x1080", help="even, and at least 320 wide")
    parser.add_argument("--rate", type=int, default=60)
    parser.add_argument("--seconds", type=float, default=20, help="for each program, after a warm-up")
    parser.add_argument("--soak", type=float, metavar="FPS", help="run only lcdfx, with a reader this slow")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    video = Video(width, height, arguments.rate)
    lcdfx = [*shlex.split(arguments.lcdfx), "-", "-", "--realtime", "-q"]
    if arguments.soak:
        soak(lcdfx, video, arguments.seconds, arguments.soak)
        return
    commands = {"cat": ["cat"], "lcdfx": lcdfx, "ffmpeg": peer_command(arguments.ffmpeg, video)}
    compare(
        {name: commands[name] for name in commands if arguments.only in (None, name)},
        video,
        arguments.seconds,
    )


if __name__ == "__main__":
    main()
