"""Benchmark inputs of any length, made from one short clip, and the quality of an encoding."""

import json
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]


@dataclass(frozen=True)
class Clip:
    video: Path
    depth: Path
    width: int
    height: int
    frames: int

    @staticmethod
    def open(video: Path, depth: Path) -> "Clip":
        ask = "ffprobe -v error -select_streams v:0 -count_packets -of json -show_streams"
        stream = json.loads(subprocess.check_output([*ask.split(), video]))["streams"][0]
        return Clip(
            video.resolve(),
            depth.resolve(),
            stream["width"],
            stream["height"],
            int(stream["nb_read_packets"]),
        )

    def with_frames(self, frames: float, folder: Path) -> "Clip":
        """Repeated, or cut short, without being encoded again."""
        count = max(1, round(frames))
        if count > self.frames:
            count = -(-count // self.frames) * self.frames
        clip = replace(
            self,
            video=folder / f"{count}.mp4",
            depth=folder / f"{count}-depth{self.depth.suffix}",
            frames=count,
        )
        for source, target in ((self.video, clip.video), (self.depth, clip.depth)):
            if not target.exists():
                copy = ["-stream_loop", "-1", "-i", str(source), "-an", "-c", "copy", "-frames:v", str(count)]
                subprocess.run([*FFMPEG, *copy, str(target)], check=True)
        return clip


def quality(encoded: Path, lossless: Path) -> dict[str, float]:
    """PSNR and SSIM over all planes, for as many frames as the lossless file has."""
    by_number = "settb=1/100,setpts=N"
    inputs = f"[0:v]{by_number},split[a][b];[1:v]{by_number},split[c][d]"
    graph = f"{inputs};[a][c]psnr=shortest=1;[b][d]ssim=shortest=1"
    command = [
        "ffmpeg",
        "-nostdin",
        "-i",
        str(encoded),
        "-i",
        str(lossless),
        "-lavfi",
        graph,
        "-f",
        "null",
        "-",
    ]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return {
        name: float(re.findall(pattern, log)[-1])
        for name, pattern in (("psnr", r"average:(\S+)"), ("ssim", r"All:(\S+)"))
    }
