#pragma once
#include "host/target/table_cost.hpp"
