# What kernels and their models on the host compute alike. It needs no CUDA.
cuconform_add_layer(math)
set_target_properties(cuconform_math PROPERTIES LINKER_LANGUAGE CXX)
