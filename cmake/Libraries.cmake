# cuconform_add_library(<name> <title> <folder>)
#
# Declares a library under test. <name> is its key in records and known issues, and its target is
# CUDA::<name>. fixtures/<folder> drives it, and tests/<folder> is its area.
macro(cuconform_add_library name title folder)
  list(APPEND CUCONFORM_LIBRARIES ${name})
  set(CUCONFORM_${name}_TITLE ${title})
  set(CUCONFORM_${name}_FOLDER ${folder})
endmacro()

cuconform_add_library(cusparse cuSPARSE sparse)
