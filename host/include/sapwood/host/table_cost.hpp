#pragma once
#include "codegen/layouts/table/table_cost.hpp"
