// What a command says about itself: its help, its man page and its completion in a shell.
#pragma once

#include "common/command.h"

namespace glslcl::tools {

std::string helpText(const Command &command);
std::string manPage(const Command &command);
std::string completion(const Command &command, const std::string &shell);

std::string synopsis(const Option &option); // "-o FILE"
std::vector<std::string_view> splitAt(std::string_view text, std::string_view separator);

} // namespace glslcl::tools
