"""What both peers' scripts share: reading the scene that bench_shading exports, and timing their takes."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]

Record = dict[str, Any]
# Renders so many samples a pixel from a seed, and returns a function that fetches the picture.
Render = Callable[[int, int], Callable[[], Any]]


class Exported:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.json: Record = json.loads((folder / "scene.json").read_text())
        self.settings: Record = self.json["settings"]

    def array(self, mesh: Record, name: str) -> Any:
        """A mesh's positions, triangles, normals or uvs, in rows."""
        values = np.fromfile(self.folder / f"{mesh['name']}.{name}", "u4" if name == "triangles" else "f4")
        return values.reshape(-1, 2 if name == "uvs" else 3)

    def write_takes(self, folder: Path, render: Render) -> None:
        """The time is from the slope between one sample and many, so it leaves out all set-up."""
        spp = self.json["spp"]
        folder.mkdir(parents=True, exist_ok=True)
        few, many = [], []
        for seed in range(self.json["takes"]):
            begin = time.perf_counter()
            render(1, seed)
            middle = time.perf_counter()
            fetch = render(spp, seed)
            few.append(middle - begin)
            many.append(time.perf_counter() - middle)
            np.asarray(fetch(), "f4").tofile(folder / str(seed))
        np.float64((min(many) - min(few)) * spp / (spp - 1)).tofile(folder / "seconds")


def is_lambertian(material: Record) -> bool:
    lobes = "metallic", "specular", "transmission", "coat", "sheen", "subsurface", "diffuse_roughness"
    return not any(material[lobe] for lobe in lobes)


def base_color(material: Record) -> Any:
    """A metal's is its reflectance head on, and that of glass is what a slab of one unit lets through."""
    color, eta, k = (np.array(material[key]) for key in ("color", "metal_eta", "metal_k"))
    if k.any():
        color = color * ((eta - 1) ** 2 + k**2) / ((eta + 1) ** 2 + k**2)
    if material["transmission"]:
        color = color**2 * np.array(material["attenuation_color"]) ** (1 / material["attenuation_distance"])
    return color


def roughness_and_anisotropy(material: Record) -> tuple[float, float]:
    """Disney's two parameters, for the same pair of alphas as ours."""
    across = material["roughness"] ** 2
    along = across + (1 - across) * material["anisotropy"] ** 2
    return (along * across) ** 0.25, min((1 - across / along) / 0.9, 1) if along else 0
