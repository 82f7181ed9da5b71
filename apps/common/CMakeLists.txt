add_library(motifind_app_common STATIC csv.cpp json.cpp parsing.cpp)
motifind_configure(motifind_app_common)
target_include_directories(motifind_app_common PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(motifind_app_common
  PUBLIC motifind::motifind nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
