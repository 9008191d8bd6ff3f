// The name under which programs include this header.
#pragma once

#include "sapwood/base/workers.hpp"
