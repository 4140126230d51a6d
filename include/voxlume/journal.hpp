#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace voxlume {

/// Greater than every earlier one in this process, and so never 0.
std::uint64_t next_revision();

/// Which parts of something were changed lately, so that any number of readers can each catch up. No two
/// changes have the same revision, so a copy that went its own way is never taken for the original.
template <class Part>
class Journal {
 public:
  /// Remembers at least the last `keep` changes, and about twice as many at most.
  void note(Part part, std::size_t keep) {
    if (entries_.size() >= 2 * keep) entries_.erase(entries_.begin(), entries_.end() - keep);
    entries_.push_back({next_revision(), part});
  }

  [[nodiscard]] std::uint64_t revision() const { return entries_.empty() ? 0 : entries_.back().revision; }

  /// The parts changed after `then`, sorted and each once. Nothing if that is forgotten, or another's.
  [[nodiscard]] std::optional<std::vector<Part>> since(std::uint64_t then) const {
    std::vector<Part> parts;
    if (then == revision()) return parts;
    auto entry = std::ranges::lower_bound(entries_, then, {}, &Entry::revision);
    if (entry == entries_.end() || entry->revision != then) return std::nullopt;
    while (++entry != entries_.end()) parts.push_back(entry->part);
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    return parts;
  }

 private:
  struct Entry {
    std::uint64_t revision;
    Part part;
  };
  std::vector<Entry> entries_;
};

}  // namespace voxlume
