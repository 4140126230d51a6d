/// A strict stand-in for NVIDIA's driver, for one thread at a time. Its environment variables:
///
///   STAND_IN_VERSION    the driver's CUDA version, as in 12040
///   STAND_IN_CARDS      each card's capability, processors and megabytes, as in "75 40 8000 90 132 80000"
///   STAND_IN_ROOM       the bytes that can be allocated, whatever the card claims to have free
///   STAND_IN_FAIL       a function and the call from which it fails, as in "cuMemAlloc_v2 3"
///   STAND_IN_THREAD_NS  how far each thread of a launch moves the events' clock
///   STAND_IN_INTERRUPT  the launch during which the user presses Ctrl-C
#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <list>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "parts.hpp"

using namespace voxlume::stand_in;

Counts stand_in_counts;

struct CUctx_st {
  CUdevice card = 0;
  int owners = 0;
};
struct CUfunc_st {
  std::string name;
};
struct CUmod_st {
  std::string_view image;
  std::list<CUfunc_st> functions;
};
struct CUevent_st {
  std::optional<double> milliseconds;
  bool awaited = false;
};

namespace {

std::string text(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::size_t number(const char* name, std::size_t otherwise) {
  return std::stoull(text(name, std::to_string(otherwise).c_str()));
}

struct Card {
  int capability, processors;
  std::size_t megabytes;
};

std::vector<Card> cards() {
  std::istringstream words(text("STAND_IN_CARDS", "90 132 80000"));
  std::vector<Card> all;
  for (Card card{}; words >> card.capability >> card.processors >> card.megabytes;) all.push_back(card);
  return all;
}

struct State {
  bool started = false, push_failed = false;
  std::size_t calls_of_failing = 0;
  double milliseconds = 0;
  CUctx_st context;
  std::list<CUmod_st> modules;
  std::list<CUevent_st> events;

  ~State() { require(context.owners == 0, "the context is released by the end"); }
} state;

thread_local int pushes = 0;

Card card(CUdevice device) {
  require(state.started, "cuInit comes first");
  // Handles differ from ordinals, so that one is not taken for the other.
  require(device >= 100 && device - 100 < std::ssize(cards()), "a card is named by its handle");
  return cards()[device - 100];
}

CUresult outcome(std::string_view function) {
  std::istringstream words(text("STAND_IN_FAIL", ""));
  std::string name;
  std::size_t from = 0;
  if (!(words >> name >> from) || name != function || ++state.calls_of_failing < from) return CUDA_SUCCESS;
  std::fprintf(stderr, "stand-in: %s fails\n", name.c_str());
  return CUDA_ERROR_UNKNOWN;
}

void require_context() { require(pushes > 0 && state.context.owners > 0, "a live context is current"); }

template <class T>
auto find(std::list<T>& live, const T* handle) {
  require_context();
  const auto found = std::ranges::find(live, handle, [](const T& item) { return &item; });
  require(found != live.end(), "a handle is live");
  return found;
}

}  // namespace

// A function that fails does nothing, except that one that releases something still does so.
#define MAY_FAIL() \
  if (const CUresult result = outcome(__func__)) return result

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

CUresult cuDriverGetVersion(int* version) {
  MAY_FAIL();
  *version = static_cast<int>(number("STAND_IN_VERSION", CUDA_VERSION));
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  require(flags == 0, "cuInit has no flags");
  MAY_FAIL();
  state.started = !cards().empty();
  return state.started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(CUresult error, const char** description) {
  *description = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : nullptr;
  return *description != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int* count) {
  require(state.started, "cuInit comes first");
  MAY_FAIL();
  *count = static_cast<int>(cards().size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  card(ordinal + 100);
  MAY_FAIL();
  *device = ordinal + 100;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  card(device);
  MAY_FAIL();
  std::snprintf(name, room, "Stand-in %d", device - 100);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  MAY_FAIL();
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
    *value = card(device).capability / 10;
  } else if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) {
    *value = card(device).capability % 10;
  } else {
    require(which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, "the stand-in knows the attribute");
    *value = card(device).processors;
  }
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  MAY_FAIL();
  *bytes = card(device).megabytes << 20;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  require(card(device).capability >= 75, "the card can run the kernels");
  require(state.context.owners == 0 || state.context.card == device, "one card is in use");
  MAY_FAIL();
  if (number("STAND_IN_ROOM", 1) == 0) return CUDA_ERROR_OUT_OF_MEMORY;
  state.context = {device, state.context.owners + 1};
  *context = &state.context;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  require(state.context.owners > 0 && state.context.card == device, "only a retained context is released");
  if (--state.context.owners == 0) {
    require(pushes == 0, "every push is popped");
    // What could not be released, for want of a current context, goes with the context.
    require(state.push_failed ||
                (state.modules.empty() && state.events.empty() && stand_in_counts.allocated_bytes == 0),
            "everything is released before its context");
    state.modules.clear();
    state.events.clear();
    release_all();
  }
  return outcome(__func__);
}

CUresult cuCtxPushCurrent(CUcontext context) {
  require(context == &state.context && context->owners > 0, "only a live context is pushed");
  const CUresult result = outcome(__func__);
  if (result == CUDA_SUCCESS) ++pushes;
  if (result != CUDA_SUCCESS) state.push_failed = true;
  return result;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  require_context();
  --pushes;
  *context = &state.context;
  return outcome(__func__);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  struct Header {
    std::uint32_t magic;
    std::uint16_t version, size;
    std::uint64_t rest;
  };
  require_context();
  require(reinterpret_cast<std::uintptr_t>(image) % alignof(Header) == 0, "a fatbin is aligned");
  const auto* header = static_cast<const Header*>(image);
  require(header->magic == 0xba55ed50, "the image is a fatbin");
  MAY_FAIL();
  *module = &state.modules.emplace_back();
  (*module)->image = {static_cast<const char*>(image), header->size + header->rest};
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  state.modules.erase(find(state.modules, module));
  return outcome(__func__);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  // A kernel's machine code has a section of its own.
  require(find(state.modules, module)->image.contains(".text." + std::string(name) + '\0'),
          "the kernel is in the fatbin");
  MAY_FAIL();
  const auto known = std::ranges::find(module->functions, name, &CUfunc_st::name);
  *function = known != module->functions.end() ? &*known : &module->functions.emplace_back(CUfunc_st{name});
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  require_context();
  MAY_FAIL();
  *total = card(state.context.card).megabytes << 20;
  *free = *total - stand_in_counts.allocated_bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  require_context();
  MAY_FAIL();
  Counts& counts = stand_in_counts;
  if (counts.allocated_bytes + bytes > number("STAND_IN_ROOM", card(state.context.card).megabytes << 20)) {
    ++counts.refusals;
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  *address = allocate(bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  require_context();
  release(address);
  return outcome(__func__);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
  require_context();
  MAY_FAIL();
  std::memcpy(locate(to, bytes), from, bytes);
  stand_in_counts.uploaded_bytes += bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
  require_context();
  MAY_FAIL();
  std::memcpy(to, locate(from, bytes), bytes);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z,
                        unsigned threads, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  require_context();
  require(std::ranges::any_of(state.modules,
                              [&](const CUmod_st& module) {
                                return std::ranges::any_of(
                                    module.functions, [&](const CUfunc_st& f) { return &f == function; });
                              }),
          "the kernel's module is loaded");
  require(grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1, "a launch has one dimension");
  require(shared_bytes == 0 && stream == nullptr && extra == nullptr, "a launch is plain");
  MAY_FAIL();
  const std::size_t count = run_kernel(function->name, blocks, threads, arguments[0]);
  state.milliseconds += 1e-6 * static_cast<double>(count * number("STAND_IN_THREAD_NS", 1));
  stand_in_counts.largest_launch = std::max(stand_in_counts.largest_launch, count);
  if (++stand_in_counts.launches == number("STAND_IN_INTERRUPT", 0)) std::raise(SIGINT);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  require_context();
  require((flags & CU_EVENT_DISABLE_TIMING) == 0, "an event keeps time");
  MAY_FAIL();
  *event = &state.events.emplace_back();
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  state.events.erase(find(state.events, event));
  return outcome(__func__);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  require(stream == nullptr, "an event is in the kernels' stream");
  MAY_FAIL();
  *find(state.events, event) = {state.milliseconds};
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  MAY_FAIL();
  find(state.events, event)->awaited = true;
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  require(find(state.events, start)->milliseconds && find(state.events, end)->milliseconds && end->awaited,
          "both events are recorded, and the last is awaited");
  MAY_FAIL();
  *milliseconds = static_cast<float>(*end->milliseconds - *start->milliseconds);
  return CUDA_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
