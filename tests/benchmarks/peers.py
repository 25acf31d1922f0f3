"""The job that lcdfx does, as stock FFmpeg would be told to do it. The depth is 8-bit grey, white far."""

from dataclasses import dataclass
from pathlib import Path

from clips import FFMPEG, Clip

OPENCL_SOURCE = """
__kernel void panel(__write_only image2d_t target, unsigned int number,
                    __read_only image2d_t cells, __read_only image2d_t fade) {
  const sampler_t exact = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  const int x = get_global_id(0), y = get_global_id(1);
  const float4 plain = read_imagef(cells, exact, (int2)(x / SIDE, y / SIDE));
  const int channel = 6 * (y % SIDE) < 5 * SIDE ? 3 * (x % SIDE) / SIDE : -1;
  const float4 gain = select((float4)(0.425f), (float4)(1.7f), (int4)(0, 1, 2, 3) == channel);
  const float2 place = (float2)((x + 0.5f) / get_image_width(target), (y + 0.5f) / get_image_height(target));
  const float t = read_imagef(fade, smooth, place).x;
  write_imagef(target, (int2)(x, y), mix(min(plain * gain, 1.0f), plain, t));
}
"""


@dataclass(frozen=True)
class Peers:
    scratch: Path
    # Stands in for the pipelines below, as `SCRIPT graph|opencl VIDEO DEPTH OUTPUT_ARGUMENTS...`.
    script: str | None = None

    def command(self, mode: str, clip: Clip, output: list[str]) -> list[str]:
        side = cell_side(clip.width, clip.height)
        if self.script:
            return ["env", f"CELL={side}", self.script, mode, str(clip.video), str(clip.depth), *output]
        inputs = ["-i", str(clip.video), "-i", str(clip.depth), "-filter_complex"]
        shrink = f"[0:v]scale={clip.width // side}:{clip.height // side}:flags=area"
        if mode == "graph":
            return [*FFMPEG, *inputs, filter_graph(shrink, clip, side), *output]
        (self.scratch / "panel.cl").write_text(f"#define SIDE {side}\n{OPENCL_SOURCE}")
        (self.scratch / "nvidia.icd").write_text("libnvidia-opencl.so.1\n")
        graph = (
            f"{shrink},format=rgba,hwupload[cells];[1:v]format=gray,hwupload[fade];"
            f"[cells][fade]program_opencl=inputs=2:source=panel.cl:kernel=panel:size={clip.width}x{clip.height},"
            "hwdownload,format=rgba,format=yuv420p"
        )
        on_gpu = ["-init_hw_device", "opencl=card", "-filter_hw_device", "card"]
        return [
            "env",
            "-C",
            str(self.scratch),
            f"OCL_ICD_VENDORS={self.scratch}",
            *FFMPEG,
            *on_gpu,
            *inputs,
            graph,
            *output,
        ]


def cell_side(width: int, height: int) -> int:
    return 6 * max(1, round(min(width, height) / 540))


def mask_source(size: str, side: int) -> str:
    lit = f"lt(mod(Y,{side}),{side * 5 / 6})"
    stripes = ":".join(
        f"{name}='if({lit}*eq(trunc(mod(X,{side})*3/{side}),{index}),255,64)'"
        for index, name in enumerate("rgb")
    )
    return f"color=size={size}:rate=1:duration=1,format=gbrp,geq={stripes}"


def filter_graph(shrink: str, clip: Clip, side: int) -> str:
    size = f"{clip.width}x{clip.height}"
    return (
        f"{shrink},format=gbrp,scale=size={size}:flags=neighbor,split[cells][plain];"
        f"{mask_source(size, side)}[mask];"
        f"[1:v]format=gbrp,scale=size={size}:flags=bilinear[fade];"
        "[cells][mask]blend=all_mode=multiply[lit];[lit][plain][fade]maskedmerge,format=yuv420p"
    )
