#include "render/ray_query.hpp"

namespace voxlume::render {

void RayQuery::add(Float3 origin, Float3 direction, float t_max) {
  const std::array values{origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, t_max};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (size_ % 16 == 0) columns_[i].resize(size_ + 16);
    columns_[i][size_] = values[i];
  }
  ++size_;
}

double RayQuery::run(const DeviceScene& scene, layout::Query query, bool coherent) {
  t.resize(columns_[0].size());
  source.resize(t.size());
  primitive.resize(t.size());
  const auto column = [&](int i) { return columns_[i].data(); };
  return scene.device().trace(scene.view(),
                              {{column(0), column(1), column(2)},
                               {column(3), column(4), column(5)},
                               column(6),
                               size_,
                               query,
                               coherent},
                              {t.data(), source.data(), primitive.data()});
}

}  // namespace voxlume::render
