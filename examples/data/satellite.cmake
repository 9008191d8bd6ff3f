# The target `satellite`: rows of data/satellite.csv as arrays in flash. satellite.h declares them.
if(TARGET satellite)
  return()
endif()
enable_language(C)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../../data/satellite.csv lines)
list(POP_FRONT lines)
# The classes are numbered in alphabetical order, as the sapwood command numbers them.
set(soils "cotton crop" "damp grey soil" "grey soil" "red soil" "vegetation stubble" "very damp grey soil")

# Every fifth row of the file is for testing. Of the others, every fifth is for training, since the file is ordered.
set(index 0)
foreach(line IN LISTS lines)
  math(EXPR tested "${index} % 5")
  math(EXPR other "${index} - ${index} / 5")
  math(EXPR trained "${other} % 5")
  math(EXPR index "${index} + 1")
  if(tested EQUAL 4)
    set(part test)
  elseif(trained EQUAL 0 AND other LESS 5000)
    set(part train)
  else()
    continue()
  endif()
  string(REGEX MATCH "^(.*),([^,]*)$" line "${line}")
  list(FIND soils "${CMAKE_MATCH_2}" label)
  string(APPEND ${part}_bands "{${CMAKE_MATCH_1}},\n")
  string(APPEND ${part}_soils "${label},")
endforeach()

file(CONFIGURE OUTPUT satellite.c CONTENT [[
#include "satellite.h"
const uint8_t satellite_bands[][SATELLITE_BANDS] = {@train_bands@};
const uint8_t satellite_soils[] = {@train_soils@};
const uint8_t satellite_test_bands[][SATELLITE_BANDS] = {@test_bands@};
const uint8_t satellite_test_soils[] = {@test_soils@};
]])
add_library(satellite STATIC ${CMAKE_CURRENT_BINARY_DIR}/satellite.c)
target_include_directories(satellite PUBLIC ${CMAKE_CURRENT_LIST_DIR})
