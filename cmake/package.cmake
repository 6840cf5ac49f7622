set(CPACK_GENERATOR TGZ)
find_program(GAINSAY_SHLIBDEPS dpkg-shlibdeps)
if(GAINSAY_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME gainsay-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gainsay project")
set(CPACK_PACKAGE_DESCRIPTION "Runs generated sequences of calls against a model of the code under
test, and reports the shortest one that breaks it. This package has the
libraries, headers, tools and manual.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS binutils) # for addr2line
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/[.](git|deps|gainsay)/" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/")
include(CPack)
