"""Renders an exported scene with Cycles, into a folder under cycles/ for each mode."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]
import numpy as np  # type: ignore[import-not-found, unused-ignore]
from exported import Exported, Record, base_color, is_lambertian, roughness_and_anisotropy
from mathutils import Matrix  # type: ignore[import-not-found]

# Blender's Z is up, and the middle of its maps is toward +X.
TO_BLENDER = Matrix([(0, 0, -1), (-1, 0, 0), (0, 1, 0)]).to_4x4()

exported = Exported(Path(sys.argv[1]).resolve())
settings = exported.settings
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def place(data: Any, matrix: Any) -> Any:
    item = bpy.data.objects.new("", data)
    item.matrix_world = TO_BLENDER @ matrix
    scene.collection.objects.link(item)
    return item


def node(tree: Any, kind: str, inputs: dict[Any, Any], **properties: Any) -> Any:
    """Each input is a value or another node's output."""
    result = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(result, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, result.inputs[name])
        else:
            result.inputs[name].default_value = value
    return result.outputs


def texture(tree: Any, source: Record, color_space: str) -> Any:
    image = bpy.data.images.load(str(exported.folder / source["file"]))
    image.colorspace_settings.name = color_space
    image.alpha_mode = "CHANNEL_PACKED"
    (across, down), (left, top) = source["scale"], source["offset"]
    inputs = {}
    if (across, down, left, top) != (1, 1, 0, 0):
        terms = {0: node(tree, "TexCoord", {})["UV"], 1: (across, down, 1), 2: (left, 1 - down - top, 0)}
        inputs[0] = node(tree, "VectorMath", terms, operation="MULTIPLY_ADD")[0]
    return node(
        tree, "TexImage", inputs, image=image, interpolation="Closest" if source["nearest"] else "Linear"
    )


def principled(material: Record) -> Record:
    roughness, anisotropic = roughness_and_anisotropy(material)
    return {
        "Metallic": material["metallic"],
        "Roughness": roughness,
        "IOR": material["ior"],
        "Diffuse Roughness": material["diffuse_roughness"],
        "Specular IOR Level": material["specular"] / 2,
        "Anisotropic": anisotropic,
        "Anisotropic Rotation": material["anisotropy_rotation"] / 360,
        "Transmission Weight": material["transmission"],
        "Subsurface Weight": material["subsurface"],
        "Subsurface Radius": material["subsurface_distance"],
        "Subsurface Scale": 4 * np.pi,  # Cycles divides the radius by this to get Burley's length.
        "Coat Weight": material["coat"],
        "Coat Roughness": material["coat_roughness"],
        "Coat IOR": material["coat_ior"],
        "Sheen Weight": material["sheen"],
        "Sheen Roughness": material["sheen_roughness"],
        "Sheen Tint": (*material["sheen_color"], 1),
        "Thin Film Thickness": material["film_thickness"] if material["iridescence"] else 0,
        "Thin Film IOR": material["film_ior"],
    }


def shader(tree: Any, material: Record) -> Any:
    """The principled BSDF, unless a cheaper one does the same."""
    if any(material["emission"]):
        return node(tree, "Emission", {"Color": (*material["emission"], 1)})[0]
    textures, tint = material["textures"], base_color(material)
    inputs: dict[Any, Any] = {0: (*tint, 1)}
    if source := textures.get("color"):
        factors = {0: texture(tree, source, "sRGB")[0], 1: tint}
        inputs[0] = node(tree, "VectorMath", factors, operation="MULTIPLY")[0]
    if source := textures.get("normal"):
        bumps = {"Color": texture(tree, source, "Non-Color")[0], "Strength": material["normal_scale"]}
        inputs["Normal"] = node(tree, "NormalMap", bumps)[0]
    if material["anisotropy"]:
        inputs["Tangent"] = node(tree, "Tangent", {}, direction_type="UV_MAP")[0]
    if is_lambertian(material):
        result = node(tree, "BsdfDiffuse", inputs)[0]
    else:
        result = node(tree, "BsdfPrincipled", inputs | principled(material), subsurface_method="BURLEY")[0]
    if mask := textures.get("opacity"):
        opacity = texture(tree, mask, "Non-Color")["Alpha" if mask["channel"] == 3 else "Color"]
        if cutoff := material["alpha_cutoff"]:
            opacity = node(tree, "Math", {0: opacity, 1: cutoff}, operation="GREATER_THAN")[0]
        result = node(tree, "MixShader", {0: opacity, 1: node(tree, "BsdfTransparent", {})[0], 2: result})[0]
    return result


def add_mesh(record: Record) -> None:
    source = exported.json["materials"][record["material"]]
    material = bpy.data.materials.new("")
    material.node_tree.nodes.clear()
    node(material.node_tree, "OutputMaterial", {"Surface": shader(material.node_tree, source)})
    material.cycles.emission_sampling = "FRONT_BACK" if source["emit_both_sides"] else "FRONT"

    mesh = bpy.data.meshes.new("")
    triangles, normals = exported.array(record, "triangles"), exported.array(record, "normals")
    mesh.from_pydata(exported.array(record, "positions").tolist(), [], triangles.tolist(), not normals.size)
    uvs = exported.array(record, "uvs")[triangles] * (1, -1) + (0, 1)
    mesh.uv_layers.new().uv.foreach_set("vector", uvs.ravel())
    if normals.size:
        mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT").data.foreach_set(
            "vector", normals.ravel()
        )
    mesh.materials.append(material)
    place(mesh, Matrix())


def add_round_lamp(record: Record) -> None:
    light = bpy.data.lights.new("", "POINT")
    brightest = max(record["radiance"])
    light.color = np.array(record["radiance"]) / brightest
    light.energy = brightest * (2 * np.pi * record["radius"]) ** 2
    light.shadow_soft_size = record["radius"]
    light.use_soft_falloff = False
    place(light, Matrix.Translation(record["center"])).visible_camera = True


def add_world() -> None:
    scene.world = bpy.data.worlds.new("")
    tree = scene.world.node_tree
    tree.nodes.clear()
    if "map" in exported.json:
        image = bpy.data.images.load(str(exported.folder / exported.json["map"]))
        color = node(tree, "TexEnvironment", {}, image=image)[0]
    else:
        color = (*settings["environment.radiance"], 1)
    node(tree, "OutputWorld", {"Surface": node(tree, "Background", {"Color": color})[0]})


def add_camera() -> None:
    eye, target, up = (np.array(settings[f"camera.{name}"]) for name in ("eye", "target", "up"))
    right = np.cross(up, eye - target)
    axes = Matrix([right, np.cross(eye - target, right), eye - target]).transposed().normalized()
    camera = bpy.data.cameras.new("")
    camera.sensor_fit = "VERTICAL"
    camera.angle_y = np.radians(settings["camera.fov"])
    scene.camera = place(camera, Matrix.Translation(eye) @ axes.to_4x4())


def configure() -> None:
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = settings["film.width"], settings["film.height"]
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    for kind in "max", "diffuse", "glossy", "transmission":
        setattr(cycles, f"{kind}_bounces", settings["sampling.bounces"] - 1)  # It does not count the first.


def fetch() -> Any:
    path = str(exported.folder / "cycles/last.exr")
    bpy.data.images["Render Result"].save_render(path)
    image = bpy.data.images.load(path)
    return np.reshape(image.pixels[:], (*reversed(image.size), 4))[::-1, :, :3]


def render(spp: int, seed: int) -> Callable[[], Any]:
    scene.cycles.samples, scene.cycles.seed = spp, seed
    scene.update_tag()  # Or its persistent data would keep the old settings.
    bpy.ops.render.render()
    return fetch


for mesh in exported.json["meshes"]:
    add_mesh(mesh)
for lamp in exported.json["round_lamps"]:
    add_round_lamp(lamp)
add_world()
add_camera()
configure()
for mode in "light_tree", "no_light_tree":
    scene.cycles.use_light_tree = mode == "light_tree"
    exported.write_takes(exported.folder / "cycles" / mode, render)
