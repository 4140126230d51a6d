add_library(voxlume_device STATIC targets.cpp cpu/cpu_device.cpp gpu/gpu_device.cpp gpu/host_machine.cpp)
target_link_libraries(voxlume_device PUBLIC voxlume_base)

add_executable(voxlume_tabulate albedo/tabulate.cpp)
voxlume_compile_for(voxlume_tabulate scalar)
# It is run by every build, so it is always made to be quick.
target_compile_options(voxlume_tabulate PRIVATE -O2 -fno-sanitize=all)
set_target_properties(voxlume_tabulate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT albedo_tables.cc COMMAND voxlume_tabulate albedo_tables.cc DEPENDS voxlume_tabulate)
target_sources(voxlume_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/albedo_tables.cc)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/albedo_tables.cc PROPERTIES COMPILE_OPTIONS -Wno-missing-braces)

foreach(target ${VOXLUME_TARGETS})
  if(target STREQUAL scalar)
    add_library(voxlume_kernels_scalar OBJECT gpu/target/kernels.cpp)
  else()
    add_library(voxlume_kernels_${target} OBJECT cpu/target/entry.cpp cpu/target/queues.cpp cpu/target/strip.cpp
      cpu/target/tile.cpp cpu/target/trace.cpp)
  endif()
  voxlume_compile_for(voxlume_kernels_${target} ${target})
  target_sources(voxlume_device PRIVATE $<TARGET_OBJECTS:voxlume_kernels_${target}>)
endforeach()

voxlume_add_passes(voxlume_device ../kernel/realtime/compose.cpp compose show_buffer)
voxlume_add_passes(voxlume_device ../kernel/cache/resolve.cpp resolve_cache)
voxlume_add_passes(voxlume_device ../kernel/texel/merge.cpp pool_texels merge_texels smooth_texels sweep_texels
  compose_texels)
voxlume_add_passes(voxlume_device ../kernel/denoise/denoise.cpp accumulate steady blur)
voxlume_add_passes(voxlume_device ../kernel/denoise/upscale.cpp tame survey upscale)
voxlume_add_passes(voxlume_device ../kernel/denoise/still.cpp finish_guides demodulate pool_variance remodulate restrain)
voxlume_add_passes(voxlume_device ../kernel/trace/heat.cpp measure_costs)
include(effects.cmake)

if(NOT VOXLUME_HAS_CUDA)
  target_sources(voxlume_device PRIVATE cuda/absent.cpp)
  return()
endif()

set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
voxlume_compile_for_cuda(${fatbin} ${CMAKE_CURRENT_SOURCE_DIR}/cuda/kernels.cu)
target_sources(voxlume_device PRIVATE cuda/card.cpp cuda/context.cpp cuda/cuda_machine.cpp cuda/driver.cpp cuda/target.cpp)
voxlume_embed_fatbin(voxlume_device cuda/cuda_machine.cpp ${fatbin})
list(JOIN VOXLUME_CUDA_CODE " " code)
set_source_files_properties(cuda/target.cpp PROPERTIES COMPILE_DEFINITIONS VOXLUME_CUDA_CODE="${code}")
