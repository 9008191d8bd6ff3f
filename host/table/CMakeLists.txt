find_package(ZLIB REQUIRED)
find_path(SAPWOOD_FAST_FLOAT_DIR fast_float/fast_float.h REQUIRED)
# libcsv is under the LGPL, so it is linked dynamically.
find_library(SAPWOOD_CSV_LIBRARY csv REQUIRED)
find_library(SAPWOOD_UTF8PROC_LIBRARY utf8proc REQUIRED)

sapwood_add_library(table FAST)
target_link_libraries(sapwood_table PUBLIC sapwood::model
                                    PRIVATE ZLIB::ZLIB ${SAPWOOD_CSV_LIBRARY} ${SAPWOOD_UTF8PROC_LIBRARY})
target_include_directories(sapwood_table SYSTEM PRIVATE ${SAPWOOD_FAST_FLOAT_DIR})
