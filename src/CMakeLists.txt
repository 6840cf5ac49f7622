# A folder with a CMakeLists.txt is a library of its own; all others make up libgainsay.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
file(GLOB libraries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(library IN LISTS libraries)
  get_filename_component(folder ${library} DIRECTORY)
  list(FILTER sources EXCLUDE REGEX "/src/${folder}/[^/]*$")
endforeach()

gainsay_library(gainsay SOURCES ${sources} LIBRARIES -pthread ${CMAKE_DL_LIBS}
  DESCRIPTION "${PROJECT_DESCRIPTION}" PC_LIBS "-pthread -ldl")

# The HTML report's page. Changing one of its files configures again.
file(GLOB page CONFIGURE_DEPENDS report/page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/embed-page OUTPUT_VARIABLE arrays
  COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/page.inc CONTENT "${arrays}")
target_include_directories(gainsay PRIVATE ${PROJECT_BINARY_DIR}/generated)

if(BUILD_SHARED_LIBS)
  # For the tools, tests and benchmarks that call private parts.
  add_library(gainsay-engine STATIC)
  gainsay_add_engine(gainsay-engine)
  set_target_properties(gainsay-engine PROPERTIES LINKER_LANGUAGE C)
endif()
gainsay_add_folders(src)
