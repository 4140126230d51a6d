/// What passes say that they read and write.
#pragma once

#include <span>
#include <string_view>

#include <voxlume/passes.hpp>

namespace voxlume::render {

std::string_view name_of(const Pass& pass);

/// Whether the renderer has a buffer of this name at any point.
bool is_renderers(std::string_view buffer);

/// The first pass that writes the buffer, or null.
const Pass* writer_of(std::string_view buffer, std::span<const Pass> passes);

/// Throws `Error` at the first wrong declaration.
void check(std::span<const Pass> passes);

/// The passes after `glass` that need nothing of a frame but its colour, even by way of other passes.
std::vector<Pass> for_stills(std::vector<Pass> passes);

}  // namespace voxlume::render
