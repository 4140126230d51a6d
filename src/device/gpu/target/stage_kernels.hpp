/// The GPU's kernels for the three steps of each real-time stage.
#pragma once

#include "device/gpu/target/kernels.hpp"
#include "kernel/realtime/stages.hpp"

namespace voxlume::VOXLUME_TARGET {

struct StageQueues {
  const gpu::Launch& launch;

  VOXLUME_KERNEL void push(const PathRay& next) const {
    VOXLUME_TARGET::push(launch.next, next.ray, next.path);
  }
  VOXLUME_KERNEL void push(int queue, const Connection& c) const {
    VOXLUME_TARGET::push(queue == 0 ? launch.sky : queue == 1 ? launch.lamps : launch.fog, c.ray, c.shadow);
  }
};

template <class S>
struct StageSteps {
  const gpu::Launch& launch;
  S stage{Stage{launch.scene, launch.frame, launch.now, rows_in(launch)}};

  [[nodiscard]] VOXLUME_KERNEL Pixel pixel(int i) const {
    return {i % launch.now.columns, launch.top + i / launch.now.columns};
  }

  VOXLUME_KERNEL void begin(int i) const {
    for (int kind = 0; kind < stage.summed_rows(); ++kind) launch.rows[kind * launch.pixels + i] = {};
    StageQueues queues{launch};
    if constexpr (S::is_sight) {
      queues.push(stage.start(pixel(i).left, pixel(i).y, i));
    } else {
      stage.begin(pixel(i), i, queues);
    }
  }

  VOXLUME_KERNEL void meet([[maybe_unused]] int i) const {
    if constexpr (S::has_paths) {
      PathRay met{read<Ray>(launch.in.rays[i]), read<Path>(launch.in.items[i])};
      const Hit hit = read<Hit>(launch.hits[i]);
      const StageQueues queues{launch};
      if constexpr (S::sees_shadows) {
        typename S::Later later;
        stage.meet(met.ray, met.path, hit, all_lanes(), launch.depth, queues, later);
        VOXLUME_UNROLL
        for (int step = 0; step < S::later_steps; ++step) stage.resume(step, later);
      } else {
        stage.meet(met.ray, met.path, hit, all_lanes(), launch.depth);
      }
      if (S::is_sight) return queues.push(met);
      write(launch.in.rays[i], met.ray);
      write(launch.in.items[i], met.path);
    }
  }

  VOXLUME_KERNEL void finish(int i) const { stage.finish(pixel(i), i); }
};

#define VOXLUME_STEP(name, step) \
  VOXLUME_KERNEL void step##_##name(const gpu::Launch& launch, int i) { StageSteps<name>{launch}.step(i); }
VOXLUME_STAGES(VOXLUME_STEP, begin)
VOXLUME_STAGES(VOXLUME_STEP, meet)
VOXLUME_STAGES(VOXLUME_STEP, finish)
#undef VOXLUME_STEP

}  // namespace voxlume::VOXLUME_TARGET
