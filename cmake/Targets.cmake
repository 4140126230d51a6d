# The CPU targets that kernels are compiled for, and the flags of each.
find_package(hwy REQUIRED)

set(VOXLUME_TARGETS scalar)
set(VOXLUME_FLAGS_scalar -DVOXLUME_ONE_LANE -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(VOXLUME_ISAS avx512 avx2 sse4 CACHE STRING "The instruction sets to build kernels for, the widest first")
  list(PREPEND VOXLUME_TARGETS ${VOXLUME_ISAS})
  set(VOXLUME_FLAGS_sse4 -march=x86-64-v2)
  set(VOXLUME_FLAGS_avx2 -march=x86-64-v3 -mtune=skylake -ffp-contract=fast)
  set(VOXLUME_FLAGS_avx512 -march=x86-64-v4 -mtune=skylake-avx512 -mprefer-vector-width=512 -ffp-contract=fast)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Constants come from memory, where they cost nothing, rather than through a general register.
    list(APPEND VOXLUME_FLAGS_avx512 -mtune-ctrl=^inter_unit_moves_to_vec)
    list(APPEND VOXLUME_FLAGS_avx2 -mtune-ctrl=^inter_unit_moves_to_vec)
    # A packet that is copied in halves stalls the next load of a whole vector.
    list(APPEND VOXLUME_FLAGS_avx512 -mmove-max=512)
    list(APPEND VOXLUME_FLAGS_avx2 -mmove-max=256)
  endif()
endif()

# The option by which a source learns of them: VOXLUME_ISAS(X) is X(avx512) X(avx2) and so on.
list(TRANSFORM VOXLUME_ISAS REPLACE ".+" "X(\\0)" OUTPUT_VARIABLE calls)
string(CONCAT VOXLUME_ISAS_MACRO "-DVOXLUME_ISAS(X)=" ${calls})

# Compiles the sources of a CMake target as kernels of one CPU target.
function(voxlume_compile_for library target)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${library} SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  # Linters see the same kernels on the widest and narrowest targets.
  if(target MATCHES "sse4|avx2")
    set_target_properties(${library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  # Highway's assertions are in its library, which is not linked.
  target_compile_definitions(${library} PRIVATE VOXLUME_TARGET=${target} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES
    HWY_IS_DEBUG_BUILD=0)
  # Lanes are read as arrays of numbers and packets as arrays of lanes, hence no strict aliasing. Stores to
  # queues read the lanes that they then discard, which GCC reports as uninitialised.
  target_compile_options(${library} PRIVATE ${VOXLUME_FLAGS_${target}} -fno-strict-aliasing -fno-math-errno
    -fno-exceptions -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    "$<$<BOOL:${VOXLUME_SANITIZE}>:-O1;-fno-sanitize-address-use-after-scope>")
endfunction()
