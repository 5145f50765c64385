if(CUCONFORM_CUDA)
  cuconform_add_suites(streams AREA streams)
  cuconform_add_suites(per-thread AREA streams PER_THREAD SOURCES streams/default_stream.cpp)

  cuconform_add_suites(copies AREA copies)

  cuconform_add_suites(graphs AREA graphs LINK cuconform_dags)

  cuconform_add_suites(capture AREA capture)

  foreach(name IN LISTS CUCONFORM_LIBRARIES)
    set(folder ${CUCONFORM_${name}_FOLDER})
    cuconform_add_suites(${folder} AREA ${folder} LIBRARY ${name})
  endforeach()

  cuconform_add_suites(perf AREA perf)
  cuconform_add_suites(perf-sparse AREA perf LIBRARY cusparse SOURCES perf/sparse/sparse_speed.cpp)
  cuconform_add_suites(soak AREA soak LINK cuconform_dags)

  foreach(name streams per-thread graphs capture)
    cuconform_compile_quickly(suites_${name})
  endforeach()

  cuconform_write_manifest()
endif()

if(CUCONFORM_HOST_TESTS)
  add_subdirectory(host)
  add_subdirectory(benchmark)
endif()

if(CUCONFORM_CUDA)
  add_subdirectory(selfcheck)
endif()
