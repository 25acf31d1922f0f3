#!/usr/bin/env python3
"""Times every feature on a small and a large input, both made from any clip, to show which is slowest.

Each row has the whole process's seconds for the small input and its frames a second for the large one,
from one run each. Frames are discarded unless the feature is an output.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from clips import FFMPEG

CLIP_FRAMES = 48
H264 = "-c:v libx264 -preset veryfast"
HEVC_HDR = (
    "-pix_fmt yuv420p10le -c:v libx265 -preset ultrafast -x265-params log-level=none "
    "-colorspace bt2020nc -color_primaries bt2020 -color_trc"
)
DEPTH = "-vf scale=trunc(iw/8)*2:-2,boxblur=4"

# How each input is made from the plain one. Brightness stands in for depth.
INPUTS = {
    "pq.mp4": f"{HEVC_HDR} smpte2084",
    "hlg.mp4": f"{HEVC_HDR} arib-std-b67",
    "turned.mp4": "-c copy -metadata:s:v rotate=90",
    "interlaced.mp4": f"-vf setfield=tff -flags +ildct+ilme {H264}",
    "444.mp4": f"-pix_fmt yuv444p {H264}",
    "vp9.webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 30 -b:v 0",
    "mjpeg.mov": "-c:v mjpeg -q:v 4 -pix_fmt yuvj422p",
    "prores.mov": "-c:v prores -profile:v 1",
    "halves.mp4": f"-vf split[a][b];[b]hue=s=0[c];[a][c]vstack,scale=iw:ih/2 {H264}",
    "grey.mp4": f"{DEPTH},hue=s=0 {H264}",
    "mm.mkv": f"{DEPTH} -pix_fmt gray16le -c:v ffv1",
    "mm/%05d.png": f"{DEPTH} -pix_fmt gray16be",
    "metres/%05d.exr": f"{DEPTH},format=gbrp16le -pix_fmt gbrpf32le -compression zip16",
    "mask.png": "-vf scale=24:24 -frames:v 1",
}

# Options by their names. lcdfx-sample-filter-file takes all but preset and resume too.
FEATURES = {
    "default": "",
    "cell 7": "cell=7",
    "cell 2": "cell=2",
    "fractional cells": "pixels=197x111",
    "centre samples": "sample=center",
    "led mask": "mask=led",
    "mask picture": "mask=mask.png",
    "overlay": "blend=overlay",
    "night vision": "night-vision=true",
    "no lcd": "night-vision=true no-lcd=true",
    "no lcd, goggles": "preset=goggles no-lcd=true",
    **{
        name: f"preset={name}"
        for name in ("tutorial", "handheld", "billboard", "glitch", "goggles", "white-phosphor")
    },
    "panel distance": "distance=0.7 screen-width=1",
    "grey depth": "depth=grey.mp4",
    "curved fade": "depth=grey.mp4 fade-curve=smooth,2",
    "beyond original": "depth=grey.mp4 beyond=original",
    "show depth": "depth=grey.mp4 show-depth=true",
    "FFV1 depth": "depth=mm.mkv",
    "PNG depth": "depth=mm/%05d.png",
    "EXR depth": "depth=metres/%05d.exr",
    "depth in a half": "input=halves.mp4 depth=below",
    "estimated depth": "depth=auto depth-model=model.onnx",
    "PQ": "input=pq.mp4",
    "PQ with depth": "input=pq.mp4 depth=grey.mp4",
    "HLG with depth": "input=hlg.mp4 depth=grey.mp4",
    "turned": "input=turned.mp4",
    "interlaced": "input=interlaced.mp4",
    "4:4:4": "input=444.mp4",
    "VP9": "input=vp9.webm",
    "MJPEG": "input=mjpeg.mov",
    "ProRes": "input=prores.mov",
    "to H.264": "output=out.mp4",
    "to H.264, resumable": "output=out.mp4 resume=true",
    "to HEVC": "output=out.mp4 codec=hevc",
    "to VP9": "output=out.webm",
    "to AV1": "output=out.mp4 codec=av1",
    "to ProRes": "output=out.mov codec=prores",
    "to FFV1": "output=out.mkv quality=lossless",
    "to Y4M": "output=/dev/null format=yuv4mpegpipe",
    "to GIF": "output=out.gif",
    "to PNG": "output=out/%05d.png",
    "to JPEG": "output=out/%05d.jpg",
}


@dataclass
class Workbench:
    """A folder with the inputs of one size, each made when a feature first needs it."""

    folder: Path
    frames: int

    def start_from(self, video: Path, size: str) -> None:
        for name in ("mm", "metres", "out"):
            (self.folder / name).mkdir(parents=True)
        shape = f"-an -vf scale={size},setsar=1,noise=alls=3:allf=t -frames:v {CLIP_FRAMES} {H264}"
        self.ffmpeg("-stream_loop", "-1", "-i", str(video), *shape.split(), "short.mp4")
        self.repeat("short.mp4", "plain.mp4")

    def ffmpeg(self, *arguments: str) -> None:
        subprocess.run([*FFMPEG, *arguments], check=True, cwd=self.folder)

    def repeat(self, short: str, name: str) -> None:
        self.ffmpeg("-stream_loop", str(self.frames // CLIP_FRAMES - 1), "-i", short, "-c", "copy", name)

    def provide(self, name: str) -> None:
        numbered = "%" in name
        if name not in INPUTS or (self.folder / (name % 1 if numbered else name)).exists():
            return
        short = name if name.endswith((".png", ".exr")) else f"short-{name}"
        self.ffmpeg("-i", "short.mp4", *INPUTS[name].split(), short)
        if numbered:
            for number in range(CLIP_FRAMES + 1, self.frames + 1):
                (self.folder / (name % number)).hardlink_to(self.folder / (name % (number - CLIP_FRAMES)))
        elif short != name:
            self.repeat(short, name)

    def seconds_for(self, program: Path, dashes: str, settings: dict[str, str]) -> float:
        for value in settings.values():
            self.provide(value)
        discard = {} if "output" in settings else {"output": "-", "format": "null"}
        options = {"input": "plain.mp4", "overwrite": "true", **discard, **settings}
        command = [str(program), options.pop("input"), options.pop("output")]
        command += [f"{dashes}{name}={value}" for name, value in options.items()]
        start = time.perf_counter()
        done = subprocess.run(command, check=False, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"features.py: {' '.join(command)} failed: {done.stderr}")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--lcdfx", type=Path, default=Path("build/lcdfx"), help="the program")
    parser.add_argument("--library", type=Path, help="lcdfx-sample-filter-file, to time as well")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--model", type=Path, help="an ONNX model; without one, depth is not estimated")
    parser.add_argument("--frames", type=int, default=240, help="the large input's length")
    parser.add_argument("--only", default=".", help="a pattern for the names of the features to time")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        small = Workbench(Path(scratch, "small"), CLIP_FRAMES)
        large = Workbench(Path(scratch, "large"), options.frames // CLIP_FRAMES * CLIP_FRAMES)
        for bench, size in ((small, "854x480"), (large, "2560x1440")):
            bench.start_from(options.video.resolve(), size)
            if options.model:
                (bench.folder / "model.onnx").symlink_to(options.model.resolve())
        columns = f"{'small, s':>10}{'large, fps':>12}"
        print(f"{'':<22}{columns}" + (f"{columns} through the library" if options.library else ""))
        for name, text in FEATURES.items():
            settings = dict(setting.split("=") for setting in f"{text} backend={options.backend}".split())
            if not re.search(options.only, name) or ("depth-model" in settings and not options.model):
                continue
            programs = [(options.lcdfx, "--")]
            if options.library and not settings.keys() & {"preset", "resume"}:
                programs.append((options.library, ""))
            row = f"{name:<22}"
            for program, dashes in programs:
                seconds = [bench.seconds_for(program.resolve(), dashes, settings) for bench in (small, large)]
                row += f"{seconds[0]:>10.2f}{large.frames / seconds[1]:>12.1f}"
            print(row, flush=True)


if __name__ == "__main__":
    main()
