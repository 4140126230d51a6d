#!/usr/bin/env python3
"""Renders the named scenes, or all of them, with Mitsuba and updates references.txt.

It needs `pip install mitsuba numpy`, and takes a few seconds a scene.
"""

import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import mitsuba as mi
import numpy as np
from scenes import REFERENCES, SCENES, SIDE, block_means, read_references, write_map, write_pictures

mi.set_variant("scalar_rgb")
Transform, UvTransform = mi.ScalarTransform4f, mi.ScalarTransform3f

SPP = 4096  # A square, as the sampler wants.
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)

# Eta and k at 630, 530 and 460 nm. Mitsuba's named metals average whole spectra, and so differ a little.
INDICES = {
    "gold": ([0.184, 0.473, 1.419], [3.066, 2.371, 1.843]),
    "silver": ([0.134, 0.130, 0.143], [3.963, 3.178, 2.567]),
    "copper": ([0.246, 1.081, 1.160], [3.378, 2.593, 2.436]),
    "aluminium": ([1.357, 0.876, 0.646], [7.588, 6.447, 5.590]),
    "brass": ([0.445, 0.573, 0.994], [3.522, 2.568, 1.883]),
}


def rgb(value):
    return {"type": "rgb", "value": np.broadcast_to(value, 3).astype(float).tolist()}


def texture(source, raw=False):
    """A rectangle's v runs up in Mitsuba and down in ours, so both picture and mapping are flipped."""
    bitmap = mi.Bitmap(str(folder / source["file"]))
    np.array(bitmap, copy=False)[:] = np.array(bitmap)[::-1]
    flip = UvTransform().translate([0, 1]).scale([1, -1])
    mapping = UvTransform().translate(source.get("offset", 0)).rotate(-source.get("rotation", 0))
    return {
        "type": "bitmap",
        "bitmap": bitmap,
        "raw": raw,
        "to_uv": flip @ mapping.scale(source.get("scale", 1)) @ flip,
        "wrap_mode": source.get("wrap", "repeat"),
        "filter_type": "nearest" if source.get("nearest") else "bilinear",
    }


def normal_map(source):
    """We read both 127 and 128 as flat, which turns a normal by a quarter of a degree. Mirrors show it."""
    result = texture(source, raw=True)
    centred = np.array(result["bitmap"], "f4") - 127.5
    return result | {"bitmap": mi.Bitmap((centred - np.sign(centred) / 2) / 254 + 0.5)}


def facets(kind, roughness, anisotropy=0):
    if roughness == 0:
        return {"type": kind}
    alpha = roughness**2
    stretched = {"alpha_u": alpha + (1 - alpha) * anisotropy**2, "alpha_v": alpha}
    return {"type": f"rough{kind}", "distribution": "ggx", **(stretched if anisotropy else {"alpha": alpha})}


def two_sided(front):
    return {"type": "twosided", "bsdf": front}


def mix(first, second, weight):
    return {"type": "blendbsdf", "first": first, "second": second, "weight": weight}


def lobes(material, outer_ior):
    kind, ior = material.get("type", "diffuse"), material.get("ior", 1.5)
    color = rgb(material.get("color", 1))
    if "color_texture" in material:
        color = texture(material["color_texture"])
    match kind:
        case "diffuse":
            return two_sided({"type": "diffuse", "reflectance": color})
        case "emissive":
            return {"type": "diffuse", "reflectance": 0.0}
        case "metal":  # Schlick's reflectance, which only the principled BSDF has.
            return {
                "type": "principled",
                "metallic": 1.0,
                "base_color": 0.9,
                "roughness": material["roughness"],
            }
        case "plastic":
            return facets("plastic", material["roughness"]) | {"diffuse_reflectance": color, "int_ior": ior}
        case "clearcoat":
            gloss = {"type": "plastic", "roughness": material["coat_roughness"], "ior": material["coat_ior"]}
            return lobes(material | gloss, outer_ior)
        case "glass":
            indices = {"int_ior": float(ior), "ext_ior": outer_ior, "specular_transmittance": color}
            return facets("dielectric", material.get("roughness", 0)) | indices
        case "thin_glass":
            return {"type": "thindielectric", "int_ior": ior, "ext_ior": outer_ior}
        case "cloud":
            return {"type": "null"}
        case "thin_subsurface":
            through = {"type": "principledthin", "base_color": color, "diff_trans": 2.0}
            return mix(lobes(material | {"type": "diffuse"}, outer_ior), through, material["subsurface"])
    eta, k = INDICES[kind]
    conductor = facets("conductor", material["roughness"], material.get("anisotropy", 0))
    return two_sided(conductor | {"eta": rgb(eta), "k": rgb(k), "specular_reflectance": color})


def bsdf(material, outer_ior=1.0):
    if "layers" in material:
        first, second = material["layers"]
        if "weight_texture" in second:  # The first has its complement.
            weight = texture(second["weight_texture"], raw=True)
        else:
            weight = second["weight"] / (first["weight"] + second["weight"])
        return mix(bsdf(first["material"]), bsdf(second["material"]), weight)
    result = lobes(material, outer_ior)
    if "normal_texture" in material:
        normals = normal_map(material["normal_texture"])
        result = {"type": "normalmap", "normalmap": normals, "bsdf": result, "use_shadowing_function": False}
    if "opacity_texture" in material:
        return {"type": "mask", "opacity": texture(material["opacity_texture"], raw=True), "bsdf": result}
    return (
        {"type": "mask", "opacity": material["opacity"], "bsdf": result} if "opacity" in material else result
    )


def medium(density, albedo, anisotropy=0):
    phase = {"type": "hg", "g": anisotropy} if anisotropy else {"type": "isotropic"}
    most = float(np.max(density))  # A colour may not exceed 1.
    return {
        "type": "homogeneous",
        "sigma_t": rgb(density / most),
        "scale": most,
        "albedo": rgb(albedo),
        "phase": phase,
    }


def shape(item, outer_ior):
    material = item["material"]
    x, y, z = item.get("rotate", (0, 0, 0))
    size = item["radius"] if item["type"] == "sphere" else np.divide(item["size"], 2).tolist()
    place = Transform().translate(item["translate"]).rotate(Z, z).rotate(Y, y).rotate(X, x).scale(size)
    result = {
        "type": item["type"].replace("box", "cube"),
        "to_world": place.rotate(X, -90),  # Its poles and its rectangle's normal are along Z.
        "bsdf": bsdf(material, outer_ior),
    }
    if "emission" in material:
        picture = material.get("emission_texture")
        result["emitter"] = {
            "type": "area",
            "radiance": texture(picture) if picture else rgb(material["emission"]),
        }
    if "attenuation_color" in material:
        result["interior"] = medium(
            -np.log(material["attenuation_color"]) / material["attenuation_distance"], 0
        )
    if "scattering" in material:
        turn = material.get("scattering_anisotropy", 0)
        result["interior"] = medium(material["scattering"], material["scattering_color"], turn)
    return result


def shapes(objects):
    """Each solid glass lies within the one before it."""
    outer_ior = 1.0
    for item in objects:
        yield shape(item, outer_ior)
        if item["material"].get("type") == "glass":
            outer_ior = item["material"].get("ior", 1.5)


def fog_layer(fog):
    """From just under the floor, and so wide that no light comes round it. The camera is above it."""
    top, bottom = fog["height"], -0.002
    return {
        "type": "cube",
        "to_world": Transform().translate([0, (top + bottom) / 2, 0]).scale([60, (top - bottom) / 2, 60]),
        "bsdf": {"type": "null"},
        "interior": medium(fog["density"], fog["color"], fog["anisotropy"]),
    }


def light(source):
    if source["type"] == "directional":
        return source | {"irradiance": rgb(source["irradiance"])}
    if source["type"] == "point":
        return source | {"intensity": rgb(source["intensity"])}
    return {
        "type": "spot",
        "to_world": Transform().look_at(source["position"], source["target"], Y),
        "intensity": rgb(source["intensity"]),
        "beam_width": source["inner_angle"],
        "cutoff_angle": source["outer_angle"],
    }


def environment(source):
    if "map" not in source:
        return {"type": "constant", "radiance": rgb(source["radiance"])}
    # The middle of its maps is toward +Z.
    turn = Transform().rotate(Y, 180 + source.get("rotation", 0))
    file = str(folder / source["map"])
    return {"type": "envmap", "filename": file, "to_world": turn, "scale": source.get("map_strength", 1)}


def sensor(camera):
    place = Transform().look_at(camera["eye"], camera["target"], camera.get("up", Y))
    film = {"type": "hdrfilm", "width": SIDE, "height": SIDE, "rfilter": {"type": "box"}}
    common = {"film": film, "sampler": {"type": "multijitter", "sample_count": SPP}, "to_world": place}
    if camera.get("projection") == "orthographic":
        half = math.dist(camera["eye"], camera["target"]) * math.tan(math.radians(camera["fov"] / 2))
        return common | {"type": "orthographic", "to_world": place.scale([half, half, 1])}
    if lens := camera.get("lens"):
        radius = lens["focal_length"] / lens["f_number"] / 2
        common |= {"type": "thinlens", "aperture_radius": radius, "focus_distance": lens["focus_distance"]}
    return {"type": "perspective", "fov": camera["fov"]} | common


def render(scene):
    parts = [{"type": "volpath", "max_depth": -1, "rr_depth": 12}, sensor(scene["camera"])]
    parts += [*shapes(scene["objects"]), *map(light, scene.get("lights", []))]
    if scene["environment"].get("radiance") != 0:
        parts.append(environment(scene["environment"]))
    if "fog" in scene:
        parts.append(fog_layer(scene["fog"]))
    loaded = mi.load_dict({"type": "scene"} | {f"part{i}": part for i, part in enumerate(parts)})
    return np.array(mi.render(loaded)).ravel().tolist()


references = read_references()
with TemporaryDirectory() as temporary:
    folder = Path(temporary)
    write_pictures(folder)
    write_map(folder / "map.pfm", margin=0)  # Mitsuba puts the first and last rows on the poles.
    for name in sys.argv[1:] or SCENES:
        print(name, file=sys.stderr)
        references[name] = block_means(render(SCENES[name]))
head = f"# Mitsuba {mi.__version__}, {mi.variant()}, {SPP} spp: RGB of each block, in rows from the top.\n"
lines = [
    " ".join([name, *(f"{value:.4g}" for value in references[name])]) for name in SCENES if name in references
]
REFERENCES.write_text(head + "\n".join(lines) + "\n")
