"""Runs the built command, and writes small inputs of each format."""

import base64
import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = os.environ.get("VOXLUME_COMMAND", str(ROOT / "build/bin/voxlume"))
SMALL = ("--size", "16x12", "--spp", "1")
CORNERS = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)


def voxlume(*arguments, status=0):
    result = subprocess.run([COMMAND, *arguments], capture_output=True, errors="replace", timeout=300)
    assert result.returncode == status, result.stderr
    return result


def render(*arguments, status=0):
    return voxlume("render", *SMALL, *arguments, status=status)


def files_here():
    return sorted(path.name for path in Path().iterdir())


def png_size(path):
    data = Path(path).read_bytes()
    assert data.startswith(b"\x89PNG")
    assert data[-8:-4] == b"IEND"
    return struct.unpack(">II", data[16:24])


def png_pixels(path):
    """Of a small picture that the command wrote: one IDAT chunk, with the Average filter on every row."""
    data = Path(path).read_bytes()
    width, height = png_size(path)
    step = 4 if data[25] == 6 else 3
    packed = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :])
    pixels, above = [], [0] * (step * (width + 1))
    for y in range(height):
        row = [0] * step
        for value in packed[y * (step * width + 1) + 1 :][: step * width]:
            row.append((value + (row[-step] + above[len(row)]) // 2) % 256)
        pixels += [tuple(row[x : x + step]) for x in range(step, len(row), step)]
        above = row
    return pixels


def pfm_values(path):
    data = Path(path).read_bytes().split(b"\n", 3)[3]
    return struct.unpack(f"<{len(data) // 4}f", data)


def write_scene(path, **members):
    Path(path).write_text(json.dumps({"version": 1, **members}))


def vox():
    size = b"SIZE" + struct.pack("<5I", 12, 0, 2, 1, 1)
    voxels = b"XYZI" + struct.pack("<3I8B", 12, 0, 2, 0, 0, 0, 1, 1, 0, 0, 2)
    return b"VOX " + struct.pack("<I4sII", 150, b"MAIN", 0, len(size + voxels)) + size + voxels


def gltf():
    uri = "data:application/octet-stream;base64," + base64.b64encode(CORNERS).decode()
    positions = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{**positions, "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(CORNERS)}],
        "buffers": [{"uri": uri, "byteLength": len(CORNERS)}],
    }
    return json.dumps(document).encode()


def glb():
    text = gltf() + b" " * (-len(gltf()) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


def ply(faces=1):
    header = (
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    return (header + "0 0 0\n1 0 0\n0 1 0\n" + "3 0 1 2\n" * faces).encode()


def png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">II5B", 1, 1, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(b"\0abc")) + chunk(b"IEND")


INPUTS = {
    ".vox": vox(),
    ".gltf": gltf(),
    ".glb": glb(),
    ".obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    ".ply": ply(),
    ".stl": bytes(80) + struct.pack("<I", 1) + bytes(12) + CORNERS + bytes(2),
    ".json": b'{"version": 1, "objects": [{"type": "sphere"}]}',
    ".png": png(),
    ".jpg": png(),
    ".hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"\x80" * 8,
    ".cube": b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n",
}


def write_input(name):
    """Writes a valid file of the format that `name` ends in, and returns `name`."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(INPUTS[path.suffix])
    return name
