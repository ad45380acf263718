// The effect library words and throws its errors as the code around files does.
#pragma once

#include "io/errors.h"

namespace glslcl::effect {

using io::about, io::inQuotes, io::refuse;

} // namespace glslcl::effect
