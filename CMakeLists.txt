cmake_minimum_required(VERSION 3.22)
project(replicurve VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Learning curves from statistical physics, checked by simulation")

option(REPLICURVE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(REPLICURVE_INSTALL "Build and install what a package holds" ${PROJECT_IS_TOP_LEVEL})
option(REPLICURVE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # In a unity build, a layer is one file.

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Formats.cmake)
include(cmake/Flags.cmake)

# One library for each folder of sources; the arguments after the folder are what it links to.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(replicurve_${name} STATIC ${sources})
  target_include_directories(replicurve_${name} PUBLIC include src .)
  target_link_libraries(replicurve_${name} PUBLIC ${ARGN})
  set(layers ${layers} replicurve_${name} PARENT_SCOPE)
endfunction()

set(layers)
add_layer(support src/support
  Eigen3::Eigen fmt::fmt cereal::cereal dependency::gsl dependency::lapacke Threads::Threads)
add_layer(model src/model replicurve_support)
add_layer(io src/io replicurve_model dependency::boost_iostreams FastFloat::fast_float
  nlohmann_json::nlohmann_json dependency::csv dependency::minizip)
add_layer(theory theory replicurve_model Boost::headers)
add_layer(validation validation replicurve_model Boost::headers)
add_layer(networks networks replicurve_validation)
add_layer(plots plots replicurve_io dependency::boost_filesystem)
add_layer(study src/study replicurve_theory replicurve_networks replicurve_plots)

# Eigen frees a matrix by the caller's alignment, which would otherwise change with -march.
set(eigen_alignment EIGEN_MAX_ALIGN_BYTES=64)
target_compile_features(replicurve_support PUBLIC cxx_std_20)
target_compile_definitions(replicurve_support PUBLIC EIGEN_USE_BLAS ${eigen_alignment})
target_compile_definitions(replicurve_study PRIVATE REPLICURVE_VERSION="${PROJECT_VERSION}")
target_include_directories(replicurve_theory SYSTEM PUBLIC ${CERES_INCLUDE_DIR})
target_include_directories(replicurve_validation SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_include_directories(replicurve_plots SYSTEM PRIVATE ${GNUPLOT_IOSTREAM_INCLUDE_DIR})
target_link_libraries(replicurve_io PRIVATE dependency::expat ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(replicurve_io PRIVATE ${loaded_definitions})
target_include_directories(replicurve_io SYSTEM PRIVATE ${loaded_include_dirs})
add_library(replicurve::replicurve ALIAS replicurve_study)
export(TARGETS ${layers} FILE layers.cmake)  # For python/CMakeLists.txt.

file(GLOB sources CONFIGURE_DEPENDS src/cli/*.cc)
add_executable(replicurve ${sources})
target_link_libraries(replicurve PRIVATE
  replicurve::replicurve dependency::boost_program_options ${CMAKE_DL_LIBS})
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/replicurve)
target_compile_definitions(replicurve PRIVATE REPLICURVE_PLUGIN_FOLDER="${plugin_folder}")

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 COMPONENTS CXX)
if(MPI_FOUND)
  add_library(replicurve_mpi MODULE src/mpi/job.cc)
  set_target_properties(replicurve_mpi PROPERTIES PREFIX "")
  target_include_directories(replicurve_mpi PRIVATE include src)
  target_link_libraries(replicurve_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(replicurve replicurve_mpi)
endif()

if(REPLICURVE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(REPLICURVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_executable(time_library EXCLUDE_FROM_ALL bench/time_library.cc)
  target_link_libraries(time_library PRIVATE replicurve::replicurve)
endif()
