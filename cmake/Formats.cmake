# Finds the libraries that read other programs' files. It follows Dependencies.cmake.

find_dependency_library(expat expat.h)

# Finds libNAME, which is not linked but loaded when a file needs it. REPLICURVE_LIBNAME is to be
# defined as the name to load: the soname, with its folder unless the system searches that anyway.
# Debian marks a build without MPI as serial.
function(find_loaded_library name)
  find_library(${name}_LIBRARY NAMES ${name}_serial ${name} REQUIRED)
  find_path(${name}_INCLUDE_DIR ${name}.h PATH_SUFFIXES ${name}/serial REQUIRED)
  file(REAL_PATH ${${name}_LIBRARY} path)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" soname ${path})
  cmake_path(GET path PARENT_PATH folder)
  if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    cmake_path(GET soname FILENAME soname)
  endif()
  string(TOUPPER REPLICURVE_LIB${name} macro)
  set(loaded_definitions ${loaded_definitions} ${macro}="${soname}" PARENT_SCOPE)
  set(loaded_include_dirs ${loaded_include_dirs} ${${name}_INCLUDE_DIR} PARENT_SCOPE)
endfunction()

set(loaded_definitions)
set(loaded_include_dirs)
find_loaded_library(zip)
find_loaded_library(matio)
find_loaded_library(hdf5)
find_loaded_library(readstat)
