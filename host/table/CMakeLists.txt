sapwood_add_library(table FAST)
target_link_libraries(sapwood_table PUBLIC sapwood::model
                                    PRIVATE sapwood::timeline ZLIB::ZLIB sapwood::fast_float sapwood::utf8proc)
