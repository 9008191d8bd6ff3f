// The name under which programs include this header.
#pragma once

#include "sapwood/model/model_writer.hpp"
