/* Marks what the shared libraries export. Everything else in them is hidden. */
#pragma once

#ifdef _WIN32
#define GLSLCL_API __declspec(dllexport)
#else
#define GLSLCL_API __attribute__((visibility("default")))
#endif
