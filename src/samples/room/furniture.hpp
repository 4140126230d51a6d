/// What stands in the room. Each piece is in metres, rests on the origin and faces +Z.
#pragma once

#include "samples/room/finishes.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {

void add_sofa(const Assembly& sofa, const Finishes& with);
void add_armchair(const Assembly& chair, const Finishes& with, Id<Material> cushion);
void add_coffee_table(const Assembly& table, const Finishes& with);
void add_side_table(const Assembly& table, const Finishes& with);
void add_floor_lamp(const Assembly& lamp, const Finishes& with);
void add_glass_screen(const Assembly& screen, const Finishes& with);
void add_palm(const Assembly& palm, const Finishes& with);

/// Four bars about a rectangle that is centred on the origin.
void add_frame(const Assembly& frame, double width, double height, double bar, double depth,
               Id<Material> material);

}  // namespace voxlume::samples
