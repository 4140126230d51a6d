#include "base/shared_library.hpp"

#include <dlfcn.h>

namespace voxlume {

SharedLibrary::SharedLibrary(const char* name)
    : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)), failure_(handle_ == nullptr ? dlerror() : "") {}

void* SharedLibrary::address_of(const char* name) const { return dlsym(handle_, name); }

}  // namespace voxlume
