// The C API of contexts, images and buffers, over the C++ one.
#include "runtime/c_api.h"

struct glslcl_host_memory {
  glslcl::HostMemory value;
};
struct glslcl_event {
  glslcl::Event value;
};

using namespace glslcl;
using namespace glslcl::runtime;

namespace {

// The exception itself is kept, because copying its message could fail for lack of memory.
thread_local std::exception_ptr lastFailure;

ImageInfo imageInfoFrom(const glslcl_image_info *given) {
  const glslcl_image_info &info = *required(given);
  return {static_cast<ImageType>(info.type), required(info.format),    info.width,
          std::max(info.height, 1U),         std::max(info.depth, 1U), std::max(info.samples, 1U),
          std::max(info.levels, 1U)};
}

ContextOptions contextOptionsFrom(const glslcl_context_options &given) {
  ContextOptions options{.device = given.device ? given.device : "", .threads = given.threads};
  if (given.cache_directory)
    options.cacheDirectory = given.cache_directory;
  if (given.tuning)
    options.tuning = Tuning(checked<int>(given.tuning, GLSLCL_TUNING_OFF, "kind of tuning") - 1);
  if (given.image_objects)
    options.imageObjects = ImageObjects(
        checked<int>(given.image_objects, GLSLCL_IMAGE_OBJECTS_ALWAYS, "use of image objects") - 1);
  if (given.log)
    options.log = [log = given.log, data = given.user_data](LogLevel level, std::string_view text) {
      log(data, static_cast<int>(level), std::string(text).c_str());
    };
  return options;
}

template <class Handle, class... Pitch>
glslcl_status uploadFromC(Handle *handle, const void *host, size_t size, glslcl_event **event,
                          Pitch... pitch) {
  const auto bytes = [&] {
    return std::span(static_cast<const std::byte *>(required(host)), size);
  };
  return event ? produce(event, [&] { return valueOf(handle).uploadAsync(bytes(), pitch...); })
               : attempt([&] { valueOf(handle).upload(bytes(), pitch...); });
}

template <class Handle, class... Pitch>
glslcl_status downloadToC(Handle *handle, void *host, size_t size, glslcl_event **event,
                          Pitch... pitch) {
  const auto bytes = [&] { return std::span(static_cast<std::byte *>(required(host)), size); };
  return event ? produce(event, [&] { return valueOf(handle).downloadAsync(bytes(), pitch...); })
               : attempt([&] { valueOf(handle).download(bytes(), pitch...); });
}

template <class Handle>
glslcl_status mapForC(Handle *handle, int mode, glslcl_host_memory **memory) {
  return produce(memory, [&] {
    return valueOf(handle).map(checked<MapMode>(mode, MapMode::ReadWrite, "map mode"));
  });
}

} // namespace

glslcl_status runtime::attemptCall(const std::function<void()> &work) noexcept {
  try {
    work();
    return GLSLCL_OK;
  } catch (const Error &error) {
    lastFailure = std::current_exception();
    return static_cast<glslcl_status>(GLSLCL_ERROR_USAGE + static_cast<int>(error.kind()));
  } catch (const std::bad_alloc &) {
    lastFailure = std::current_exception();
    return GLSLCL_ERROR_OUT_OF_MEMORY;
  } catch (...) {
    lastFailure = std::current_exception();
    return GLSLCL_ERROR_USAGE;
  }
}

const char *glslcl_error_message() {
  try {
    if (lastFailure)
      std::rethrow_exception(lastFailure);
    return "";
  } catch (const std::bad_alloc &) {
    return "the host is out of memory";
  } catch (const std::exception &error) {
    return error.what();
  } catch (...) {
    return "a callback threw an exception";
  }
}

glslcl_status glslcl_list_devices(void (*visit)(void *, unsigned, const char *), void *user_data) {
  return attempt([&] {
    for (const DeviceInfo &device : listDevices())
      required(visit)(user_data, device.index, device.name.c_str());
  });
}

glslcl_status glslcl_context_create(const char *device, glslcl_context **context) {
  return produce(context, [&] { return Context(device ? device : ""); });
}

glslcl_status glslcl_context_adopt(_cl_command_queue *queue, glslcl_context **context) {
  return produce(context, [&] { return Context::adopt(queue); });
}

glslcl_status glslcl_context_create_with(const glslcl_context_options *options,
                                         glslcl_context **context) {
  return produce(context, [&] {
    const ContextOptions chosen = contextOptionsFrom(*required(options));
    return options->queue ? Context::adopt(options->queue, chosen) : Context(chosen);
  });
}

void glslcl_context_release(glslcl_context *context) { delete context; }

const char *glslcl_context_device_name(const glslcl_context *context) {
  return context ? context->value.device().name.c_str() : nullptr;
}

_cl_context *glslcl_context_cl_context(const glslcl_context *context) {
  return context ? context->value.context() : nullptr;
}

_cl_command_queue *glslcl_context_cl_queue(const glslcl_context *context) {
  return context ? context->value.queue() : nullptr;
}

uint64_t glslcl_context_count(const glslcl_context *context, int counter) {
  constexpr std::array kCounters = {&Statistics::uploads,       &Statistics::downloads,
                                    &Statistics::uploadedBytes, &Statistics::downloadedBytes,
                                    &Statistics::conversions,   &Statistics::launches,
                                    &Statistics::builds,        &Statistics::cacheHits};
  const bool isValid = context && static_cast<size_t>(counter) < kCounters.size();
  return isValid ? context->value.statistics().*kCounters[counter] : 0;
}

glslcl_status glslcl_context_flush(glslcl_context *context) {
  return attempt([&] { valueOf(context).flush(); });
}

glslcl_status glslcl_context_finish(glslcl_context *context) {
  return attempt([&] { valueOf(context).finish(); });
}

glslcl_status glslcl_image_create(glslcl_context *context, const glslcl_image_info *info,
                                  glslcl_image **image) {
  return produce(image, [&] { return valueOf(context).createImage(imageInfoFrom(info)); });
}

glslcl_status glslcl_image_adopt(glslcl_context *context, const glslcl_image_info *info,
                                 const glslcl_image_memory *memory, glslcl_image **image) {
  return produce(image, [&] {
    const auto [buffer, offset, rowPitch, slicePitch] = *required(memory);
    return valueOf(context).adoptImage(imageInfoFrom(info), {buffer, offset, rowPitch, slicePitch});
  });
}

glslcl_status glslcl_image_wrap(glslcl_context *context, const glslcl_image_info *info,
                                void *texels, size_t size, size_t row_pitch, glslcl_image **image) {
  return produce(image, [&] {
    return valueOf(context).wrapImage(
        imageInfoFrom(info), {static_cast<std::byte *>(required(texels)), size}, row_pitch);
  });
}

glslcl_status glslcl_image_region(glslcl_image *image, const glslcl_rect *rect,
                                  glslcl_image **view) {
  return produce(view, [&] { return valueOf(image).region(rectFrom(*required(rect))); });
}

glslcl_status glslcl_image_view(glslcl_image *image, int level, int layer, const char *format,
                                glslcl_image **view) {
  return produce(view, [&] {
    Image result = level == -1 ? valueOf(image) : valueOf(image).level(level);
    result = layer == -1 ? result : result.layer(layer);
    return format ? result.as(format) : result;
  });
}

void glslcl_image_release(glslcl_image *image) { delete image; }

glslcl_status glslcl_image_upload(glslcl_image *image, const void *texels, size_t size,
                                  glslcl_event **event) {
  return uploadFromC(image, texels, size, event);
}

glslcl_status glslcl_image_download(glslcl_image *image, void *texels, size_t size,
                                    glslcl_event **event) {
  return downloadToC(image, texels, size, event);
}

glslcl_status glslcl_image_upload_rows(glslcl_image *image, const void *texels, size_t size,
                                       size_t row_pitch, glslcl_event **event) {
  return uploadFromC(image, texels, size, event, row_pitch);
}

glslcl_status glslcl_image_download_rows(glslcl_image *image, void *texels, size_t size,
                                         size_t row_pitch, glslcl_event **event) {
  return downloadToC(image, texels, size, event, row_pitch);
}

glslcl_status glslcl_image_map(glslcl_image *image, int mode, glslcl_host_memory **memory) {
  return mapForC(image, mode, memory);
}

glslcl_status glslcl_image_fill(glslcl_image *image, const double rgba[4]) {
  return attempt([&] { valueOf(image).fill({*required(rgba), rgba[1], rgba[2], rgba[3]}); });
}

glslcl_status glslcl_image_copy(glslcl_image *to, glslcl_image *from) {
  return attempt([&] { valueOf(to).copyFrom(valueOf(from)); });
}

glslcl_status glslcl_image_generate_mipmaps(glslcl_image *image) {
  return attempt([&] { valueOf(image).generateMipmaps(); });
}

glslcl_status glslcl_image_cl_memory(glslcl_image *image, glslcl_image_memory *memory) {
  return attempt([&] {
    const auto [buffer, offset, rowPitch, slicePitch] = valueOf(image).memory();
    *required(memory) = {buffer, offset, rowPitch, slicePitch};
  });
}

glslcl_status glslcl_buffer_create(glslcl_context *context, uint64_t size, glslcl_buffer **buffer) {
  return produce(buffer, [&] { return valueOf(context).createBuffer(size); });
}

glslcl_status glslcl_buffer_adopt(glslcl_context *context, _cl_mem *memory,
                                  glslcl_buffer **buffer) {
  return produce(buffer, [&] { return valueOf(context).adoptBuffer(memory); });
}

glslcl_status glslcl_buffer_range(glslcl_buffer *buffer, uint64_t offset, uint64_t size,
                                  glslcl_buffer **range) {
  return produce(range, [&] { return valueOf(buffer).range(offset, size); });
}

void glslcl_buffer_release(glslcl_buffer *buffer) { delete buffer; }

glslcl_status glslcl_buffer_upload(glslcl_buffer *buffer, const void *bytes, size_t size,
                                   glslcl_event **event) {
  return uploadFromC(buffer, bytes, size, event);
}

glslcl_status glslcl_buffer_download(glslcl_buffer *buffer, void *bytes, size_t size,
                                     glslcl_event **event) {
  return downloadToC(buffer, bytes, size, event);
}

glslcl_status glslcl_buffer_map(glslcl_buffer *buffer, int mode, glslcl_host_memory **memory) {
  return mapForC(buffer, mode, memory);
}

glslcl_status glslcl_buffer_clear(glslcl_buffer *buffer) {
  return attempt([&] { valueOf(buffer).clear(); });
}

glslcl_status glslcl_buffer_copy(glslcl_buffer *to, glslcl_buffer *from) {
  return attempt([&] { valueOf(to).copyFrom(valueOf(from)); });
}

glslcl_status glslcl_buffer_cl_memory(glslcl_buffer *buffer, _cl_mem **memory, uint64_t *offset) {
  return attempt([&] {
    std::tie(*required(memory), *required(offset)) =
        std::pair(valueOf(buffer).memory(), valueOf(buffer).offset());
  });
}

glslcl_status glslcl_host_memory_pin(glslcl_context *context, size_t size,
                                     glslcl_host_memory **memory) {
  return produce(memory, [&] { return valueOf(context).allocatePinned(size); });
}

void *glslcl_host_memory_data(const glslcl_host_memory *memory, size_t *row_pitch,
                              size_t *slice_pitch) {
  if (!memory)
    return nullptr;
  if (row_pitch)
    *row_pitch = memory->value.rowPitch();
  if (slice_pitch)
    *slice_pitch = memory->value.slicePitch();
  return memory->value.bytes().data();
}

void glslcl_host_memory_release(glslcl_host_memory *memory) { delete memory; }

glslcl_status glslcl_event_wait(glslcl_event *event) {
  return attempt([&] { valueOf(event).wait(); });
}

void glslcl_event_release(glslcl_event *event) { delete event; }
