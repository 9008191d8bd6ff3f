// The name under which programs include this header.
#pragma once

#include "sapwood/predict/predict_batch.hpp"
