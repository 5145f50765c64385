cuconform_add_layer(kernels cuconform_math CUDA::cudart_static)
