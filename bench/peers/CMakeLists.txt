# The peers want a newer libstdc++ and TBB than ours, so their programs link nothing of ours.
set(peer_libraries ${VOXLUME_PEERS}/lib)

function(peer_program name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${name} SYSTEM PRIVATE ${VOXLUME_PEERS}/include)
  target_link_directories(${name} PRIVATE ${peer_libraries})
  target_link_libraries(${name} PRIVATE ${library})
  add_dependencies(bench ${name})
endfunction()

peer_program(bench_embree_rays embree4 embree_rays.cpp embree_trace.cpp)
peer_program(bench_embree_build embree4 embree_build.cpp)
peer_program(bench_ospray ospray ospray_paths.cpp ospray_scene.cpp)
peer_program(bench_ospray_realtime "ospray;OpenImageDenoise" ospray_realtime.cpp ospray_scene.cpp)

# OSPRay always picks the widest of its kernels that the processor runs. To measure it as a processor with only
# AVX2 would run it, this program defines each AVX-512 entry point as a jump to its AVX2 twin.
file(GLOB ospray_kernels ${peer_libraries}/libospray_module_cpu.so.?)
execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${ospray_kernels} OUTPUT_VARIABLE symbols
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+_avx512skx" entries "${symbols}")
list(FILTER entries EXCLUDE REGEX "___") # Mangled names, which only those entry points reach.
list(TRANSFORM entries REPLACE "(.+)_avx512skx"
     "asm(\".text\\\\n.globl \\0\\\\n.type \\0, @function\\\\n\\0: jmp \\1_avx2@PLT\")")
list(JOIN entries ";\n" jumps)
file(CONFIGURE OUTPUT ospray_jumps.cpp CONTENT "@jumps@;\n" @ONLY)

peer_program(bench_ospray_avx2 "ospray;${ospray_kernels}" ospray_paths.cpp ospray_scene.cpp ospray_avx2.cpp
             ${CMAKE_CURRENT_BINARY_DIR}/ospray_jumps.cpp)
set_target_properties(bench_ospray_avx2 PROPERTIES ENABLE_EXPORTS ON)
