# `confirm-findings` builds the program of each library that is present; none links gainsay.
add_custom_target(confirm-findings)

function(gainsay_finding name library)
  find_library(finding_${name} ${library})
  if(finding_${name})
    add_executable(findings-${name} EXCLUDE_FROM_ALL ${name}.c)
    gainsay_compile_as_c11(findings-${name})
    target_include_directories(findings-${name} SYSTEM PRIVATE ${ARGN})
    target_link_libraries(findings-${name} PRIVATE ${finding_${name}})
    set_target_properties(findings-${name} PROPERTIES OUTPUT_NAME ${name}
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/findings)
    add_dependencies(confirm-findings findings-${name})
  endif()
endfunction()

if(PKG_CONFIG_FOUND)
  pkg_check_modules(glib QUIET glib-2.0)
endif()
gainsay_finding(glib glib-2.0 ${glib_INCLUDE_DIRS})
gainsay_finding(jansson jansson)
gainsay_finding(judy Judy)
gainsay_finding(lmdb lmdb)
gainsay_finding(roaring roaring)
