find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

motifind_module(base
  SOURCES densities.cpp distance_names.cpp file.cpp hash.cpp memory_budget.cpp natural_order.cpp
    npy.cpp numbers.cpp parallel.cpp text.cpp vector_table.cpp
  LINKS Threads::Threads PkgConfig::xxhash
  TESTS base_test.cpp)
target_include_directories(motifind_base SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
