# cuconform_add_layer(<name> [<target>...])
#
# Makes the static library cuconform_<name> from the sources of the current directory. It can link
# only layers that exist already, and include only what it links: layers.txt gets a line with its
# folder and the folders below it, to which a host test holds its includes.
function(cuconform_add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.hpp *.cpp *.cu)
  add_library(cuconform_${name} STATIC ${sources})
  target_include_directories(cuconform_${name} PUBLIC "${PROJECT_SOURCE_DIR}"
                                                      "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(cuconform_${name} PUBLIC ${ARGN})

  file(RELATIVE_PATH folders "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  list(FILTER ARGN INCLUDE REGEX "^cuconform_")
  foreach(lower IN LISTS ARGN)
    get_property(its TARGET ${lower} PROPERTY CUCONFORM_FOLDERS)
    list(APPEND folders ${its})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set_property(TARGET cuconform_${name} PROPERTY CUCONFORM_FOLDERS ${folders})
  list(JOIN folders " " line)
  file(APPEND "${PROJECT_BINARY_DIR}/layers.txt" "${line}\n")
endfunction()

file(WRITE "${PROJECT_BINARY_DIR}/layers.txt" "")
