# Finds every library. scripts/packages.txt names the Debian packages that have them.

option(REPLICURVE_STATIC_DEPENDENCIES "Link programs statically, for a quick start" ON)

find_package(Threads REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(cereal 1.3.1 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)

# Asked for a version, Eigen's package would refuse every later major one.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "replicurve needs Eigen 3.4 or later, and found ${Eigen3_VERSION}.")
endif()

# Later versions move fmt::join out of format.h, and fmt::format out of core.h. This header has both.
find_package(fmt 9 REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "SHELL:-include fmt/ranges.h")
endif()

# Defines the target dependency::NAME for libNAME and the folder of HEADER. Further arguments are
# what it links to in turn. A program takes the archive, because loading shared libraries takes
# longer than solving a learning curve. A shared library cannot.
function(find_dependency_library name header)
  find_library(${name}_SHARED ${name} REQUIRED)
  find_library(${name}_ARCHIVE NAMES lib${name}.a ${name})
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  foreach(kind SHARED ARCHIVE)
    add_library(dependency::${name}_${kind} UNKNOWN IMPORTED)
    set_target_properties(dependency::${name}_${kind} PROPERTIES
      IMPORTED_LOCATION ${${name}_${kind}} INTERFACE_LINK_LIBRARIES "${ARGN}")
  endforeach()
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  set(kind $<IF:$<AND:${is_program},$<BOOL:${REPLICURVE_STATIC_DEPENDENCIES}>>,ARCHIVE,SHARED>)
  add_library(dependency::${name} INTERFACE IMPORTED)
  set_target_properties(dependency::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR}
    INTERFACE_LINK_LIBRARIES dependency::${name}_${kind})
endfunction()

# GSL takes its CBLAS from OpenBLAS: linked to its own, it would slow every matrix product tenfold.
find_dependency_library(openblas cblas.h gfortran Threads::Threads)
find_dependency_library(lapacke lapacke.h dependency::openblas)
find_dependency_library(gsl gsl/gsl_roots.h dependency::openblas)
find_dependency_library(csv csv.h)
find_dependency_library(minizip minizip/unzip.h ZLIB::ZLIB)
find_dependency_library(boost_filesystem boost/filesystem.hpp)
find_dependency_library(boost_iostreams boost/iostreams/stream.hpp ZLIB::ZLIB)
find_dependency_library(boost_program_options boost/program_options.hpp)

# Of Ceres, only the header-only Jet and TinySolver are used.
find_path(CERES_INCLUDE_DIR ceres/tiny_solver.h REQUIRED)
file(READ ${CERES_INCLUDE_DIR}/ceres/version.h ceres_version)
string(REGEX MATCH "MAJOR ([0-9]+)[^0-9]+MINOR ([0-9]+)" ceres_version "${ceres_version}")
set(ceres_version ${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
if(ceres_version VERSION_LESS 2.1)
  message(FATAL_ERROR "replicurve needs Ceres 2.1 or later, as in Debian 12 and Ubuntu 24.04, and "
    "found ${ceres_version}. Its headers are enough: name their folder with -DCERES_INCLUDE_DIR.")
endif()

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(GNUPLOT_IOSTREAM_INCLUDE_DIR gnuplot-iostream.h REQUIRED)
