# libcuda, NVML and cuSPARSE are loaded at run time, so that the probe starts on any machine.
cuconform_add_layer(machine cuconform_core cuconform_kernels ${CMAKE_DL_LIBS})
list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
set_property(SOURCE evidence.cpp PROPERTY COMPILE_DEFINITIONS
             CUCONFORM_ARCHITECTURES="${architectures}")
# What the speed of the CPU reference depends on.
set(build "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_BUILD_TYPE}")
if(CUCONFORM_PORTABLE)
  string(APPEND build ", portable")
endif()
set_property(SOURCE host.cpp PROPERTY COMPILE_DEFINITIONS CUCONFORM_BUILD="${build}")

add_executable(probe probe/main.cpp)
target_link_libraries(probe PRIVATE cuconform_machine)
cuconform_place(probe libexec cuconform-probe)
add_dependencies(cuconform probe)

# It loads cuSPARSE at run time, and must find the one that the suites link.
get_filename_component(sparse_directory "${CUDA_cusparse_LIBRARY}" DIRECTORY)
if(NOT sparse_directory IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  set_property(TARGET probe APPEND PROPERTY INSTALL_RPATH "${sparse_directory}")
endif()
cuconform_compile_quickly(cuconform_machine)
