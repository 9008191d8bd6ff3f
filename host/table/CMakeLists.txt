sapwood_add_library(table FAST)
target_link_libraries(sapwood_table PUBLIC sapwood::model PRIVATE ZLIB::ZLIB sapwood::fast_float sapwood::utf8proc)

# libcsv is under the LGPL, so it is linked dynamically.
find_library(SAPWOOD_CSV_LIBRARY csv REQUIRED)
target_link_libraries(sapwood_table PRIVATE ${SAPWOOD_CSV_LIBRARY})
