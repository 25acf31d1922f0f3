#!/usr/bin/env python3
"""Times --resume against a plain run, and measures what planning and joining cost.

    tests/benchmarks/resume.py VIDEO [--loops N] [--runs N] [--folder DIR] [-- LCDFX OPTIONS]

VIDEO is repeated to make a long input. lcdfx and ffmpeg come from PATH. Figures are medians of wall time.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

SHARDS = 4


class Stopwatch:
    """Runs commands, and keeps their wall and processor seconds by label."""

    def __init__(self) -> None:
        self.wall: dict[str, list[float]] = defaultdict(list)
        self.processor: dict[str, list[float]] = defaultdict(list)

    def run(self, label: str, *command: str | Path, settle: bool = True) -> None:
        if settle:
            os.sync()  # Or this command would pay for what the one before it wrote.
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        start = time.perf_counter()
        subprocess.run(command, check=True)
        self.wall[label].append(time.perf_counter() - start)
        self.processor[label].append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)

    def seconds(self, label: str) -> float:
        return statistics.median(self.wall[label])

    def line(self, label: str) -> str:
        times = self.wall[label]
        return (
            f"{label:<14} {self.seconds(label):7.2f} s ({min(times):.2f} to {max(times):.2f}), "
            f"processor {statistics.median(self.processor[label]):7.2f} s"
        )


def measure(video: Path, loops: int, runs: int, folder: Path, options: list[str]) -> None:
    source, output, stats = folder / f"in{video.suffix}", folder / "out.mp4", folder / "stats.json"
    repeat = ["ffmpeg", "-v", "error", "-stream_loop", str(loops - 1), "-i", str(video), "-c", "copy"]
    subprocess.run([*repeat, source], check=True)
    job = [str(source), str(output), "-q", *options]
    watch = Stopwatch()

    for turn in range(runs):
        # Neither always goes first.
        for label in ("plain", "--resume")[:: -1 if turn % 2 else 1]:
            flags = [label] if label == "--resume" else []
            watch.run(label, "lcdfx", *job, *flags, "--stats-json", stats)
            if label == "plain":  # --resume waits for the disk before it ends, and a plain run does not.
                watch.run("flush", "sync", output, settle=False)
            output.unlink()
    report = json.loads(stats.read_text())

    watch.run("plan", "lcdfx", "plan", *job, "--shards", str(SHARDS))
    for number in range(1, SHARDS + 1):
        watch.run("shard", "lcdfx", "shard", output, str(number), "-q")
    watch.run("finished shard", "lcdfx", "shard", output, "1", "-q")
    watch.run("join", "lcdfx", "join", output, "-q")

    frames = report["frames"]
    gigabytes = {"plan": source.stat().st_size / 1e9, "join": output.stat().st_size / 1e9}
    print(f"{frames} frames of {report['width']}x{report['height']}: ", end="")
    print(f"{report['decoder']} -> {report['backend']} -> {report['encoder']}, {report['jobs']} jobs")
    for label in ("plain", "--resume"):
        print(f"{watch.line(label)}, {frames / watch.seconds(label):.0f} fps")
    print(f"{watch.line('flush')}, to get a plain run's output onto the disk")
    print(f"--resume takes {watch.seconds('--resume') / watch.seconds('plain') - 1:+.1%} time")
    for label, size in gigabytes.items():
        seconds = watch.seconds(label)
        rates = f"{seconds / size:.2f} s/GB, {seconds / frames * 1e6:.0f} us/frame"
        print(f"{watch.line(label)}, {size:.3f} GB, {rates}")
    print(f"{watch.line('shard')}, each of {SHARDS}")
    print(watch.line("finished shard"))
    serial = watch.seconds("plan") + watch.seconds("join")
    print(f"such machines together are at most {watch.seconds('plain') / serial:.1f} times as fast as one")


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--loops", type=int, default=30, help="how many times the video is repeated")
    parser.add_argument("--runs", type=int, default=3, help="how many times each kind of run is timed")
    parser.add_argument("--folder", type=Path, default=Path(), help="a folder on the disk to be measured")
    arguments = parser.parse_args(sys.argv[1:split])
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        measure(arguments.video, arguments.loops, arguments.runs, Path(folder), sys.argv[split + 1 :])


if __name__ == "__main__":
    main()
