find_package(GIF REQUIRED)
pkg_check_modules(bare_codecs REQUIRED IMPORTED_TARGET
  libheif libjpeg libjxl libtiff-4 libwebp spng)
motifind_program(bench_bare_decode SOURCES bare_decode.cpp LINKS GIF::GIF PkgConfig::bare_codecs)

add_library(bench_bare_calls MODULE bare_calls.cpp)
motifind_configure(bench_bare_calls)
set_target_properties(bench_bare_calls PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(bench_bare_calls PRIVATE motifind::motifind)

add_library(bench_hold_to_avx2 MODULE hold_to_avx2.cpp)
set_target_properties(bench_hold_to_avx2 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(bench_hold_to_avx2 PRIVATE PkgConfig::highway)

motifind_program(bench_crop_vectors SOURCES crop_vectors.cpp)

add_library(bench_read_floor MODULE read_floor.cpp)
motifind_configure(bench_read_floor)
set_target_properties(bench_read_floor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(bench_read_floor PRIVATE .)
target_link_libraries(bench_read_floor PRIVATE motifind_base PkgConfig::highway)
