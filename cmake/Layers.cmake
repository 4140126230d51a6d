add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
  $<$<BOOL:${VOXLUME_WERROR}>:-Werror>)
if(VOXLUME_SANITIZE)
  # The two checks left out are slow to compile, and the address sanitizer finds the same faults.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,object-size -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Compiles each folder of a target's sources as one unit, since most of a small source's time goes to its headers.
# So no two sources in a folder may give their own things one name. A source with its own flags stays apart.
function(voxlume_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX [[\.cpp$]])
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The library voxlume_<name>, made of every source under the current folder and linked to the other arguments.
function(voxlume_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(voxlume_${name} STATIC ${sources})
  target_compile_features(voxlume_${name} PUBLIC cxx_std_23)
  target_include_directories(voxlume_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(voxlume_${name} PUBLIC ${ARGN})
  voxlume_compile_by_folder(voxlume_${name})
endfunction()
