if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
  pkg_check_modules(jansson QUIET IMPORTED_TARGET jansson)
endif()
if(NOT cmocka_FOUND OR NOT jansson_FOUND)
  gainsay_skip("the tests" "they need pkg-config, cmocka and jansson, which `make test` installs")
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
gainsay_compile_as_c11(test-support)
target_link_libraries(test-support PUBLIC gainsay PkgConfig::cmocka PkgConfig::jansson m)
target_include_directories(test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test-support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

gainsay_add_folders(tests)
