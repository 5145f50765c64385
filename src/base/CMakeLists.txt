cuconform_add_layer(base fmt::fmt-header-only cuconform_yaml Threads::Threads)
set_property(SOURCE tree.cpp PROPERTY COMPILE_DEFINITIONS CUCONFORM_VERSION="${PROJECT_VERSION}")
