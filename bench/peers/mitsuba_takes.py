"""Renders an exported scene with Mitsuba's LLVM variant, into a folder under mitsuba/ for each mode."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import mitsuba as mi  # type: ignore[import-not-found, unused-ignore]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
from exported import Exported, Record, base_color, is_lambertian, roughness_and_anisotropy

mi.set_variant("llvm_ad_rgb")
mitsuba: Any = mi  # Most of its names come with the variant.
mitsuba.set_log_level(mitsuba.LogLevel.Error)
exported = Exported(Path(sys.argv[1]))
settings = exported.settings


def rgb(color: Any) -> Record:
    return {"type": "rgb", "value": list(map(float, color))}


def texture(source: Record, convert: Callable[[Any], Any]) -> Record:
    """`convert` takes RGBA as stored, from 0 to 1."""
    bitmap = mitsuba.Bitmap(str(exported.folder / source["file"]))
    texels = np.array(bitmap) / 255
    texels = np.dstack([texels, np.ones(texels.shape[:2])])[..., :4]
    return {
        "type": "bitmap",
        "bitmap": mitsuba.Bitmap(np.ascontiguousarray(convert(texels), "f2")),
        "raw": True,
        "filter_type": "nearest" if source["nearest"] else "bilinear",
        "to_uv": mitsuba.ScalarTransform3f().translate(source["offset"]).scale(source["scale"]),
    }


def linear(srgb: Any) -> Any:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def lobes(material: Record) -> Record:
    """The principled BSDF, unless a cheaper one does the same."""
    tint, source = base_color(material), material["textures"].get("color")
    color = texture(source, lambda texels: linear(texels[..., :3]) * tint) if source else rgb(tint)
    if is_lambertian(material):
        return {"type": "diffuse", "reflectance": color}
    if material["transmission"] == 1 and material["roughness"] == 0:
        return {"type": "dielectric", "int_ior": material["ior"], "specular_transmittance": rgb(tint**0.5)}
    roughness, anisotropic = roughness_and_anisotropy(material)
    weights = {
        "anisotropic": anisotropic,
        "metallic": material["metallic"],
        "spec_trans": material["transmission"],
        "sheen": material["sheen"] * max(material["sheen_color"]),
        "clearcoat": material["coat"],
        "clearcoat_gloss": material["coat"] * (1 - material["coat_roughness"]),
    }
    index = {"eta": material["ior"]} if material["specular"] else {"specular": 0.001}
    # It compiles only the lobes that are named.
    used = {name: weight for name, weight in weights.items() if weight}
    return {"type": "principled", "base_color": color, "roughness": roughness, **index, **used}


def bsdf(material: Record) -> Any:
    result, textures = lobes(material), material["textures"]
    if source := textures.get("normal"):
        result = {"type": "normalmap", "normalmap": texture(source, lambda t: t[..., :3]), "bsdf": result}
    if not material["transmission"]:
        result = {"type": "twosided", "bsdf": result}
    if mask := textures.get("opacity"):
        cutoff, channel = material["alpha_cutoff"], mask["channel"]
        opacity = texture(mask, lambda t: t[..., channel] >= cutoff if cutoff else t[..., channel])
        result = {"type": "mask", "opacity": opacity, "bsdf": result}
    return mitsuba.load_dict(result)


def lamp(radiance: Any, area: float) -> Any:
    """Chosen by its power, which is the best that Mitsuba offers."""
    power = float(np.mean(radiance) * area)
    return mitsuba.load_dict({"type": "area", "radiance": rgb(radiance), "sampling_weight": power})


def mesh(record: Record) -> Any:
    material = exported.json["materials"][record["material"]]
    positions, triangles, normals, uvs = (
        exported.array(record, name) for name in ("positions", "triangles", "normals", "uvs")
    )
    properties = mitsuba.Properties()
    properties["bsdf"] = bsdf(material)
    if any(material["emission"]):
        a, b, c = positions[triangles.T]
        properties["emitter"] = lamp(
            material["emission"], np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        )
    result = mitsuba.Mesh(
        record["name"], len(positions), len(triangles), properties, normals.size > 0, bool(uvs.any())
    )
    buffers = mitsuba.traverse(result)
    arrays = {"vertex_positions": positions, "faces": triangles, "vertex_texcoords": uvs}
    for name, values in arrays.items():
        if values.any():
            buffers[name] = values.ravel()
    buffers.update()
    if normals.size:  # New positions make it compute normals of its own.
        buffers["vertex_normals"] = normals.ravel()
        buffers.update()
    return result


def round_lamp(record: Record) -> Record:
    emitter = lamp(record["radiance"], 4 * np.pi * record["radius"] ** 2)
    black = {"type": "diffuse", "reflectance": 0.0}
    return {
        "type": "sphere",
        "center": record["center"],
        "radius": record["radius"],
        "emitter": emitter,
        "bsdf": black,
    }


def environment() -> list[Record]:
    if "map" in exported.json:
        turn = mitsuba.ScalarTransform4f().rotate([0, 1, 0], 180 + settings["environment.rotation"])
        return [{"type": "envmap", "filename": str(exported.folder / exported.json["map"]), "to_world": turn}]
    radiance = settings["environment.radiance"]
    return [{"type": "constant", "radiance": rgb(radiance)}] if any(radiance) else []


def sensor() -> Record:
    view = (settings[f"camera.{name}"] for name in ("eye", "target", "up"))
    size = {side: settings[f"film.{side}"] for side in ("width", "height")}
    return {
        "type": "perspective",
        "fov": settings["camera.fov"],
        "fov_axis": "y",
        "to_world": mitsuba.ScalarTransform4f().look_at(*view),
        "film": {"type": "hdrfilm", **size, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter"},
    }


def render(integrator: Any, spp: int, seed: int) -> Callable[[], Any]:
    picture = np.array(mitsuba.render(scene, integrator=integrator, spp=spp, seed=seed))
    return lambda: picture


parts = [
    sensor(),
    *environment(),
    *map(mesh, exported.json["meshes"]),
    *map(round_lamp, exported.json["round_lamps"]),
]
scene = mitsuba.load_dict({"type": "scene"} | {f"part{i}": part for i, part in enumerate(parts)})
for depth in 3, 5, 8:
    path = mitsuba.load_dict(
        {"type": "path", "max_depth": settings["sampling.bounces"] + 1, "rr_depth": depth}
    )
    exported.write_takes(exported.folder / f"mitsuba/roulette_from_{depth}", partial(render, path))
