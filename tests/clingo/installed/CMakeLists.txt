# A user's project, which .ci/checks builds against the installed package.
cmake_minimum_required(VERSION 3.21)
project(subjects LANGUAGES C)
find_package(gainsay REQUIRED)
add_executable(subjects subjects.c)
target_link_libraries(subjects PRIVATE gainsay::clingo)
