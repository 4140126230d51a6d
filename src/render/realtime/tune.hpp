#pragma once
#include <cstdlib>
#include <string>
namespace voxlume::render {
inline float tune(const char* name, float usual) {
  const char* text = std::getenv((std::string("T_") + name).c_str());
  return text != nullptr ? std::strtof(text, nullptr) : usual;
}
}  // namespace voxlume::render
