# Compilers and their options.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
             -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
# Failures name files as the repository does, wherever it was built.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CUCONFORM_WERROR})

if(CUCONFORM_CUDA)
  find_package(CUDAToolkit 12.0 REQUIRED)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES all-major)
  endif()
  # CMake 3.25 knows no C++20 flag for nvcc 13, so kernels and their headers are C++17.
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # An installed tree finds the tested libraries in this toolkit, or else where other machines keep theirs.
  set(CUCONFORM_USUAL_RPATH "$ORIGIN/../lib" "/usr/local/cuda-${CUDAToolkit_VERSION_MAJOR}/lib64"
                            /usr/local/cuda/lib64)
  set(CMAKE_INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}" ${CUCONFORM_USUAL_RPATH})
endif()

# For code whose speed does not matter: it compiles in little over half the time.
function(cuconform_compile_quickly target)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-Og>")
endfunction()

# Puts a program at the same place in the build tree and in the installed one, with the same run
# path. CMake would otherwise pad it with empty entries, which mean the current directory.
function(cuconform_place target directory name)
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${directory}")
  install(TARGETS ${target} RUNTIME DESTINATION ${directory})
endfunction()
