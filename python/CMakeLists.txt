find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(motifind_python NB_SUPPRESS_WARNINGS NOMINSIZE ${bindings})
motifind_configure(motifind_python)
target_link_libraries(motifind_python PRIVATE motifind::motifind fmt::fmt)
target_compile_definitions(motifind_python PRIVATE MOTIFIND_VERSION="${PROJECT_VERSION}")

# With this folder on PYTHONPATH, the package runs from the build tree.
set(package ${CMAKE_CURRENT_BINARY_DIR}/motifind)
set_target_properties(motifind_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS motifind/*.py*)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(wheel/Wheel.cmake)
endif()
