# What the function below needs when another project calls it, which sees none of this one's variables.
set(variables PROJECT_SOURCE_DIR VOXLUME_TARGETS VOXLUME_HAS_CUDA VOXLUME_CUDA_CODE CUDAToolkit_INCLUDE_DIRS)
list(TRANSFORM VOXLUME_TARGETS PREPEND VOXLUME_FLAGS_ OUTPUT_VARIABLE flags)
set_property(GLOBAL PROPERTY voxlume_variables ${variables} ${flags})
foreach(variable IN LISTS variables flags)
  set_property(GLOBAL PROPERTY voxlume_${variable} "${${variable}}")
endforeach()
unset(flags)

# voxlume_add_passes(<target> <source> <name>...)
#
# Compiles a source of passes for every CPU target and for CUDA, and adds it to a CMake target. That target's
# sources then find voxlume::passes::<name> in the header <stem of the source>_passes.hpp.
function(voxlume_add_passes target source)
  get_property(variables GLOBAL PROPERTY voxlume_variables)
  foreach(variable ${variables})
    get_property(${variable} GLOBAL PROPERTY voxlume_${variable})
  endforeach()
  foreach(text entries declarations definitions includes flags)
    set(${text} "")
  endforeach()
  find_package(hwy REQUIRED)

  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM stem)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_passes)

  foreach(cpu ${VOXLUME_TARGETS})
    set(objects ${target}_${stem}_pass_${cpu})
    add_library(${objects} OBJECT ${source})
    voxlume_compile_for(${objects} ${cpu})
    target_compile_features(${objects} PRIVATE cxx_std_20)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    foreach(name ${ARGN})
      string(APPEND entries "namespace ${cpu} { extern const layout::PassEntry pass_${name}; }\n")
    endforeach()
  endforeach()

  set_property(GLOBAL APPEND PROPERTY voxlume_scalar_passes ${target}_${stem}_pass_scalar)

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
  set_property(SOURCE ${folder}/${stem}_passes.cc PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} PUBLIC ${folder})
endfunction()
