/// The scenes that are measured: grey, diffuse and flat-shaded, as every peer can show them.
#pragma once

#include <functional>
#include <string>

#include <voxlume/scene.hpp>

#include "common/exchange.hpp"
#include "common/setting.hpp"

namespace voxlume::bench {

struct Subject {
  Setting setting;
  Scene scene;
  std::function<Faces()> faces;  ///< The same shapes, for a peer.
};

/// `name` is "cornell", "sphereflake", "terrain256", "terrain1024" or the path of Sponza's OBJ file.
Subject make_subject(const std::string& name);

}  // namespace voxlume::bench
