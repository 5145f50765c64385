# The suite's own test, which ci/run-selfcheck runs. Nothing here is installed or known to ctest.

# The faulty driver depends on this name, under which the self-check links to the real one.
file(CONFIGURE OUTPUT placeholder.cpp CONTENT "")
add_library(cuda_real SHARED "${CMAKE_CURRENT_BINARY_DIR}/placeholder.cpp")

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(faulty_driver SHARED ${sources})
target_include_directories(faulty_driver PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(faulty_driver PRIVATE cuda_real CUDA::toolkit ${CMAKE_DL_LIBS})
target_link_options(faulty_driver PRIVATE LINKER:--no-as-needed LINKER:-Bsymbolic)
set_target_properties(faulty_driver PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY faulty SKIP_BUILD_RPATH ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(selfcheck ${sources})
target_link_libraries(selfcheck PRIVATE cuconform_compare cuconform_runner ${CMAKE_DL_LIBS})
add_dependencies(selfcheck faulty_driver)
cuconform_compile_quickly(selfcheck)
