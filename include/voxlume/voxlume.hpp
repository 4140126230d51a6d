/// Voxlume: a path tracer for voxel worlds and meshes.
///
///     voxlume::Scene scene = voxlume::load_scene("castle.vox");
///     scene.settings.sampling.spp = 64;
///     voxlume::Renderer renderer;
///     const voxlume::Frame frame = renderer.render(scene);
///     voxlume::save_image(renderer.develop(frame.image, scene.settings.film), "castle.png");
///
/// The library never prints and never exits: it reports bad input by throwing `voxlume::Error`.
#pragma once

#include <voxlume/convert.hpp>
#include <voxlume/error.hpp>
#include <voxlume/files.hpp>
#include <voxlume/movie.hpp>
#include <voxlume/parameters.hpp>
#include <voxlume/renderer.hpp>
#include <voxlume/scene.hpp>
#include <voxlume/shapes.hpp>
#include <voxlume/turntable.hpp>
#include <voxlume/world.hpp>
