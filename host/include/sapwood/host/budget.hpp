#pragma once
#include "host/budget/budget.hpp"
