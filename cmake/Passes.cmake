# voxlume_add_passes(<target> <source> <name>...)
#
# Compiles a source of passes for every CPU target and for CUDA, and adds it to a CMake target. That target's
# sources then find voxlume::passes::<name> in the header <stem of the source>_passes.hpp.
function(voxlume_add_passes target source)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM stem)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_passes)

  foreach(cpu ${VOXLUME_TARGETS})
    set(objects ${target}_${stem}_${cpu})
    add_library(${objects} OBJECT ${source})
    voxlume_compile_for(${objects} ${cpu})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    foreach(name ${ARGN})
      string(APPEND entries "namespace ${cpu} { extern const layout::PassEntry pass_${name}; }\n")
    endforeach()
  endforeach()

  set(fatbin nullptr)
  if(VOXLUME_HAS_CUDA)
    voxlume_compile_for_cuda(${folder}/${stem}.fatbin ${source})
    voxlume_embed_fatbin(${target} ${folder}/${stem}_passes.cc ${folder}/${stem}.fatbin)
    set(fatbin voxlume_fatbin)
    set(includes "#include \"device/cuda/fatbin.hpp\"\n")
  endif()

  foreach(name ${ARGN})
    string(APPEND declarations "extern const PassCode ${name};\n")
    string(APPEND definitions "const PassCode passes::${name}{\"${name}\"")
    foreach(cpu scalar sse4 avx2 avx512)
      if(cpu IN_LIST VOXLUME_TARGETS)
        string(APPEND definitions ", &${cpu}::pass_${name}")
      else()
        string(APPEND definitions ", nullptr")
      endif()
    endforeach()
    string(APPEND definitions ", ${fatbin}};\n")
  endforeach()

  file(CONFIGURE OUTPUT ${folder}/${stem}_passes.hpp CONTENT
    "#pragma once\nnamespace voxlume {\nstruct PassCode;\nnamespace passes {\n${declarations}}\n}\n")
  file(CONFIGURE OUTPUT ${folder}/${stem}_passes.cc CONTENT
    "#include \"${stem}_passes.hpp\"\n#include \"device/pass_code.hpp\"\n${includes}namespace voxlume {\n${entries}${definitions}}\n")
  target_sources(${target} PRIVATE ${folder}/${stem}_passes.cc)
  set_property(SOURCE ${folder}/${stem}_passes.cc PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src)
  target_include_directories(${target} PUBLIC ${folder})
endfunction()
