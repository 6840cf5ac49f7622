# Each optional library finds what it links. Only a project that uses that library needs it found.
file(GLOB gainsay_needs "${CMAKE_CURRENT_LIST_DIR}/gainsay-needs-*.cmake")
foreach(gainsay_need IN LISTS gainsay_needs)
  include("${gainsay_need}")
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/gainsay-targets.cmake")
