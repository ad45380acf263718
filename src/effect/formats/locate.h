// Finds where a path really leads.
#pragma once

#include <optional>
#include <string>

namespace glslcl::effect {

// Files::locate for the disk. It throws for a pipe or a device, and if it cannot tell.
std::optional<std::string> locateOnDisk(const std::string &path);

} // namespace glslcl::effect
