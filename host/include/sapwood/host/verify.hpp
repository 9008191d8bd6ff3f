#pragma once
#include "host/target/verify.hpp"
