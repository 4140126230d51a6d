/// Every stage of `VOXLUME_STAGES`.
#pragma once

#include "kernel/cache/update.hpp"
#include "kernel/realtime/edges.hpp"
#include "kernel/realtime/glass.hpp"
#include "kernel/realtime/lamp_edges.hpp"
#include "kernel/realtime/shading.hpp"
#include "kernel/realtime/visibility.hpp"
#include "kernel/restir/direct.hpp"
#include "kernel/restir/indirect.hpp"
#include "kernel/texel/lighting.hpp"
#include "kernel/view/viewing.hpp"
