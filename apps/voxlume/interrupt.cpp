#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace voxlume::app {
namespace {

/// `timeout` signals both the process and its group, and the two mean one Ctrl-C.
constexpr std::int64_t echo_ms = 50;

std::atomic<std::int64_t> first_ms = 0;
static_assert(decltype(first_ms)::is_always_lock_free);

void on_interrupt(int /*signal*/) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t before_ms = 0;
  if (first_ms.compare_exchange_strong(before_ms, now_ms) || now_ms - before_ms < echo_ms) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

Interrupt::Interrupt() { std::signal(SIGINT, on_interrupt); }

Interrupt::~Interrupt() {
  if (!requested()) std::signal(SIGINT, SIG_DFL);
}

bool Interrupt::requested() { return first_ms != 0; }

}  // namespace voxlume::app
