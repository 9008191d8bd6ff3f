#pragma once
#include "host/fit/trained_model.hpp"
#include "host/model/model_file.hpp"
