#pragma once
#include "host/model/model_file.hpp"
