# The Python module. pip runs this file, through pyproject.toml.
cmake_minimum_required(VERSION 3.22)
project(replicurve_python LANGUAGES CXX)

set(REPLICURVE_BUILT "" CACHE PATH "A build of this checkout, whose libraries save compiling them")
set(CMAKE_UNITY_BUILD ON)
if(REPLICURVE_BUILT)
  include(../cmake/Dependencies.cmake)
  include(../cmake/Formats.cmake)
  include(${REPLICURVE_BUILT}/layers.cmake)
else()
  add_subdirectory(.. library EXCLUDE_FROM_ALL)
endif()
include(../cmake/Flags.cmake)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
pybind11_add_module(_core NO_EXTRAS contents.cc module.cc request.cc stubs.cc table.cc)
target_link_libraries(_core PRIVATE replicurve_app)
target_compile_options(_core PRIVATE -O1)  # Quicker to build; the work is in the library.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

add_custom_command(TARGET _core POST_BUILD VERBATIM BYPRODUCTS _core.pyi
  COMMAND Python::Interpreter -c "import _core; print(_core._stubs(), file=open('_core.pyi', 'w'))")
install(TARGETS _core DESTINATION replicurve)
install(FILES ${PROJECT_BINARY_DIR}/_core.pyi DESTINATION replicurve)
