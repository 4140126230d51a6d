"""Run inside Blender: saves a folder's faces and view as scene.blend, ready for Cycles to take one sample."""

import struct
import sys
from math import radians
from pathlib import Path

import bpy  # type: ignore[import-not-found]
from mathutils import Matrix, Vector  # type: ignore[import-not-found]

folder = Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def place(data: object, matrix: object) -> object:
    item = bpy.data.objects.new("", data)
    item.matrix_world = matrix
    scene.collection.objects.link(item)
    return item


def facing(direction: Vector) -> Matrix:
    """The rotation that points a camera or a light along `direction`, with Y up."""
    back = -direction.normalized()
    right = Vector((0, 1, 0)).cross(back).normalized()
    return Matrix((right, back.cross(right), back)).transposed().to_4x4()


mesh = bpy.data.meshes.new("faces")
positions = list(struct.iter_unpack("3f", (folder / "positions").read_bytes()))
mesh.from_pydata(positions, [], list(struct.iter_unpack("4I", (folder / "quads").read_bytes())))
place(mesh, Matrix())

*points, fov_degrees, width, height = struct.unpack("7f2i", (folder / "view").read_bytes())
eye, target = Vector(points[:3]), Vector(points[3:])
camera = bpy.data.cameras.new("camera")
camera.sensor_fit = "VERTICAL"
camera.angle_y = radians(fov_degrees)
camera.clip_end = 4 * (target - eye).length
scene.camera = place(camera, Matrix.Translation(eye) @ facing(target - eye))

sun = bpy.data.lights.new("sun", "SUN")
sun.energy = 3
place(sun, facing(Vector((0.35, -0.67, -0.66))))
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.4, 0.4, 0.4)

scene.render.engine = "CYCLES"
scene.render.resolution_x, scene.render.resolution_y = width, height
scene.render.image_settings.color_mode = "RGB"
scene.cycles.samples = 1
scene.cycles.use_denoising = False
scene.cycles.use_adaptive_sampling = False
bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"), compress=False)
