cmake_minimum_required(VERSION 3.16)
project(check_model LANGUAGES CXX)

find_package(statewave 0.1 REQUIRED)
add_executable(check-model check_model.cpp)
target_link_libraries(check-model PRIVATE statewave::statewave)
