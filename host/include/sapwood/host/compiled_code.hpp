#pragma once
#include "host/target/compiled_code.hpp"
