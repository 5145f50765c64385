foreach(folder base record metrics verdict compare fleet report/format report/run report/compare
               report/fleet runner cli)
  add_subdirectory(${folder})
endforeach()
if(CUCONFORM_CUDA)
  add_subdirectory(machine)
endif()
