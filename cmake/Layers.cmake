add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${VOXLUME_WERROR}>:-Werror>)
if(VOXLUME_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# The library voxlume_<name>, made of every source under the current folder and linked to the other arguments.
function(voxlume_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(voxlume_${name} STATIC ${sources})
  target_compile_features(voxlume_${name} PUBLIC cxx_std_20)
  target_include_directories(voxlume_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(voxlume_${name} PUBLIC ${ARGN})
  # Precompiling takes as long as it then saves on five sources.
  list(LENGTH sources count)
  if(count GREATER 10)
    target_precompile_headers(voxlume_${name} PRIVATE
      <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <optional> <span> <string> <vector>)
  endif()
endfunction()
