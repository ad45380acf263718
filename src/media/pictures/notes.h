// What a picture file says about itself and libvips does not carry: EXIF, XMP and IPTC, through
// Exiv2, and the colour tags of PNG and AVIF.
#pragma once

#include "media/picture.h"

#include <exiv2/exiv2.hpp>

namespace glslcl::media::pictures {

struct Notes {
  Exiv2::ExifData exif;
  Exiv2::XmpData xmp;
  Exiv2::IptcData iptc;
  std::string chunks;             // PNG's, whole, which describe colours or hold text
  bool hasOwnColours = false;     // they describe some that Colour cannot
  double pixelsPerMm = 72 / 25.4; // from top to bottom

  int orientation = 1;                                    // as in EXIF
  bool startsWithPreview = false, previewFollows = false; // in a TIFF
  std::optional<int> plays;                               // of an animated PNG

  std::vector<std::string> names() const; // as in Metadata
};

// EXIF and XMP, as libvips took them out of a file that Exiv2 reads badly.
struct NoteBlocks {
  std::string exif, xmp;
};
// libvips before 8.15 neither reads nor writes those of JPEG XL. What a file has already, it keeps.
NoteBlocks jxlBlocksOf(std::string_view file);
std::string withJxlBlocks(std::string file, const NoteBlocks &blocks);

// Also fills in the primaries and the transfer curve.
Notes readNotes(std::string_view file, const std::optional<NoteBlocks> &blocks,
                const PictureType &type, Colour &colour);

// Adds the notes to a file that Exiv2 can write, as they apply to the result.
std::string withNotes(const std::string &file, const Notes &notes, const FrameInfo &result,
                      bool keepsLocation);
std::string withColourTags(std::string file, const PictureType &type, const Notes &notes,
                           const Colour &colour);

} // namespace glslcl::media::pictures
