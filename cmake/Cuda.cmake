# Kernels are compiled by nvcc into a fatbin, which the library holds and hands to the driver at run time.
# Nothing links to CUDA, so CMake's CUDA language is not needed.
option(VOXLUME_CUDA "Compile the kernels for CUDA too, if nvcc is there" ON)

# Machine code runs on later cards of the same generation; the driver compiles the PTX for newer ones.
set(VOXLUME_CUDA_CODE sm_75 sm_80 sm_90 compute_75 CACHE STRING "The machine code (sm_) and PTX (compute_) to build")

# Each nvcc refuses a GCC that is newer than itself.
function(voxlume_nvcc_accepts result compiler)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${compiler} -E -x cu /dev/null
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(VOXLUME_HAS_CUDA OFF)
if(VOXLUME_CUDA)
  # 12.0 is the first with C++20, which is as far as 13.0 goes, and so is the language of kernels.
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    find_program(VOXLUME_CUDA_HOST_COMPILER NAMES ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12
      VALIDATOR voxlume_nvcc_accepts DOC "The compiler whose preprocessor and headers nvcc uses")
    if(VOXLUME_CUDA_HOST_COMPILER)
      set(VOXLUME_HAS_CUDA ON)
    else()
      message(WARNING "Building without CUDA: nvcc accepts no compiler here. Name one in VOXLUME_CUDA_HOST_COMPILER.")
    endif()
  endif()
endif()

# Makes the fatbin from one source, and leaves ptxas's report of registers and spills beside it in <fatbin>.log.
function(voxlume_compile_for_cuda fatbin source)
  # All machine code is assembled from the oldest PTX, as making that takes most of the time.
  list(TRANSFORM VOXLUME_CUDA_CODE REPLACE "^[a-z]+_" compute_ OUTPUT_VARIABLE architectures)
  list(SORT architectures COMPARE NATURAL)
  list(GET architectures 0 oldest)
  foreach(code ${VOXLUME_CUDA_CODE})
    string(REGEX REPLACE "^sm_.*" ${oldest} architecture ${code})
    list(APPEND flags -gencode arch=${architecture},code=${code})
  endforeach()
  if(VOXLUME_WERROR)
    list(APPEND flags --Werror=all-warnings)
  endif()
  add_custom_command(OUTPUT ${fatbin} BYPRODUCTS ${fatbin}.log DEPENDS ${source} DEPFILE ${fatbin}.d
    COMMAND sh -c [[log=$1; shift; "$@" 2>"$log" || { cat "$log" >&2; exit 1; }]] sh ${fatbin}.log
      ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${VOXLUME_CUDA_HOST_COMPILER} --fatbin -x cu -std=c++20 ${flags} --resource-usage
      -DVOXLUME_TARGET=cuda -DVOXLUME_ONE_LANE
      -I${PROJECT_SOURCE_DIR}/src ${ARGN} -MD -MF ${fatbin}.d -o ${fatbin} ${source}
    COMMENT "Building CUDA kernels ${fatbin}" VERBATIM)
endfunction()

# Gives one source of a CMake target a fatbin, which it finds in device/cuda/fatbin.hpp.
function(voxlume_embed_fatbin target source fatbin)
  target_sources(${target} PRIVATE ${fatbin})
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${fatbin} COMPILE_DEFINITIONS VOXLUME_FATBIN="${fatbin}")
endfunction()
