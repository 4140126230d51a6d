#pragma once

#include "layout/material.hpp"

namespace voxlume::device {

/// Written by `tabulate.cpp` when the library is built.
extern const layout::AlbedoTables albedo_tables;

}  // namespace voxlume::device
