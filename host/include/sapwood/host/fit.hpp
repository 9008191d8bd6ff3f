#pragma once
#include "host/fit/fit.hpp"
