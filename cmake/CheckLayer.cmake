# Fails if a file of a layer includes a header of one that it does not depend on, or does dense
# algebra that belongs in src/linalg. Run with -DFILES=LIST -DALLOWED=LIST -P.

list(JOIN ALLOWED "|" folders)
foreach(file IN LISTS FILES)
  file(STRINGS ${file} wrong REGEX "^#include \"[a-z_]+/")
  list(FILTER wrong EXCLUDE REGEX "\"(replicurve|${folders})/")
  if(NOT file MATCHES "/src/linalg/")
    file(STRINGS ${file} algebra REGEX "cblas_|LAPACKE_|rankUpdate|solveInPlace|selfadjointView")
    list(APPEND wrong ${algebra})
  endif()
  if(wrong)
    message(SEND_ERROR "${file} reaches past its layer (docs/development.md): ${wrong}")
  endif()
endforeach()
