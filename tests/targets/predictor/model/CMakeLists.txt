# The target is from another directory, as a firmware framework's often is.
sapwood_generate(app MODEL ${MODEL} OUTPUT soil.c INPUT uint8 LAYOUT table TEST_VECTORS ${DATA})
sapwood_generate(app MODEL ${MODEL} NAME again)
