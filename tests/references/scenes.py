"""Small scene files, each about one thing that Mitsuba models as we do, and the pictures that they read."""

import math
import random
import struct
import zlib
from pathlib import Path

REFERENCES = Path(__file__).with_name("references.txt")
SIDE, BLOCKS = 32, 4  # Pixels and blocks across a picture.

DARK = {"radiance": 0}
MAP = {"map": "map.pfm"}
CLOSE = {"eye": [0, 2.2, 3.6], "target": [0, 1, 0], "fov": 30}
WIDE = {"eye": [0, 5, 7], "target": [0, 0.5, 0], "fov": 35}


def sphere(material, radius=1, place=(0, 1.01, 0)):
    return {"type": "sphere", "radius": radius, "translate": place, "material": material}


def rectangle(material, side, place=(0, 0, 0), turn=(0, 0, 0)):
    return {"type": "rectangle", "size": side, "translate": place, "rotate": turn, "material": material}


def box(material, side, place, turn=(0, 0, 0)):
    return rectangle(material, side, place, turn) | {"type": "box"}


def card(material):
    """Nearly fills the close view."""
    return rectangle(material, 2, (0, 1, 0), (60, 0, 0))


def glow(radiance, **more):
    return {"type": "emissive", "emission": radiance, "emit_both_sides": False, **more}


def glass(**more):
    return {"type": "glass", **more}


FLOOR = rectangle({"color": [0.6, 0.5, 0.4]}, 12)
RED = {"color": [0.8, 0.3, 0.2]}
STILL_LIFE = [FLOOR, sphere(RED), box({"color": [0.3, 0.5, 0.8]}, 1, (1.7, 0.51, 1), (0, 30, 0))]
SOFTBOX = rectangle(glow([9, 8, 7]), 3, (-1, 5, 2), (200, 0, 0))


def scene(objects, camera, environment, **more):
    return {
        "version": 1,
        "objects": objects,
        "camera": camera,
        "environment": environment,
        "film": {"width": SIDE, "height": SIDE, "filter": "box"},
        "sampling": {"bounces": 200, "denoise": "off"},
        "ground": {"mode": "off"},
    } | more


def outdoors(*objects):
    return scene([FLOOR, *objects], CLOSE, MAP)


def highlight(material):
    """Nothing else is in view, so even a dark material makes the whole picture."""
    return scene([sphere(material), SOFTBOX], CLOSE, DARK)


def lit_by(*lamps, environment=DARK, **more):
    return scene([*STILL_LIFE, *lamps], WIDE, environment, **more)


def seen_by(**camera):
    return scene(STILL_LIFE, WIDE | camera, MAP)


def many_lamps(sampler):
    """Balls, panels and cubes of unequal powers, out of the camera's sight."""
    unit = random.Random(1).random
    lamps = []
    for i in range(45):
        power = 40 * unit() ** 2
        material = glow([power * (1 + unit()) for _ in range(3)])
        place, tilt = (10 * unit() - 5, 4 + unit(), 7 * unit() - 5), (120 + 120 * unit(), 360 * unit(), 0)
        shapes = (
            sphere(material, 0.15, place),
            rectangle(material, 0.4, place, tilt),
            box(material, 0.2, place, tilt),
        )
        lamps.append(shapes[i % 3])
    result = lit_by(*lamps)
    result["sampling"]["lamps"] = sampler
    return result


def textured(**mapping):
    return outdoors(card({"color": 1, "color_texture": {"file": "colors.png", **mapping}}))


def blend(*layers):
    return outdoors(card({"layers": layers}))


METALS = "gold", "silver", "copper", "aluminium", "brass", "metal"
# Rough, because a perfect mirror in one of Mitsuba's blends comes out too dark.
SILVER = {"type": "silver", "roughness": 0.2}
# Our rough metal gets back light that meets a second facet, and Mitsuba's does not. That light goes with the
# square of the colour, so a dark metal has next to none at any roughness.
DARK_METAL = {"type": "copper", "color": 0.01}
STRETCHED = {"scale": [2.3, 1.6], "offset": [-0.6, -0.3]}
SPOT = {"type": "spot", "position": [-3, 6, 2], "target": [0, 0, 0], "intensity": [90, 80, 60]}
SPOT |= {"inner_angle": 24.99, "outer_angle": 25}
SUN = {"type": "directional", "direction": [1, -1.5, 0.4], "irradiance": [3, 2.5, 2]}

SCENES = {
    "diffuse": outdoors(sphere(RED)),
    **{f"smooth_{name}": outdoors(sphere({"type": name, "roughness": 0})) for name in METALS},
    **{f"rough_{name}": outdoors(sphere({"type": name, "roughness": 0.2})) for name in METALS},
    "very_rough_metal": highlight(DARK_METAL | {"roughness": 0.7}),
    "anisotropic_metal": highlight(DARK_METAL | {"roughness": 0.35, "anisotropy": 0.7}),
    "gloss": highlight({"type": "plastic", "color": 0, "roughness": 0.5}),
    "coat": highlight({"type": "clearcoat", "color": 0, "coat_roughness": 0.4, "coat_ior": 1.7}),
    "smooth_glass": outdoors(sphere(glass())),
    "tinted_glass": outdoors(box(glass(color=[0.9, 0.7, 0.5], ior=1.7), 1.3, (0, 1.1, 0), (20, 30, 0))),
    "rough_glass": scene(
        [
            box(glass(roughness=0.2), [4, 4, 0.1], (0, 1, 0), (-18, 0, 0)),
            sphere(glow(20), 0.7, (0.2, 0.4, -2)),
        ],
        CLOSE,
        DARK,
    ),
    "thin_glass": outdoors(sphere({"type": "thin_glass", "ior": 1.8})),
    "nested_glass": outdoors(sphere(glass(ior=1.33)), sphere(glass(ior=1.9), 0.6)),
    "bubble": outdoors(sphere(glass()), sphere(glass(ior=1), 0.5)),
    "absorbing_glass": outdoors(sphere(glass(attenuation_color=[0.8, 0.5, 0.3], attenuation_distance=1.5))),
    "milky_glass": outdoors(sphere(glass(scattering=1.5, scattering_color=[0.95, 0.8, 0.6]))),
    "cloud": scene(
        [
            FLOOR,
            sphere(
                {
                    "type": "cloud",
                    "scattering": 2,
                    "scattering_color": [0.9, 0.8, 0.6],
                    "scattering_anisotropy": 0.4,
                }
            ),
            SOFTBOX,
        ],
        CLOSE,
        DARK,
    ),
    "thin_diffuse": outdoors(card(RED | {"type": "thin_subsurface", "subsurface": 0.7})),
    "blend": blend({"material": RED, "weight": 3}, {"material": SILVER, "weight": 1}),
    "textured_blend": blend(
        {"material": RED, "weight_texture": {"file": "greys.png", "low": 1, "high": 0}},
        {"material": SILVER, "weight_texture": {"file": "greys.png"}},
    ),
    "opacity": scene([FLOOR, card(RED | {"opacity": 0.4}), SOFTBOX], CLOSE, DARK),
    "opacity_mask": scene(
        [FLOOR, card(RED | {"opacity_texture": {"file": "greys.png"}}), SOFTBOX], CLOSE, DARK
    ),
    **{f"texture_{wrap}": textured(wrap=wrap, **STRETCHED) for wrap in ("repeat", "clamp", "mirror")},
    "texture_nearest": textured(nearest=True),
    "texture_turned": textured(rotation=25, **STRETCHED),
    "normal_map": scene(
        [card(RED | {"normal_texture": {"file": "normals.png"}})],
        CLOSE,
        DARK,
        lights=[SUN | {"direction": [1, -1.5, -1]}],
    ),
    "normal_map_on_metal": scene(
        [card(SILVER | {"roughness": 0, "normal_texture": {"file": "normals.png"}})],
        CLOSE,
        MAP | {"rotation": 90},
    ),
    "area_lamp": lit_by(SOFTBOX),
    "sphere_lamp": lit_by(sphere(glow([30, 25, 20]), 0.6, (-2, 4, 1))),
    "textured_lamp": lit_by(
        rectangle(glow(1, emission_texture={"file": "colors.png"}), 4, (-2, 2.01, 0), (0, 0, -90))
    ),
    "lamps_by_power": many_lamps("power"),
    "lamps_by_tree": many_lamps("tree"),
    "point_light": lit_by(lights=[{"type": "point", "position": [-2, 3, 2], "intensity": [30, 25, 20]}]),
    "spot_light": lit_by(lights=[SPOT]),
    "directional_light": lit_by(lights=[SUN]),
    "constant_environment": lit_by(environment={"radiance": [0.8, 1, 1.3]}),
    "map": lit_by(environment=MAP),
    "turned_map": lit_by(environment=MAP | {"rotation": 110, "map_strength": 2}),
    "fog_in_sun": lit_by(
        lights=[SUN], fog={"density": 0.25, "color": [0.9, 0.8, 0.7], "anisotropy": 0.5, "height": 2.5}
    ),
    "fog_in_spot": lit_by(
        lights=[SPOT], fog={"density": 0.15, "color": 0.9, "anisotropy": -0.2, "height": 3}
    ),
    "perspective": seen_by(eye=[2, 2, 3], fov=80, up=[0.3, 1, 0]),
    "orthographic": seen_by(projection="orthographic"),
    "thin_lens": seen_by(lens={"f_number": 0.5, "focal_length": 0.6, "focus_distance": 4}),
}


def write_png(path, texel):
    """4x4 texels of three bytes."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + bytes(value for x in range(4) for value in texel(x, y)) for y in range(4))
    chunks = b"IHDR" + struct.pack(">II5B", 4, 4, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def write_map(path, margin=0.5, width=256, height=128):
    """A blue sky with a warm glow to one side. Its first and last rows are `margin` rows from the poles."""
    values = []
    for row in range(height):
        up = 2 * (row + margin) / (height - 1 + 2 * margin) - 1
        for column in range(width):
            warm = 6 * math.exp(-(((column / width - 0.2) / 0.08) ** 2) - ((up - 0.4) / 0.25) ** 2)
            values += 0.3 + warm, 0.4 + 0.1 * up + 0.8 * warm, 0.5 + 0.4 * up + 0.5 * warm
    path.write_bytes(f"PF\n{width} {height}\n-1\n".encode() + struct.pack(f"<{len(values)}f", *values))


def write_pictures(folder):
    def normal(x, y):
        right, up = 0.1 * x - 0.15, 0.1 * ((x + y) % 4) - 0.15
        return [round(127.5 * (1 + part)) for part in (right, up, math.sqrt(1 - right**2 - up**2))]

    write_png(folder / "colors.png", lambda x, y: (60 + 60 * x, 240 - 60 * y, 60 + 90 * ((x + 2 * y) % 3)))
    write_png(folder / "greys.png", lambda x, y: [17 * (4 * y + x)] * 3)
    write_png(folder / "normals.png", normal)
    write_map(folder / "map.pfm")


def block_means(values):
    """Of a picture's red, green and blue values in rows: the same for its blocks."""
    step = SIDE // BLOCKS
    means = [0.0] * (3 * BLOCKS**2)
    for i, value in enumerate(values):
        row, column = divmod(i // 3, SIDE)
        means[3 * (row // step * BLOCKS + column // step) + i % 3] += value / step**2
    return means


def read_references():
    lines = map(str.split, REFERENCES.read_text().splitlines()[1:])
    return {name: list(map(float, values)) for name, *values in lines}
