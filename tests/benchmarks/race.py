#!/usr/bin/env python3
"""Races lcdfx against FFmpeg on any clip with an 8-bit depth video, and checks every speed target.

Rates are frames over the whole process's time, from one run each. The GPU's targets are raced where
`lcdfx info` finds one, and the CPU's elsewhere.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from chart import draw_chart
from clips import FFMPEG, Clip, quality
from peers import Peers

DISCARD = ["-f", "null", "-"]
PRESETS = ["tutorial", "handheld", "billboard", "glitch", "white-phosphor", "goggles"]


class Race:
    def __init__(self, lcdfx: str, clip: Clip, peers: Peers, scale: float) -> None:
        self.program, self.clip, self.peers, self.scale = lcdfx, clip, peers, scale
        self.folder = peers.scratch
        self.figures: dict[str, float] = {}

    def note(self, name: str, value: float, target: str = "") -> float:
        self.figures[name] = value
        print(f"{name:<58}{value:>11.4f}  {target}", flush=True)
        return value

    def of_length(self, frames: int) -> Clip:
        return self.clip.with_frames(frames * self.scale, self.folder)

    def lcdfx(self, clip: Clip, *arguments: str) -> list[str]:
        return [self.program, "-q", "-y", str(clip.video), "--depth", str(clip.depth), *arguments]

    def peer_x264(self, mode: str, clip: Clip, preset: str, number: int = 0) -> list[str]:
        return self.peers.command(mode, clip, ["-preset", preset, str(self.folder / f"peer{number}.mp4")])

    def rate(self, name: str, clip: Clip, *commands: list[str]) -> float:
        return self.note(f"{name}, fps", clip.frames * len(commands) / seconds_for(*commands))

    def memory(self, name: str, clip: Clip, *arguments: str) -> float:
        """Runs lcdfx for its rate, and notes its memory too."""
        stats = self.folder / "stats.json"
        fps = self.rate(name, clip, self.lcdfx(clip, *arguments, "--stats-json", str(stats)))
        report = json.loads(stats.read_text())
        self.note("  " + name + ": frames", report["frames"])
        self.note("  " + name + ": jobs", report["jobs"])
        for side in ("host", "gpu"):
            self.note(
                f"  {name}: {side} MB a job", report[f"peak_{side}_bytes"] / 1e6 / report["jobs"], "< 300"
            )
        return fps

    def kernels(self, *arguments: str, prefix: tuple[str, ...] = ()) -> tuple[float, float]:
        stats = self.folder / "kernels.json"
        bench = [
            self.program,
            "bench",
            "-y",
            "--kernels-only",
            "--stage-seconds",
            "0.2",
            "--stats-json",
            str(stats),
        ]
        subprocess.run([*prefix, *bench, *arguments], check=True, stdout=subprocess.DEVNULL)
        result = json.loads(stats.read_text())["results"][0]
        return result["kernels_ms"], result["copy_ms"]

    def presets(self, *arguments: str, prefix: tuple[str, ...] = ()) -> None:
        size = ("--sizes", f"{self.clip.width}x{self.clip.height}", *arguments)
        default = self.note("kernels, default look, ms", self.kernels(*size, prefix=prefix)[0])
        for preset in PRESETS:
            ratio = self.kernels(*size, "--preset", preset, prefix=prefix)[0] / default
            self.note(f"  {preset} / default", ratio, "<= 3" if preset == "goggles" else "<= 2")

    def compare_quality(self, mode: str, ours: Path, our_frames: int, peer_frames: int) -> None:
        """Each encoding is held against its own pipeline's lossless output."""
        part = self.clip.with_frames(min(self.clip.frames, peer_frames), self.folder)
        reference = self.folder / "lossless.mkv"
        lossless = {
            "lcdfx": self.lcdfx(part, str(reference), "--codec", "libx264", "--quality", "lossless"),
            "peer": self.peers.command(mode, part, ["-preset", "ultrafast", "-qp", "0", str(reference)]),
        }
        for name, encoded, frames in (
            ("lcdfx", ours, our_frames),
            ("peer", self.folder / "peer0.mp4", peer_frames),
        ):
            seconds_for(lossless[name])
            self.note(f"  {name} kB a frame", encoded.stat().st_size / 1000 / frames)
            for measure, value in quality(encoded, reference).items():
                self.note(f"  {name} {measure}", value)

    def small_jobs(self, modes: list[str]) -> None:
        for name, frames, suffix in (("one picture", 1, "png"), ("120 frames", 120, "mp4")):
            clip, output = self.clip.with_frames(frames, self.folder), str(self.folder / f"small.{suffix}")
            self.note(f"{name}, lcdfx, s", seconds_for(self.lcdfx(clip, output)), "<= the peers")
            for mode in modes:
                options = ["-frames:v", "1"] if frames == 1 else ["-preset", "veryfast"]
                self.note(
                    f"{name}, FFmpeg {mode}, s",
                    seconds_for(self.peers.command(mode, clip, [*options, output])),
                )

    def gpu_without_encoder(self) -> None:
        minute = self.of_length(3600)
        nvdec = ["-hwaccel", "cuda", "-hwaccel_output_format", "cuda", "-i", str(minute.video)]
        decoding = self.rate("no encoder: FFmpeg NVDEC alone", minute, [*FFMPEG, *nvdec, *DISCARD])
        peer = self.rate("no encoder: FFmpeg opencl", minute, self.peers.command("opencl", minute, DISCARD))
        one = self.memory("no encoder: lcdfx --jobs 1", minute, "--format", "null", "--jobs", "1")
        self.note("  one stream / NVDEC alone", one / decoding, ">= 0.9")
        self.note("  one stream / opencl", one / peer, ">= 2.3")
        self.memory("no encoder: lcdfx, a tenth as long", self.of_length(10_000), "--format", "null")
        self.memory("no encoder: lcdfx", self.of_length(100_000), "--format", "null")

    def gpu_with_encoder(self) -> None:
        long, medium, short = self.of_length(14_400), self.of_length(1800), self.of_length(600)
        output = self.folder / "lcdfx.mp4"
        ultrafast = ("--codec", "libx264", "--encoder-options", "preset=ultrafast")
        for name, preset, options, targets in (
            ("both ultrafast", "ultrafast", ultrafast, (3.5, 2)),
            ("defaults", "veryfast", (), (5, 3.4)),
        ):
            six = self.rate(
                f"{name}: six FFmpeg opencl",
                short,
                *(self.peer_x264("opencl", short, preset, n) for n in range(6)),
            )
            one = self.rate(f"{name}: FFmpeg opencl", medium, self.peer_x264("opencl", medium, preset))
            ours = self.memory(f"{name}: lcdfx", long, str(output), *options)
            self.note(f"  {name} / opencl", ours / one, f">= {targets[0]}")
            self.note(f"  {name} / six opencl", ours / six, f">= {targets[1]}")
        self.compare_quality("opencl", output, long.frames, medium.frames)

    def gpu_kernels(self) -> None:
        for name, arguments in (
            ("4K NV12", "--sizes 3840x2160"),
            ("4K P010", "--sizes 3840x2160 --pix-fmt p010le"),
            ("4K, cell 7", "--sizes 3840x2160 --cell 7"),
            ("4K, night vision", "--sizes 3840x2160 --night-vision"),
            ("1080p NV12", "--sizes 1920x1080"),
        ):
            kernels, copy = self.kernels(*arguments.split())
            self.note(f"kernels, {name}, us", kernels * 1000)
            self.note(f"  {name} / a copy", kernels / copy, "<= 1.5" if name == "4K NV12" else "")
        self.presets()

    def cpu(self) -> None:
        clip, output = self.of_length(600), self.folder / "lcdfx.mp4"
        peer = self.rate("no encoder: FFmpeg graph", clip, self.peers.command("graph", clip, DISCARD))
        ours = self.memory("no encoder: lcdfx", clip, "--format", "null", "--backend", "cpu")
        self.note("  no encoder / graph", ours / peer, ">= 2.2")
        peer = self.rate("defaults: FFmpeg graph", clip, self.peer_x264("graph", clip, "veryfast"))
        ours = self.memory("defaults: lcdfx", clip, str(output), "--backend", "cpu")
        self.note("  defaults / graph", ours / peer, ">= 2.5")
        self.presets("--backend", "cpu", prefix=("taskset", "-c", "0"))

    def cpu_quality(self) -> None:
        frames = self.of_length(600).frames
        self.compare_quality("graph", self.folder / "lcdfx.mp4", frames, frames)

    def qualities(self) -> None:
        """What each --quality gives with each software encoder, in one job."""
        clip, reference, output = self.of_length(120), self.folder / "lossless.mkv", self.folder / "tier.mkv"
        seconds_for(self.lcdfx(clip, str(reference), "--codec", "libx264", "--quality", "lossless"))
        for codec in ("libx264", "libx265", "libvpx-vp9", "libsvtav1"):
            for tier in ("draft", "normal", "high"):
                name = f"{codec} {tier}"
                self.rate(
                    name,
                    clip,
                    self.lcdfx(clip, str(output), "--codec", codec, "--quality", tier, "--backend", "cpu"),
                )
                self.note(f"  {name} kB a frame", output.stat().st_size / 1000 / clip.frames)
                for measure, value in quality(output, reference).items():
                    self.note(f"  {name} {measure}", value)

    def script(self, name: str, *arguments: str) -> None:
        sys.stdout.flush()
        subprocess.run([sys.executable, str(Path(__file__).with_name(name)), *arguments], check=True)


def seconds_for(*commands: list[str]) -> float:
    """Runs the commands at once."""
    start = time.perf_counter()
    processes = [subprocess.Popen(command) for command in commands]
    for process in [process for process in processes if process.wait() != 0]:
        sys.exit(f"race.py: this failed: {process.args!r}")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("depth", type=Path)
    parser.add_argument("--lcdfx", default="lcdfx", help="the program")
    parser.add_argument("--peer", help="a script to race instead of the pipelines in peers.py")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every run's length")
    parser.add_argument("--only", default=".", help="a pattern for the names of the parts to run")
    parser.add_argument("--json", type=Path, help="where to write the figures")
    parser.add_argument("--chart", type=Path, help="where to draw the rates as SVG")
    options = parser.parse_args()

    info = subprocess.check_output([options.lcdfx, "info"], text=True)
    machine = "; ".join(line for line in info.splitlines() if line.startswith(("CPU:", "GPU 0:")))
    print(machine)
    with tempfile.TemporaryDirectory() as scratch:
        race = Race(
            options.lcdfx,
            Clip.open(options.video, options.depth),
            Peers(Path(scratch), options.peer),
            options.scale,
        )
        on_gpu = "GPU 0:" in machine
        gpu_parts = {
            "decode": race.gpu_without_encoder,
            "encode": race.gpu_with_encoder,
            "kernels": race.gpu_kernels,
        }
        parts: dict[str, Callable[[], None]] = {
            **(gpu_parts if on_gpu else {"cpu": race.cpu, "psnr": race.cpu_quality}),
            "small": lambda: race.small_jobs(["graph", "opencl"] if on_gpu else ["graph"]),
            "tiers": race.qualities,
            "live": lambda: race.script("latency.py", "--lcdfx", options.lcdfx, "--seconds", "10"),
        }
        for name, part in parts.items():
            if re.search(options.only, name):
                part()
    if options.json:
        options.json.write_text(json.dumps({"machine": machine, "figures": race.figures}, indent=2) + "\n")
    if options.chart:
        options.chart.write_text(
            draw_chart(f"{race.clip.width}x{race.clip.height} with depth. {machine}", race.figures)
        )


if __name__ == "__main__":
    main()
