# Runs on every build, so that the commit is never stale. The header is rewritten only when it changes.
execute_process(
  COMMAND git describe --always --dirty --exclude=*
  WORKING_DIRECTORY "${SOURCE}"
  OUTPUT_VARIABLE FRESHET_COMMIT
  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT FRESHET_COMMIT OR NOT EXISTS "${SOURCE}/.git")
  set(FRESHET_COMMIT unknown)
endif()
configure_file("${HEADER}.in" "${HEADER}" @ONLY)
