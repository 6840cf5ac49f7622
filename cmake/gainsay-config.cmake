include("${CMAKE_CURRENT_LIST_DIR}/gainsay-targets.cmake")
